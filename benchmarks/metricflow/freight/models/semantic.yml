# A freight forwarder. Ports and carriers play several roles, and stock is counted now and then.
models:
  - name: days
    time_spine: {standard_granularity_column: date_day}
    columns: [{name: date_day, granularity: day}]

semantic_models:
  - name: ports
    model: ref('ports')
    entities:
      - {name: port, type: primary, expr: port_code}
      - {name: origin, type: unique, expr: port_code}
      - {name: destination, type: unique, expr: port_code}
    dimensions: [{name: country, type: categorical}]

  - name: carriers
    model: ref('carriers')
    entities:
      - {name: carrier, type: primary, expr: carrier_id}
      - {name: parent, type: foreign, expr: parent_id}
    dimensions: [{name: fleet, type: categorical}]

  - name: parent_carriers
    model: ref('carriers')
    entities: [{name: parent, type: primary, expr: carrier_id}]
    dimensions: [{name: parent_fleet, type: categorical, expr: fleet}]

  - name: voyages
    model: ref('voyages')
    entities: [{name: voyage, type: primary, expr: "line || '/' || voyage_number"}]
    dimensions: [{name: vessel_class, type: categorical}]

  - name: shippers
    model: ref('shippers')
    defaults: {agg_time_dimension: opened_on}
    entities: [{name: shipper, type: primary, expr: "cast(shipper_id as varchar)"}]
    dimensions:
      - {name: opened_on, type: time, type_params: {time_granularity: day}}
      - {name: industry, type: categorical}
    measures: [{name: shipper_rows, agg: sum, expr: 1}]

  - name: shipments
    model: ref('shipments')
    defaults: {agg_time_dimension: shipped_on}
    entities:
      - {name: shipment, type: primary, expr: shipment_id}
      - {name: shipper, type: foreign, expr: "cast(shipper_id as varchar)"}
      - {name: carrier, type: foreign, expr: carrier_id}
      - {name: origin, type: foreign, expr: from_port}
      - {name: destination, type: foreign, expr: to_port}
      - {name: voyage, type: foreign, expr: "line || '/' || voyage_number"}
    dimensions:
      - {name: shipped_on, type: time, type_params: {time_granularity: day}}
      - {name: cargo, type: categorical}
      - {name: is_heavy, type: categorical, expr: kilos >= 6000}
    measures:
      - {name: charged, agg: sum, expr: charge}
      - {name: spent, agg: sum, expr: cost}
      - {name: tonnes_moved, agg: sum, expr: kilos / 1000.0}
      - {name: shipment_rows, agg: count, expr: 1}
      - {name: shipping, agg: count_distinct, expr: shipper_id}
      - {name: late_flags, agg: sum_boolean, expr: transit_days > 24}
      - {name: least_days, agg: min, expr: transit_days}
      - {name: mean_days, agg: average, expr: transit_days}
      - {name: middle_charge, agg: median, expr: charge}
      - {name: days_95, agg: percentile, expr: transit_days, agg_params: {percentile: 0.95}}
      - name: days_50
        agg: percentile
        expr: transit_days
        agg_params: {percentile: 0.5, use_discrete_percentile: true}

  - name: quotes
    model: ref('quotes')
    defaults: {agg_time_dimension: quoted_on}
    entities:
      - {name: quote, type: primary, expr: quote_id}
      - {name: shipper, type: foreign, expr: "cast(shipper_id as varchar)"}
      - {name: origin, type: foreign, expr: from_port}
    dimensions:
      - {name: quoted_on, type: time, type_params: {time_granularity: day}}
      - {name: desk, type: categorical}
    measures:
      - {name: quote_rows, agg: count, expr: quote_id}
      - {name: asking, agg: count_distinct, expr: shipper_id}

  - name: stock_counts
    model: ref('stock_counts')
    primary_entity: stock_count
    defaults: {agg_time_dimension: counted_on}
    entities:
      - {name: port, type: foreign, expr: port_code}
      - {name: box_size, type: foreign, expr: feet}
    dimensions:
      - {name: counted_on, type: time, type_params: {time_granularity: day}}
      - {name: size_name, type: categorical, expr: "case when feet = 20 then 'short' else 'long' end"}
    measures:
      - name: boxes_last
        agg: sum
        expr: on_hand
        non_additive_dimension: {name: counted_on, window_choice: max}
      - name: boxes_first
        agg: sum
        expr: on_hand
        non_additive_dimension: {name: counted_on, window_choice: min}
      - name: boxes_last_known
        agg: sum
        expr: on_hand
        non_additive_dimension:
          {name: counted_on, window_choice: max, window_groupings: [port, box_size]}
      - name: fullest_last
        agg: max
        expr: on_hand
        non_additive_dimension: {name: counted_on, window_choice: max, window_groupings: [port]}

  - name: budgets
    model: ref('budgets')
    primary_entity: budget_line
    defaults: {agg_time_dimension: budget_month}
    entities: [{name: carrier, type: foreign, expr: carrier_id}]
    dimensions: [{name: budget_month, type: time, type_params: {time_granularity: month}}]
    measures: [{name: budgeted, agg: sum, expr: amount}]

metrics:
  - {name: billings, label: Billings, type: simple, type_params: {measure: charged}}
  - {name: costs, label: Costs, type: simple, type_params: {measure: spent}}
  - {name: tonnage, label: Tonnage, type: simple, type_params: {measure: tonnes_moved}}
  - {name: loads, label: Loads, type: simple, type_params: {measure: shipment_rows}}
  - {name: active_shippers, label: Active shippers, type: simple, type_params: {measure: shipping}}
  - {name: late_loads, label: Late loads, type: simple, type_params: {measure: late_flags}}
  - {name: best_transit, label: Best transit, type: simple, type_params: {measure: least_days}}
  - {name: median_charge, label: Median charge, type: simple, type_params: {measure: middle_charge}}
  - {name: slow_transit, label: Slow transit, type: simple, type_params: {measure: days_95}}
  - {name: usual_transit, label: Usual transit, type: simple, type_params: {measure: days_50}}
  - {name: quote_count, label: Quote count, type: simple, type_params: {measure: quote_rows}}
  - {name: budget, label: Budget, type: simple, type_params: {measure: budgeted}}
  - {name: closing_boxes, label: Closing boxes, type: simple, type_params: {measure: boxes_last}}
  - {name: opening_boxes, label: Opening boxes, type: simple, type_params: {measure: boxes_first}}
  - {name: known_boxes, label: Known boxes, type: simple, type_params: {measure: boxes_last_known}}
  - {name: fullest_stack, label: Fullest stack, type: simple, type_params: {measure: fullest_last}}

  - name: steady_loads
    label: Steady loads
    type: simple
    type_params: {measure: {name: shipment_rows, fill_nulls_with: 0, join_to_timespine: true}}
  - name: planning_transit
    label: Planning transit
    type: simple
    type_params: {measure: {name: mean_days, fill_nulls_with: 21, join_to_timespine: true}}

  - name: cross_border_billings
    label: Cross-border billings
    type: simple
    type_params: {measure: charged}
    filter: "{{ Dimension('origin__country') }} <> {{ Dimension('destination__country') }}"
  - name: group_billings
    label: Group billings
    type: simple
    type_params: {measure: charged}
    filter: "{{ Dimension('parent__parent_fleet', entity_path=['carrier']) }} = 'ocean'"
  - name: feeder_loads
    label: Feeder loads
    type: simple
    type_params: {measure: shipment_rows}
    filter:
      - "{{ Dimension('voyage__vessel_class') }} = 'feeder'"
      - "{{ Entity('destination') }} <> 'OSL'"
  - name: new_contract_billings
    label: New contract billings
    type: simple
    type_params: {measure: charged}
    filter: "{{ TimeDimension('metric_time', 'quarter') }} >= '2024-04-01'"
  - name: key_accounts
    label: Key accounts
    type: simple
    type_params: {measure: shipper_rows}
    filter: "{{ Metric('billings', group_by=['shipper']) }} >= 40000"
  - name: punctual_carrier_loads
    label: Punctual carrier loads
    type: simple
    type_params: {measure: shipment_rows}
    filter: "{{ Metric('late_share', group_by=['carrier']) }} < 0.3"

  - name: late_share
    label: Late %
    type: ratio
    type_params: {numerator: late_loads, denominator: loads}
  - name: margin
    label: Margin
    type: derived
    type_params: {expr: billings - costs, metrics: [billings, costs]}
  - name: reefer_margin_rate
    label: Reefer margin rate
    type: ratio
    type_params: {numerator: margin, denominator: billings}
    filter: "{{ Dimension('shipment__cargo') }} = 'reefer'"
  - name: attainment
    label: Attainment
    type: ratio
    type_params: {numerator: billings, denominator: budget}

  - name: billings_qtd
    label: Billings QTD
    type: cumulative
    type_params: {measure: charged, cumulative_type_params: {grain_to_date: quarter, period_agg: last}}
  - name: billings_ever
    label: Billings ever
    type: cumulative
    type_params: {measure: charged}
  - name: shippers_3m
    label: Shippers 3m
    type: cumulative
    type_params: {measure: shipping, cumulative_type_params: {window: 3 months, period_agg: last}}
  - name: transit_8w
    label: Transit 8w
    type: cumulative
    type_params: {measure: mean_days, cumulative_type_params: {window: 8 weeks, period_agg: average}}
  - name: loads_wtd
    label: Loads WTD
    type: cumulative
    type_params:
      measure: {name: shipment_rows, fill_nulls_with: 0, join_to_timespine: true}
      cumulative_type_params: {grain_to_date: week, period_agg: last}
  - name: budget_ytd
    label: Budget YTD
    type: cumulative
    type_params: {measure: budgeted, cumulative_type_params: {grain_to_date: year, period_agg: last}}

  - name: billings_growth
    label: Billings growth
    type: derived
    type_params:
      expr: (billings - earlier) / nullif(earlier, 0)
      metrics: [billings, {name: billings, alias: earlier, offset_window: 1 quarter}]
  - name: late_share_a_week_ago
    label: Late share a week ago
    type: derived
    type_params: {expr: earlier, metrics: [{name: late_share, alias: earlier, offset_window: 1 week}]}
  - name: reefer_loads_a_month_ago
    label: Reefer loads a month ago
    type: derived
    type_params:
      expr: earlier
      metrics:
        - name: steady_loads
          alias: earlier
          offset_window: 1 month
          filter: "{{ Dimension('shipment__cargo') }} = 'reefer'"
  - name: billings_at_quarter_start
    label: Billings at quarter start
    type: derived
    type_params: {expr: opening, metrics: [{name: billings, alias: opening, offset_to_grain: quarter}]}
  - name: boxes_a_month_ago
    label: Boxes a month ago
    type: derived
    type_params: {expr: earlier, metrics: [{name: closing_boxes, alias: earlier, offset_window: 1 month}]}
  - name: shippers_3m_change
    label: Shippers 3m change
    type: derived
    type_params:
      expr: shippers_3m - earlier
      metrics: [shippers_3m, {name: shippers_3m, alias: earlier, offset_window: 1 month}]

  - name: win_rate
    label: Win rate
    type: conversion
    type_params:
      conversion_type_params:
        {base_measure: asking, conversion_measure: shipping, entity: shipper, window: 2 weeks}
  - name: won_loads
    label: Won loads
    type: conversion
    type_params:
      conversion_type_params:
        base_measure: quote_rows
        conversion_measure: shipment_rows
        entity: shipper
        window: 30 days
        calculation: conversions
        constant_properties: [{base_property: origin, conversion_property: origin}]
  - name: phone_follow_ups
    label: Phone follow-ups
    type: conversion
    type_params:
      conversion_type_params:
        {base_measure: quote_rows, conversion_measure: shipment_rows, entity: shipper}
    filter: "{{ Dimension('quote__desk') }} = 'phone'"

saved_queries:
  - name: lane_sheet
    query_params:
      metrics: [billings, late_share]
      group_by: ["Dimension('origin__country')", "Dimension('destination__country')"]
      where: ["{{ Dimension('shipment__cargo') }} in ('dry', 'reefer')"]
  - name: yard_sheet
    label: Yard sheet
    query_params:
      metrics: [known_boxes]
      group_by: ["TimeDimension('metric_time', 'month')"]
      where: ["{{ TimeDimension('metric_time', 'day') }} between '2024-03-01' and '2024-06-30'"]
  - name: cargo_kinds
    query_params:
      metrics: [loads]
      group_by: ["Dimension('shipment__cargo')", "Dimension('shipment__is_heavy')"]
      order_by: ["Metric('loads')"]
