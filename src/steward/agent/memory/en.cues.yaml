# What may stand before a lesson. None of it can narrow or date what follows.
opening: >-
  wrong, that's wrong, that is wrong, this is wrong, actually, note, note that, remember,
  remember that, reminder, from now on, going forward, as a rule, by definition, in all reports,
  so, and, now, also, then, well, i think
denial: no, nope
once: >-
  just this once, only this once, this once, just once, just this time, only this time,
  this time only, for this answer only
everyone: >-
  propose for everyone, propose it for everyone, propose this for everyone, propose to everyone,
  propose it to everyone

# A rule is a verb, the helping words before it, and what stands on either side.
leave_out: >-
  exclude, excludes, leave out, leaves out, ignore, ignores, omit, omits, remove, drop, take out,
  filter out
count: >-
  include, includes, count, counts, cover, covers, contain, contains, use, uses, consider,
  considers
left_out: excluded, left out, ignored, omitted, removed, dropped, taken out, filtered out
counted: included, counted, part of
without: excluding, without, except, leaving out, not counting
modal: should, must, need to, needs to, has to, have to, ought to, always
negative_modal: shouldn't, mustn't, shouldnt
negation: not, never, don't, doesn't, dont, doesnt, isn't, aren't
auxiliary: be, is, are, do, does
only: only
be: be
speaker: we, you
we: we
"and": "and, ,, as well as"
"or": or, nor
last_answer: >-
  it, this, that, they, these, the answer, this answer, the figure, this figure, that figure,
  the number, this number, that number, the total, this metric, that metric
within: >-
  from, in, as, toward, towards, when we report, when reporting, when we calculate,
  when calculating, when we compute, when computing, when we count, when counting

# A complaint that rows are absent.
lacks: missing, it is missing, it's missing, this is missing, that is missing, you are missing
is_lacking: is missing, are missing, was missing, were missing, seem to be missing

instead: i meant, i mean, i wanted, use, it should be, it should use, that should be, should be
in_place_of: instead, instead of, rather than

naming: by, when i say, if i say
i_mean: i mean, i meant, we mean, we meant
we_define: we define
as: as
means: >-
  means, should mean, refers to, stands for, is short for, is another name for, is defined as,
  are defined as
is: is, are, =, should be
article: the, a, an
