thanks: thanks, thank you, thanks a lot, thank you very much, many thanks, thx, cheers, great thanks
greeting: hello, hi, hey, hello there, hi there, good morning, good afternoon, good evening
declining: >-
  no, n, nope, nah, no thanks, no thank you, cancel, cancel it, cancel that, no cancel, stop, abort,
  never mind, nevermind, forget it, don't, do not, don't do it, no don't, no don't do it, not now,
  leave it, no leave it, keep it, no keep it, neither, none
choosing: i, mean, meant, want, that, it, is, s
# People say these to each other, so they set up an alert only with a mention.
to_a_colleague: tell me, tell us, let me know, let us know
# A hint for the queue, and no reading: work that proves long without one is lent a slot.
long_work: >-
  why, explain, caused, anomaly, anomalies, unusual, outliers, forecast, predict, drives, drivers,
  experiment, test, funnel, cohort, cohorts, retention, tiers, rfm, dashboard, investigate,
  deep dive, dig deeper, run
# A message that opens with a verb such as "drop" asks to change data, but for these.
no_write: >-
  update me, update us, update on, drop me, drop us, drop in, drop of, drop a, drop off, set up, set a,
  set an, set me, dashboard, board, tile, digest, alert, alerts, recipe, report
edit_of_answer: drop, remove, set, update, modify, rename
