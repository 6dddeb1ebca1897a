funnel: >-
  funnel, funnels, conversion funnel, sales funnel, funnel conversion, funnel conversion rate,
  funnel steps, funnel drop off, in the funnel
drop_off: >-
  where do people drop off, where do users drop off, where do they drop off,
  where are people dropping off, where are users dropping off, where do people drop out
# These ask for a funnel only if two steps are named.
conversion: >-
  conversion, conversions, conversion rate, conversion rates, convert, converts, converted,
  drop off, dropoff
first_step: from, steps, of, for, that, who, from the
onward: then, and then, ->, =>, >, go on to, goes on to, went on to
span: to, through, to the
joining: ",, and"
before_window: within, window of, with a window of
before_window_word: with, with a, with an, using a
window: window, conversion window, time window
no_window: with no time limit, with no window, no time limit, without a time limit, without a window
any_order: in any order, unordered
