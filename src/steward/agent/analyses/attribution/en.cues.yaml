# These ask for the cause of a change, which the message also has to name.
why: >-
  why, why did, why does, why do, why is, why are, why was, why were, why has, why have, how come,
  what caused, what is causing, what's causing, what has caused, what drove, what drives,
  what is driving, what's driving, what explains, what is behind, what's behind, what was behind,
  what led to, what contributed to, what accounts for, what factors caused, what factors drove,
  explain, explain why, diagnose, decompose, analyze, analyse, attribute, attribution of,
  cause of, causes of, root cause of, root causes of, root cause analysis of, reason for,
  reasons for, reason behind, reasons behind, what is the reason for, what is the cause of
# These need no word of change.
happened: >-
  what happened to, what happened with, what has happened to, what's happened to,
  what is happening to, what is happening with, what's happening to, what's happening with,
  what is going on with, what's going on with, what went wrong with, what is wrong with,
  what's wrong with, what changed in, what changed with
# "Which region caused …"
which: which, what
caused: >-
  caused, drove, explains, explain, contributed to, contributed most to, accounts for, account for,
  is behind, are behind, was behind, were behind, is driving, are driving, is causing, are causing,
  is responsible for, are responsible for, was responsible for, were responsible for
down: >-
  down, go down, goes down, going down, gone down, went down, come down, came down, drop, drops,
  dropped, dropping, drop off, fall, falls, fallen, falling, fell, decline, declined, declining,
  decrease, decreased, decreasing, dip, dipped, shrink, shrank, shrunk, shrinking, slump, slumped,
  plunge, plunged, plummet, plummeted, tank, tanked, collapse, collapsed, low, so low, lower, weak,
  so weak, weaker, we have fewer, we get fewer, we have less, we make less, there fewer
up: >-
  up, go up, goes up, going up, gone up, went up, shoot up, shot up, rise, rises, risen, rising,
  rose, increase, increased, increasing, grow, grew, grown, growing, growth, jump, jumped, spike,
  spiked, surge, surged, climb, climbed, climbing, soar, soared, high, so high, higher,
  we have more, we get more, we make more, there more
# Whether these mean up or down depends on the metric.
changed: >-
  change, changes, changed, changing, move, moved, movement, shift, shifted, swing, different,
  worsen, worsened, worse, get worse, got worse, improve, improved, better, get better, got better
# The last answer's measure, and its rows.
it: it, that, they
same_rows: >-
  for this group, for that group, for the same group, in this group, in that group,
  for this segment, for that segment, in this segment, in that segment, for this cohort,
  for that cohort, for them, among them
