this: >-
  this, that, it, this chart, that chart, this table, that table, this question, that question,
  this answer, that answer, this one, that one, this report, that report

# What release 0.1.0 passed over: anywhere, and in the question of each analysis.
# Only `sentences.py` reads these.
ignored: >-
  their, they, them, there, its, it, will, would, do, does, did, be, been, tell, give, get, got, see,
  know, want, need, like to, want to, need to, d like, d like to, would like, let, find, find out,
  calculate, compute, check, look at, looking for, what, whats, how much, make, made, generate,
  generated, place, placed, bring in, brought in, come, came, comes, exist, altogether, in total,
  overall, combined, figure, figures, numbers, plot, chart, graph, report, breakdown, quick, kindly,
  actually, i mean, i meant, sorry, that, this, these, those, some, appear, represent, represents,
  account for, accounts for, accounted for, how is, how was, how are, how were, how did, look like,
  doing, we, us, i, me, my, you, can, could, may i, we have, we had, we have had, have we,
  have we had, have there been, has there been
# Today's parser may take these for a date or a value, so they are left out before it reads.
ignored_first: place, placed, my
ignored_in_anomalies: >-
  is there, are there, was there, were there, have there been, has there been, any, anything,
  something, detect, detection, detected, spot, identify, flag, scan, look, looks, looked, look for,
  seems, seemed, notice, happen, happened, happening, going on, about, activity, behavior, behaviour,
  pattern, patterns, value, values, point, points, movement, movements, change, changes, sudden, big,
  when, whether, if, run, drop, drops, and drops, or drops
ignored_in_forecasts: >-
  with an interval, with intervals, with a confidence interval, with confidence intervals,
  with a prediction interval, with prediction intervals, with a range, with ranges, with bands,
  future, have, end up, reach, hit, where, how, run, build, create
ignored_in_experiments: >-
  result, results, outcome, outcomes, analyse, analyze, analysis, evaluate, summarise, summarize,
  summary, read, readout, run, statistically, significant, significantly, significance, srm,
  sample ratio, sample ratio mismatch, p value, p values, confidence interval, confidence intervals,
  power, difference, differences, different, differ, differs, better, worse, win, wins, won, winner,
  winning, perform, performs, performed, performing, lift, uplift, improve, improved, improves, hurt,
  hurts, help, helps, helped, increase, increased, decrease, decreased, raise, raised, reduce,
  reduced, change, changed, affect, affects, affected, effect, effects, impact, work, worked, go,
  going, went, turn out, should, ship, whether, if, any, how, about, using, say
ignored_in_drivers: high, higher, low, lower, good, bad, whether
ignored_in_journeys: >-
  how many, analysis, analyse, analyze, build, create, draw, run, perform, table, matrix, heatmap,
  heat map, summary, overview, look, looks, looking, like, how, many, well, good, where, who, which,
  using
