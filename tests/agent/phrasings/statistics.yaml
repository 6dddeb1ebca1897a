# docs/statistics.md

- ask: ['any anomalies in revenue?']
  gives:
    status: answered
    kind: anomaly
    grain: day
    judged: 364
    points.time: ['2026-04-01']
    rows: 450
    first:
      - ['2025-03-23', 4328.45]
      - ['2025-03-24', 3123.1]
      - ['2025-03-25', 3480.15]
      - ['2025-03-26', 2003.35]
    sums: [null, 1714497.73]

- ask: [最近30天订单量有没有异常]
  gives:
    status: answered
    kind: anomaly
    grain: day
    judged: 29
    points.time: []
    rows: 162
    first: [['2026-01-05', 43], ['2026-01-06', 38], ['2026-01-07', 40], ['2026-01-08', 37]]
    sums: [null, 6224]

- ask: ['which weeks were unusual for orders in 2025?']
  gives:
    status: answered
    kind: anomaly
    grain: week
    judged: 41
    points.time: []
    rows: 66
    first: [['2025-03-17', 34], ['2025-03-24', 210], ['2025-03-31', 226], ['2025-04-07', 213]]
    sums: [null, 16022]

- ask: [哪些月份销售额异常]
  gives:
    status: answered
    kind: anomaly
    grain: month
    judged: 14
    points.time: []
    rows: 16
    first:
      - ['2025-03-01', 30458.0]
      - ['2025-04-01', 93275.9]
      - ['2025-05-01', 99363.6]
      - ['2025-06-01', 96622.5]
    sums: [null, 1714497.73]

- ask: ['any anomalies in revenue? > only web']
  gives:
    status: answered
    kind: anomaly
    grain: day
    judged: 364
    points.time: ['2025-07-17', '2026-04-01']
    rows: 450
    first:
      - ['2025-03-23', 2825.6]
      - ['2025-03-24', 1233.3]
      - ['2025-03-25', 2064.05]
      - ['2025-03-26', 954.6]
    sums: [null, 865525.4]

- ask: ['any anomalies in revenue? > and profit?']
  gives:
    status: answered
    kind: anomaly
    grain: day
    judged: 364
    points.time: ['2026-04-01']
    rows: 450
    first:
      - ['2025-03-23', 2270.15]
      - ['2025-03-24', 1640.09]
      - ['2025-03-25', 1774.23]
      - ['2025-03-26', 949.21]
    sums: [null, 863240.78]

- ask: ['any anomalies in revenue and profit?']
  gives: {status: clarify, options: [revenue, profit]}

- ask: [forecast revenue for the next 30 days]
  gives:
    status: answered
    kind: forecast
    grain: day
    period: ['2026-06-16', '2026-07-15']
    rows: 450
    first:
      - ['2025-03-23', 4328.45]
      - ['2025-03-24', 3123.1]
      - ['2025-03-25', 3480.15]
      - ['2025-03-26', 2003.35]
    sums: [null, 1714497.73]

- ask: [预测下个月的销售额]
  gives:
    status: answered
    kind: forecast
    grain: day
    period: ['2026-07-01', '2026-07-31']
    rows: 450
    first:
      - ['2025-03-23', 4328.45]
      - ['2025-03-24', 3123.1]
      - ['2025-03-25', 3480.15]
      - ['2025-03-26', 2003.35]
    sums: [null, 1714497.73]

- ask: ['what will revenue be by the end of the month?']
  gives:
    status: answered
    kind: forecast
    grain: day
    period: ['2026-06-15', '2026-06-30']
    rows: 450
    first:
      - ['2025-03-23', 4328.45]
      - ['2025-03-24', 3123.1]
      - ['2025-03-25', 3480.15]
      - ['2025-03-26', 2003.35]
    sums: [null, 1714497.73]

- ask: [forecast revenue with ets]
  words: [ETS]
  gives:
    status: answered
    kind: forecast
    grain: day
    period: ['2026-06-16', '2026-07-15']
    rows: 450
    first:
      - ['2025-03-23', 4328.45]
      - ['2025-03-24', 3123.1]
      - ['2025-03-25', 3480.15]
      - ['2025-03-26', 2003.35]
    sums: [null, 1714497.73]

- ask: ['what drives review score?']
  project: sundry
  words: [Review score]
  gives: {status: answered, kind: drivers, unit: rows, drivers.name: [delay]}

- ask: [哪些因素影响评分]
  project: sundry
  words: [评分]
  gives: {status: answered, kind: drivers, unit: rows, drivers.name: [delay]}

- ask: ['does channel affect return rate?']
  words: [Channel, return rate]
  gives: {status: answered, kind: drivers, unit: rows, drivers.name: []}

- ask: [渠道是否影响退货率]
  words: [渠道, 退货率]
  gives: {status: answered, kind: drivers, unit: rows, drivers.name: []}

- ask: [A/B test results, A/B测试结果]
  project: sundry
  gives:
    status: answered
    kind: experiment
    control: gate_30
    units: {gate_30: 2000, gate_40: 2000}
    effects.metric: [retention_1, retention_7]
    effects.control_value: [0.445, 0.2]
    effects.value: [0.445, 0.15]
    rows: 2
    first:
      - [gate_30, 2000, 0.0111, 0.0089, 0.445, 0.2]
      - [gate_40, 2000, 0.0111, 0.008, 0.445, 0.15]

- ask: ['did gate_40 hurt day 7 retention?']
  project: sundry
  gives:
    status: answered
    kind: experiment
    control: gate_30
    units: {gate_30: 2000, gate_40: 2000}
    effects.metric: [retention_7]
    effects.control_value: [0.2]
    effects.value: [0.15]
    rows: 2
    first: [[gate_30, 2000, 0.0089, 0.2], [gate_40, 2000, 0.008, 0.15]]

- ask: [A/B test with gate_40 as control]
  project: sundry
  gives:
    status: answered
    kind: experiment
    control: gate_40
    units: {gate_30: 2000, gate_40: 2000}
    effects.metric: [retention_1, retention_7]
    effects.control_value: [0.445, 0.15]
    effects.value: [0.445, 0.2]
    rows: 2
    first:
      - [gate_30, 2000, 0.0111, 0.0089, 0.445, 0.2]
      - [gate_40, 2000, 0.0111, 0.008, 0.445, 0.15]
