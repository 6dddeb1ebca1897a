# These open a request, and those of `closing` end one or stand before its period.
opening: >-
  show, show me, display, give me, what is, what are, what was, what s, what does, what do, how is,
  how are, how was, how many, build, create, draw, run, plot, analyse, analyze, put, do,
  how well do we, how well are we, split
closing: look like, looks like, looking, doing
# These follow the name of an analysis.
analysis: analysis, table, chart, matrix, heatmap, heat map, summary, overview, report
people: >-
  customer, user, client, buyer, shopper, purchaser, member, subscriber, guest, visitor, player,
  patient, donor, account, person
split: by, each, every, across, for each, in each
before_entity: of, for, per, of our, for our, of the, for the, on, on our, on the
based_on: based on, based on total, by, by total, using, in terms of
one: a, an
minute: minute, minutes, min, mins
hour: hour, hours
day: day, days
week: week, weeks
month: month, months
