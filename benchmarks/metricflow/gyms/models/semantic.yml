# A chain of gyms. Events have times of day, and a member's tier changes over time.
models:
  - name: days
    time_spine: {standard_granularity_column: date_day}
    columns: [{name: date_day, granularity: day}]

semantic_models:
  - name: regions
    model: ref('regions')
    entities: [{name: region, type: primary, expr: region_id}]
    dimensions: [{name: region_name, type: categorical}]

  - name: clubs
    model: ref('clubs')
    entities:
      - {name: club, type: primary, expr: club_id}
      - {name: home_club, type: unique, expr: club_id}
      - {name: region, type: foreign, expr: region_id}
    dimensions:
      - {name: city, type: categorical}
      - {name: has_pool, type: categorical}

  - name: members
    model: ref('members')
    defaults: {agg_time_dimension: joined_on}
    entities:
      - {name: member, type: primary, expr: member_id}
      - {name: home_club, type: foreign, expr: home_club_id}
    dimensions:
      - {name: joined_on, type: time, type_params: {time_granularity: day}}
      - {name: source, type: categorical}
      - name: age_band
        type: categorical
        expr: case when age < 30 then 'young' when age < 55 then 'middle' else 'senior' end
    measures:
      - {name: member_rows, agg: count, expr: member_id}
      - {name: member_age, agg: average, expr: age}

  - name: tiers
    model: ref('tiers')
    primary_entity: tier_spell
    entities: [{name: member, type: natural, expr: member_id}]
    dimensions:
      - {name: tier, type: categorical}
      - name: valid_from
        type: time
        type_params: {time_granularity: day, validity_params: {is_start: true}}
      - name: valid_to
        type: time
        type_params: {time_granularity: day, validity_params: {is_end: true}}

  - name: payments
    model: ref('payments')
    defaults: {agg_time_dimension: paid_at}
    entities:
      - {name: payment, type: primary, expr: payment_id}
      - {name: member, type: foreign, expr: member_id}
      - {name: club, type: foreign, expr: club_id}
    dimensions:
      - {name: paid_at, type: time, type_params: {time_granularity: day}}
      - {name: settled_on, type: time, type_params: {time_granularity: day}}
      - {name: method, type: categorical}
      - {name: is_refund, type: categorical}
    measures:
      - {name: paid, agg: sum, expr: amount}
      - {name: settled, agg: sum, expr: amount, agg_time_dimension: settled_on}
      - {name: payment_rows, agg: sum, expr: 1}
      - {name: paying, agg: count_distinct, expr: member_id}
      - {name: refund_flags, agg: sum_boolean, expr: is_refund}
      - {name: mean_paid, agg: average, expr: amount}
      - {name: most_paid, agg: max, expr: amount}

  - name: visits
    model: ref('visits')
    defaults: {agg_time_dimension: entered_at}
    entities:
      - {name: visit, type: primary, expr: visit_id}
      - {name: member, type: foreign, expr: member_id}
      - {name: club, type: foreign, expr: club_id}
    dimensions:
      - {name: entered_at, type: time, type_params: {time_granularity: day}}
      - {name: activity, type: categorical}
    measures:
      - {name: visit_rows, agg: count, expr: visit_id}
      - {name: visiting, agg: count_distinct, expr: member_id}
      - {name: timed_visits, agg: count, expr: minutes, create_metric: true}
      - {name: middle_minutes, agg: median, expr: minutes}
      - {name: minutes_90, agg: percentile, expr: minutes, agg_params: {percentile: 0.9}}
      - name: minutes_25
        agg: percentile
        expr: minutes
        agg_params: {percentile: 0.25, use_discrete_percentile: true}
      - name: minutes_75
        agg: percentile
        expr: minutes
        agg_params: {percentile: 0.75, use_approximate_percentile: true}
      - {name: minutes_75_exact, agg: percentile, expr: minutes, agg_params: {percentile: 0.75}}

  - name: trials
    model: ref('trials')
    defaults: {agg_time_dimension: booked_at}
    entities:
      - {name: trial, type: primary, expr: trial_id}
      - {name: member, type: foreign, expr: member_id}
    dimensions:
      - {name: booked_at, type: time, type_params: {time_granularity: day}}
      - {name: trial_activity, type: categorical, expr: activity}
    measures:
      - {name: trial_rows, agg: sum, expr: 1}
      - {name: trying, agg: count_distinct, expr: member_id}

  - name: wallets
    model: ref('wallets')
    primary_entity: reading
    defaults: {agg_time_dimension: read_on}
    entities: [{name: member, type: foreign, expr: member_id}]
    dimensions:
      - {name: read_on, type: time, type_params: {time_granularity: day}}
      - {name: wallet_kind, type: categorical}
    measures:
      - name: credit_last
        agg: sum
        expr: balance
        non_additive_dimension: {name: read_on, window_choice: max, window_groupings: [member]}
      - name: credit_first
        agg: sum
        expr: balance
        non_additive_dimension: {name: read_on, window_choice: min, window_groupings: [member]}
      - name: credit_on_last_day
        agg: sum
        expr: balance
        non_additive_dimension: {name: read_on, window_choice: max}
      - {name: balance_sum, agg: sum, expr: balance}

metrics:
  - {name: takings, label: Takings, type: simple, type_params: {measure: paid}}
  - {name: banked, label: Banked, type: simple, type_params: {measure: settled}}
  - {name: payment_count, label: Payment count, type: simple, type_params: {measure: payment_rows}}
  - {name: payers, label: Payers, type: simple, type_params: {measure: paying}}
  - {name: refunds, label: Refunds, type: simple, type_params: {measure: refund_flags}}
  - {name: mean_payment, label: Mean payment, type: simple, type_params: {measure: mean_paid}}
  - {name: top_payment, label: Top payment, type: simple, type_params: {measure: most_paid}}
  - {name: joiners, label: Joiners, type: simple, type_params: {measure: member_rows}}
  - {name: mean_age, label: Mean age, type: simple, type_params: {measure: member_age}}
  - {name: visit_count, label: Visit count, type: simple, type_params: {measure: visit_rows}}
  - {name: visitors, label: Visitors, type: simple, type_params: {measure: visiting}}
  - {name: median_stay, label: Median stay, type: simple, type_params: {measure: middle_minutes}}
  - {name: long_stay, label: Long stay, type: simple, type_params: {measure: minutes_90}}
  - {name: short_stay, label: Short stay, type: simple, type_params: {measure: minutes_25}}
  - {name: rough_stay, label: Rough stay, type: simple, type_params: {measure: minutes_75}}
  - {name: closing_credit, label: Closing credit, type: simple, type_params: {measure: credit_last}}
  - {name: opening_credit, label: Opening credit, type: simple, type_params: {measure: credit_first}}
  - {name: final_credit, label: Final credit, type: simple, type_params: {measure: credit_on_last_day}}
  - {name: balance_days, label: Balance days, type: simple, type_params: {measure: balance_sum}}

  - name: steady_takings
    label: Steady takings
    type: simple
    type_params: {measure: {name: paid, fill_nulls_with: 0, join_to_timespine: true}}
  - name: steady_mean_payment
    label: Steady mean payment
    type: simple
    type_params: {measure: {name: mean_paid, fill_nulls_with: 0, join_to_timespine: true}}
  - name: gapped_top_payment
    label: Gapped top payment
    type: simple
    type_params: {measure: {name: most_paid, join_to_timespine: true}}

  - name: card_takings
    label: Card takings
    type: simple
    type_params: {measure: paid}
    filter: "{{ Dimension('payment__method') }} = 'card'"
  - name: pool_takings
    label: Pool takings
    type: simple
    type_params: {measure: {name: paid, filter: "{{ Dimension('club__has_pool') }}"}}
    filter: ["not {{ Dimension('payment__is_refund') }}"]
  - name: cafe_credit
    label: Cafe credit
    type: simple
    type_params: {measure: credit_last}
    filter: "{{ Dimension('reading__wallet_kind') }} = 'cafe'"
  - name: gold_takings
    label: Gold takings
    type: simple
    type_params: {measure: paid}
    filter: "{{ Dimension('member__tier') }} = 'gold'"
  - name: leeds_member_takings
    label: Leeds member takings
    type: simple
    type_params: {measure: paid}
    filter: "{{ Dimension('home_club__city', entity_path=['member']) }} = 'Leeds'"
  - name: early_joiner_takings
    label: Early joiner takings
    type: simple
    type_params: {measure: paid}
    filter: "{{ TimeDimension('member__joined_on', 'month') }} <= '2024-01-01'"
  - name: weekend_visits
    label: Weekend visits
    type: simple
    type_params: {measure: visit_rows}
    filter: "{{ TimeDimension('metric_time', 'day', date_part_name='dow') }} in (6, 7)"
  - name: known_visits
    label: Known visits
    type: simple
    type_params: {measure: visit_rows}
    filter: "{{ Entity('member') }} is not null"
  - name: big_spenders
    label: Big spenders
    type: simple
    type_params: {measure: member_rows}
    filter: "{{ Metric('takings', group_by=['member']) }} > 600"
  - name: regulars_takings
    label: Regulars takings
    type: simple
    type_params: {measure: paid}
    filter: "{{ Metric('visit_count', group_by=['member']) }} >= 22"

  - name: takings_per_payer
    label: Takings per payer
    type: ratio
    type_params: {numerator: takings, denominator: payers}
  - name: cash_share
    label: Cash %
    type: ratio
    type_params:
      numerator: {name: takings, alias: cash, filter: "{{ Dimension('payment__method') }} = 'cash'"}
      denominator: takings
  - name: takings_per_visit
    label: Takings per visit
    type: ratio
    type_params: {numerator: takings, denominator: visit_count}
  - name: kept_payments
    label: Kept payments
    type: derived
    type_params: {expr: payment_count - refunds, metrics: [payment_count, refunds]}

  - name: takings_30d
    label: Takings 30d
    type: cumulative
    type_params: {measure: paid, cumulative_type_params: {window: 30 days, period_agg: last}}
  - name: visitors_28d
    label: Visitors 28d
    type: cumulative
    type_params: {measure: visiting, cumulative_type_params: {window: 28 days}}
  - name: typical_visitors_7d
    label: Typical visitors 7d
    type: cumulative
    type_params: {measure: visiting, cumulative_type_params: {window: 7 days, period_agg: average}}
  - name: takings_mtd
    label: Takings MTD
    type: cumulative
    type_params: {measure: paid, cumulative_type_params: {grain_to_date: month, period_agg: last}}
  - name: all_joiners
    label: All joiners
    type: cumulative
    type_params: {measure: member_rows, cumulative_type_params: {period_agg: last}}
  - name: card_takings_ytd
    label: Card takings YTD
    type: cumulative
    type_params: {measure: paid, cumulative_type_params: {grain_to_date: year, period_agg: last}}
    filter: "{{ Dimension('payment__method') }} = 'card'"

  - name: takings_a_month_ago
    label: Takings a month ago
    type: derived
    type_params: {expr: earlier, metrics: [{name: takings, alias: earlier, offset_window: 1 month}]}
  - name: takings_change
    label: Takings change
    type: derived
    type_params:
      expr: takings - earlier
      metrics: [takings, {name: takings, alias: earlier, offset_window: 1 month}]
  - name: takings_acceleration
    label: Takings acceleration
    type: derived
    type_params:
      expr: takings_change - earlier_change
      metrics: [takings_change, {name: takings_change, alias: earlier_change, offset_window: 1 month}]
  - name: visitors_two_weeks_ago
    label: Visitors two weeks ago
    type: derived
    type_params: {expr: earlier, metrics: [{name: visitors, alias: earlier, offset_window: 14 days}]}
  - name: joiners_since_month_start
    label: Joiners since month start
    type: derived
    type_params:
      expr: all_joiners - at_start
      metrics: [all_joiners, {name: all_joiners, alias: at_start, offset_to_grain: month}]

  - name: trial_conversion
    label: Trial conversion
    type: conversion
    type_params:
      conversion_type_params:
        {base_measure: trial_rows, conversion_measure: payment_rows, entity: member, window: 14 days}
  - name: trial_payers
    label: Trial payers
    type: conversion
    type_params:
      conversion_type_params:
        base_measure: trying
        conversion_measure: paying
        entity: member
        window: 1 month
        calculation: conversions
  - name: same_class_return
    label: Same class return
    type: conversion
    type_params:
      conversion_type_params:
        base_measure: trying
        conversion_measure: visiting
        entity: member
        window: 30 days
        constant_properties: [{base_property: trial_activity, conversion_property: activity}]

  # Never asked: the comparison works a deliberate difference out from it.
  - {name: rough_stay_exact, label: Exact stay, type: simple, type_params: {measure: minutes_75_exact}}

saved_queries:
  - name: monthly_club_pack
    label: Monthly club pack
    query_params:
      metrics: [takings, payers]
      group_by: ["TimeDimension('metric_time', 'quarter')", "Dimension('club__has_pool')"]
      where:
        - "{{ TimeDimension('metric_time', 'day') }} >= '2024-01-01'"
        - "{{ TimeDimension('metric_time', 'month') }} <= '2024-06-01'"
        - "{{ Dimension('payment__method') }} != 'voucher'"
  - name: best_members
    query_params:
      metrics: [takings]
      group_by: ["Entity('member')"]
      where: ["{{ Entity('member') }} is not null"]
      order_by: ["Metric('takings').descending(True)"]
      limit: 5
  - name: odd_payments
    query_params:
      metrics: [takings, takings_per_payer]
      group_by: ["Dimension('club__city')"]
      where: ["{{ Dimension('payment__is_refund') }} or {{ Dimension('payment__method') }} like 'v%'"]
