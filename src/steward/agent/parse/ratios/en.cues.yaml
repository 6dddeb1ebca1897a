divided: /, ÷, divided by
# After "how much", these ask for the change, whichever way it went.
moves: >-
  grow, grown, increase, increased, rise, risen, decrease, decreased, decline, declined, fall,
  fallen, drop, dropped, shrink, shrunk
how_much: how much
rate: rate, rates
# After a figure's name, and at the end of a percentage's name in the catalog.
percent: "%, percent, percentage, pct"
percent_names: percent, percentage, pct
