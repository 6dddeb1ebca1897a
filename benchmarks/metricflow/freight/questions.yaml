# Each dimension as MetricFlow and as Steward name it, with values to filter by.
dimensions:
  cargo: {metricflow: shipment__cargo, values: [dry, reefer]}
  is_heavy: {metricflow: shipment__is_heavy, values: [true]}
  industry: {metricflow: shipper__industry, values: [fish, timber]}
  fleet: {metricflow: carrier__fleet, values: [barge, ocean]}
  parent_fleet: {metricflow: carrier__parent__parent_fleet, values: [ocean]}
  origin_country: {metricflow: origin__country, values: [Norway]}
  destination_country: {metricflow: destination__country, values: [Germany, Norway]}
  country: {metricflow: port__country, values: [Norway, Germany]}
  vessel_class: {metricflow: voyage__vessel_class, values: [feeder]}
  desk: {metricflow: quote__desk, values: [web]}
  size_name: {metricflow: stock_count__size_name, values: [long]}

# Metrics of one kind, with the dimensions that they reach. A list is asked as one query.
kinds:
  - kind: simple
    metrics: [billings, tonnage, active_shippers, best_transit, [loads, late_loads]]
    by: [cargo, is_heavy, industry, fleet]
  - {kind: simple, metrics: [[loads, quote_count]], by: [industry, origin_country]}
  - {kind: simple, metrics: [budget], by: [fleet], monthly: true}
  - kind: joins
    metrics: [billings, loads, late_share]
    by: [origin_country, destination_country, parent_fleet, vessel_class]
    always_by: true
  - {kind: percentile, metrics: [median_charge, slow_transit, usual_transit], by: [cargo, fleet]}
  - {kind: filled, metrics: [steady_loads, planning_transit], by: [cargo, industry]}
  - kind: filtered
    metrics: [cross_border_billings, group_billings, feeder_loads, new_contract_billings]
    by: [cargo, fleet, origin_country]
  - {kind: metric filter, metrics: [key_accounts, punctual_carrier_loads], by: [industry]}
  - {kind: formula, metrics: [late_share, margin, reefer_margin_rate], by: [fleet, industry]}
  - {kind: formula, metrics: [attainment], by: [fleet], monthly: true}
  - kind: non-additive
    metrics: [closing_boxes, opening_boxes, known_boxes, fullest_stack]
    by: [country, size_name]
  - kind: cumulative
    metrics: [billings_qtd, shippers_3m, transit_8w, loads_wtd]
    by: [cargo, fleet]
    needs_grain: true
  - {kind: cumulative, metrics: [billings_ever], by: [cargo, industry]}
  - {kind: cumulative, metrics: [billings_ever], by: [cargo], grains: [null]}
  - {kind: cumulative, metrics: [budget_ytd], by: [fleet], needs_grain: true, monthly: true}
  - kind: offset
    metrics: [late_share_a_week_ago, reefer_loads_a_month_ago, billings_at_quarter_start]
    by: [fleet, industry]
    needs_grain: true
  - {kind: offset, metrics: [billings_growth], by: [fleet, industry], grains: [quarter, month, day]}
  - {kind: offset, metrics: [shippers_3m_change], by: [fleet, industry], grains: [day]}
  - {kind: offset, metrics: [boxes_a_month_ago], by: [size_name], needs_grain: true}
  - {kind: conversion, metrics: [win_rate, won_loads, phone_follow_ups], by: [desk, industry]}

saved_queries: [lane_sheet, yard_sheet, cargo_kinds]
