# Words in a column's name. Each row has its own one of these, and their sum means little.
of_each_row: >-
  stars, duration, latency, delay, wait, time, weight, distance, depth, nps, csat, satisfaction,
  grade, probability, discount, humidity, pressure, salary, wage, rent
# These build up over a period, so people speak of a day's or a month's.
of_each_period: >-
  sales, revenue, revenues, turnover, takings, income, earnings, profit, spend, spending, expenses,
  costs, fees, transactions, orders, bookings, visits, visitors, clicks, views, pageviews,
  impressions, sessions, signups, downloads, installs, calls, sold, shipments, payments, refunds,
  deposits, withdrawals, consumption, usage, output, production
# A table whose name is a level's and then one of these goes by the level's name alone.
level_tables: count, level, snapshot, position, balance, on hand, history, daily, weekly, monthly
how_much: how much
what_is: what is, what's, what’s, whats, what was
# A count with one of these is of the present, unless it has one of `past` too.
present: do, does, are, is, have, has, report to, reports to, reporting to
past: did, had, was, were, been, ever, all time, all-time, so far, to date
now: >-
  now, right now, as of now, as of right now, current, currently, at the moment, at present,
  presently
active: active, still active, ongoing
inactive: not active, no longer active, non-active, excluding active, except active
# With a time, these count the things that there were then, and `new` those that began then.
holding: we have, we had, as of, as at, were there, end of, headcount
new: new
# Words in the name of a column that says what each row is.
kinds: species, breed, job, role, position, occupation, profession
# These say it too in a table of levels, where a column with a name of `held` says how many.
types: kind, type
held: units, quantity, qty, count, on hand, units on hand, quantity on hand, qty on hand, headcount
# In the name of a column that says where a row stands now. "State" may be a place.
status: status, stage
# In the name of a metric, or a status, of what is still waiting. It needs no period.
waiting: >-
  open, overdue, due, outstanding, unpaid, unresolved, unfilled, unassigned, unbilled, pending,
  waiting, pipeline, backlog, arrears, transit, progress, hold
