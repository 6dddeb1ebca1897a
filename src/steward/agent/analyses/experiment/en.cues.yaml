# These say that a test is meant.
test: >-
  a/b, a/b test, a/b tests, a/b testing, ab test, a-b test, split test, experiment,
  sample ratio mismatch, sample ratio check, srm, which variant won, which variant is better
significant: >-
  statistically significant, statistical significance, statistically significant difference,
  difference statistically significant
# These go with either, or with the name of a test.
results: >-
  result, results, readout, analysis, analyse, analyze, evaluate, summarise, summarize, summary,
  difference, test, test results
# These mean a test only in a message that names one, or a variant.
compare: >-
  significant, significantly, significant difference, difference significant, better, worse,
  significantly better, significantly worse, perform better, perform worse, win, wins, won, winner,
  effect, impact, lift, uplift, test, test results, which is better
# So do these, if the test or the variant comes before them.
verb: >-
  hurt, help, improve, increase, decrease, raise, reduce, lower, change, affect, beat, beats,
  outperform, outperforms, work, go
opening: did, does, is, was, are, were, who, how did, is there, was there
rate: rate, rates

control_before: >-
  control is, control group is, baseline is, control =, than, against, compared to, compared with,
  beat, beats, outperform, outperforms
control_after: as control, as the control, as baseline, as the baseline, is the control
