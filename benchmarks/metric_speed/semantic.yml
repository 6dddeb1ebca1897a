# The same metrics for MetricFlow. Times are to the second where Steward compares them so.
models:
  - name: days
    time_spine: {standard_granularity_column: date_day}
    columns: [{name: date_day, granularity: day}]

semantic_models:
  - name: stations
    model: ref('stations')
    entities: [{name: destination, type: primary, expr: id}]
    dimensions: [{name: zone_name, type: categorical, expr: zone}]

  - name: riders
    model: ref('riders')
    defaults: {agg_time_dimension: joined_on}
    entities: [{name: rider, type: primary, expr: id}]
    dimensions:
      - {name: joined_on, type: time, type_params: {time_granularity: day}}
      - {name: is_test, type: categorical}
    measures: [{name: rider_rows, agg: sum, expr: 1}]

  - name: plans
    model: ref('plans')
    primary_entity: version
    entities: [{name: rider, type: natural, expr: rider_id}]
    dimensions:
      - {name: plan, type: categorical}
      - name: valid_from
        type: time
        type_params: {time_granularity: day, validity_params: {is_start: true}}
      - name: valid_to
        type: time
        type_params: {time_granularity: day, validity_params: {is_end: true}}

  - name: rides
    model: ref('rides')
    defaults: {agg_time_dimension: started_at}
    entities:
      - {name: ride, type: primary, expr: id}
      - {name: rider, type: foreign, expr: rider_id}
      - {name: destination, type: foreign, expr: destination_id}
    dimensions:
      - {name: started_at, type: time, type_params: {time_granularity: day}}
      - {name: start_time, type: time, expr: started_at, type_params: {time_granularity: second}}
      - {name: paid_in, type: categorical}
      - {name: weekday, type: categorical, expr: dayname(started_at)}
      - {name: tidy_bike, type: categorical, expr: "upper(trim(bike)[1]) || lower(trim(bike)[2:])"}
    measures:
      - {name: fare_sum, agg: sum, expr: fare}
      - {name: ride_rows, agg: sum, expr: 1, agg_time_dimension: start_time}
      - {name: rider_count, agg: count_distinct, expr: rider_id}

  - name: passes
    model: ref('passes')
    defaults: {agg_time_dimension: bought_at}
    entities: [{name: pass, type: primary, expr: id}, {name: rider, type: foreign, expr: rider_id}]
    dimensions: [{name: bought_at, type: time, type_params: {time_granularity: second}}]
    measures: [{name: pass_rows, agg: sum, expr: 1}]

  - name: repairs
    model: ref('repairs')
    defaults: {agg_time_dimension: repaired_at}
    entities: [{name: repair, type: primary, expr: id}]
    dimensions: [{name: repaired_at, type: time, type_params: {time_granularity: day}}]
    measures: [{name: minute_sum, agg: sum, expr: minutes}]

  - name: dock_counts
    model: ref('dock_counts')
    primary_entity: dock_count
    defaults: {agg_time_dimension: counted_on}
    dimensions: [{name: counted_on, type: time, expr: day, type_params: {time_granularity: day}}]
    entities: [{name: dock, type: foreign, expr: dock_id}]
    measures:
      - name: last_bikes
        agg: sum
        expr: bikes
        non_additive_dimension: {name: counted_on, window_choice: max}

  - name: wallets
    model: ref('wallets')
    primary_entity: wallet_change
    defaults: {agg_time_dimension: changed_on}
    entities: [{name: wallet, type: foreign, expr: wallet_id}]
    dimensions: [{name: changed_on, type: time, expr: day, type_params: {time_granularity: day}}]
    measures:
      - name: last_credit
        agg: sum
        expr: credit
        non_additive_dimension: {name: changed_on, window_choice: max, window_groupings: [wallet]}

metrics:
  - {name: fares, label: Fares, type: simple, type_params: {measure: fare_sum}}
  - {name: parked, label: Parked, type: simple, type_params: {measure: last_bikes}}
  - {name: balance, label: Balance, type: simple, type_params: {measure: last_credit}}
  - name: repair_time
    label: Repair time
    type: simple
    type_params: {measure: {name: minute_sum, fill_nulls_with: 0, join_to_timespine: true}}
  - name: real_fares
    label: Real fares
    type: simple
    type_params: {measure: fare_sum}
    filter: "not {{ Dimension('rider__is_test') }}"
  - name: big_spenders
    label: Big spenders
    type: simple
    type_params: {measure: rider_rows}
    filter: "{{ Metric('fares', group_by=['rider']) }} > 2600"
  - name: recent_fares
    label: Recent fares
    type: cumulative
    type_params: {measure: fare_sum, cumulative_type_params: {window: 28 days}}
  - name: regulars
    label: Regulars
    type: cumulative
    type_params: {measure: rider_count, cumulative_type_params: {window: 7 days}}
  - name: accrued_fares
    label: Accrued fares
    type: cumulative
    type_params: {measure: fare_sum, cumulative_type_params: {grain_to_date: month}}
  - name: fares_ever
    label: Fares ever
    type: cumulative
    type_params: {measure: fare_sum, cumulative_type_params: {period_agg: last}}
  - name: cyclists_ever
    label: Cyclists ever
    type: cumulative
    type_params: {measure: rider_count, cumulative_type_params: {period_agg: last}}
  - name: typical_cyclists
    label: Typical cyclists
    type: cumulative
    type_params: {measure: rider_count, cumulative_type_params: {window: 1 day, period_agg: average}}
  - name: earlier_fares
    label: Earlier fares
    type: derived
    type_params: {expr: earlier, metrics: [{name: fares, alias: earlier, offset_window: 1 year}]}
  - name: upgrades
    label: Upgrades
    type: conversion
    type_params:
      conversion_type_params:
        base_measure: ride_rows
        conversion_measure: pass_rows
        entity: rider
        window: 7 days
        calculation: conversions
