tiers: >-
  tiers, value tiers, tiering, rfm, rfm segmentation, rfm segment, rfm segments, rfm score,
  rfm scores, rfm scoring, rfm tier, rfm tiers, rfm groups, recency frequency monetary,
  recency frequency and monetary value
# These ask for tiers only beside who is sorted into them, or for "tier" after "by".
tier: tier, value tier
segments: segment, segments, segmentation
# At the start, before who is sorted.
segment_them: segment
segment_our: segment, segment our, segment the
before_tiers: into, using, are in each
# What the table of tiers shows.
key_figures: key metrics, key figures, main metrics, kpis, s key metrics, s key figures, s kpis
repeat_rate: >-
  repeat rate, repeat purchase rate, repeat order rate, repeat customer rate, repurchase rate,
  buy again, bought again, order again, ordered again, purchased again, buy more than once,
  bought more than once, order more than once, ordered more than once, purchased more than once
share_of: >-
  share of, percentage of, percent of, proportion of, what share of, what percentage of,
  what percent of, what proportion of
# These open a follow-up that names another value.
revalue: based on, using
