# Each dimension as MetricFlow and as Steward name it, with values to filter by.
dimensions:
  method: {metricflow: payment__method, values: [card, cash]}
  city: {metricflow: club__city, values: [Leeds, Bath]}
  region_name: {metricflow: club__region__region_name, values: [North], via: payments.club_id>clubs}
  source: {metricflow: member__source, values: [friend, advert]}
  age_band: {metricflow: member__age_band, values: [middle]}
  home_club_city: {metricflow: member__home_club__city, values: [York]}
  tier: {metricflow: member__tier, values: [gold, basic], needs_grain: true}
  activity: {metricflow: visit__activity, values: [yoga, swim]}
  trial_activity: {metricflow: trial__trial_activity, values: [yoga]}
  wallet_kind: {metricflow: reading__wallet_kind, values: [cafe]}

# Metrics of one kind, with the dimensions that they reach. A list is asked as one query.
kinds:
  - kind: simple
    metrics: [takings, banked, payers, refunds, mean_payment, [payment_count, top_payment]]
    by: [method, city, region_name, source, age_band]
  - {kind: simple, metrics: [joiners, mean_age], by: [source, age_band]}
  - {kind: simple, metrics: [visitors, timed_visits, [takings, visit_count]], by: [city, source]}
  - {kind: simple, metrics: [balance_days], by: [wallet_kind, source]}
  - {kind: joins, metrics: [takings, visit_count, payers], by: [home_club_city, tier], always_by: true}
  - {kind: joins, metrics: [gold_takings], by: [method], needs_grain: true}
  - kind: percentile
    metrics: [median_stay, long_stay, short_stay, rough_stay]
    by: [activity, city, age_band]
  - kind: filled
    metrics: [steady_takings, steady_mean_payment, gapped_top_payment]
    by: [method, city]
  - kind: filtered
    metrics: [card_takings, pool_takings, leeds_member_takings, early_joiner_takings]
    by: [city, source]
  - {kind: filtered, metrics: [weekend_visits, known_visits], by: [activity, city]}
  - {kind: metric filter, metrics: [big_spenders, regulars_takings], by: [source, age_band]}
  - kind: formula
    metrics: [takings_per_payer, cash_share, takings_per_visit, kept_payments]
    by: [city, source]
  - kind: non-additive
    metrics: [closing_credit, opening_credit, final_credit]
    by: [wallet_kind, source]
  - {kind: non-additive, metrics: [cafe_credit], by: [source]}
  - kind: cumulative
    metrics: [takings_30d, visitors_28d, typical_visitors_7d, takings_mtd, card_takings_ytd]
    by: [city, source]
    needs_grain: true
  - {kind: cumulative, metrics: [all_joiners], by: [source, age_band]}
  - kind: offset
    metrics: [takings_a_month_ago, visitors_two_weeks_ago, joiners_since_month_start]
    by: [source, age_band]
    needs_grain: true
  - {kind: offset, metrics: [takings_change, takings_acceleration], by: [source], grains: [month, day]}
  - kind: conversion
    metrics: [trial_conversion, trial_payers, same_class_return]
    by: [trial_activity, source]

saved_queries: [monthly_club_pack, best_members, odd_payments]
