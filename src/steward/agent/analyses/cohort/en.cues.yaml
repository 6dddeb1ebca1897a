retention: >-
  retention, retention rate, retention rates, retention curve, retention curves, cohort retention,
  retained, retain, retaining, come back, comes back, came back, coming back
cohort: cohort, cohorts
periodic: daily, weekly, monthly, quarterly, yearly
# The start that is taken when none is named.
first_activity: acquisition, first order, first purchase, first visit
new: new
before_start: from, since, after
after_start: day, week, month, quarter, year, cohort, cohorts
before_activity: to
before_age: in, at, on, after
after_an_age: after
next_day: next day
next_week: next week
next_month: next month
