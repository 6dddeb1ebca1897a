forecast: >-
  forecast, forecasts, forecasted, run a forecast, build a forecast, create a forecast, prediction,
  predictions, predicted, projection, projections, projected, outlook
# These ask only as a command: "does price predict returns" is another question.
command: predict, extrapolate
# These ask only with a time ahead.
expected: >-
  expected, estimated, estimate, project, what is the expected, what do you expect,
  what can we expect, what should we expect
what_will: what will, where will
how_much: how much, how many
will: will
what_is: what is, what are, what's
going_to_be: going to be, likely to be, expected to be
to_be: to be
be: be, there be, reach, look like, end up, we have, we get, we make

ets: with ets, using ets
boosting: >-
  with boosting, using boosting, with gradient boosting, using gradient boosting, with xgboost,
  using xgboost
seasonal_naive: with seasonal naive, using seasonal naive
prophet: with prophet, using prophet
lstm: with lstm, using lstm, with an lstm, using an lstm
