# docs/causes.md

- ask:
    - 'why did revenue drop in the last 30 days?'
    - 近30天销售额下降的原因
    - 'why did GMV drop in the last 30 days?'
    - 近30天GMV下降的原因
  gives:
    status: answered
    kind: attribution
    current: {start: '2026-05-17', end: '2026-06-15', value: 102375.07}
    previous: {start: '2026-04-17', end: '2026-05-16', value: 127806.31}
    factors.name: [order_count, aov]
    factors.effect: [-29956.6, 4525.36]
    cause.where: {channel: app}
    rows: 73
    first:
      - [category, Garden, 785, 18250.85, 24584.9, -6334.05]
      - [category, Kitchen, 800, 32167.47, 41841.11, -9673.64]
      - [category, Lighting, 575, 25823.0, 30249.9, -4426.9]
      - [category, Stationery, 563, 6697.2, 8441.7, -1744.5]
    sums: [null, null, 17350, 511875.35, 639031.55, -101724.96]

- ask: [why did revenue fall from May to June]
  gives:
    status: answered
    kind: attribution
    current: {start: '2026-06-01', end: '2026-06-15', value: 42340.14}
    previous: {start: '2026-05-01', end: '2026-05-15', value: 65419.91}
    factors.name: [order_count, aov]
    factors.effect: [-23630.35, 550.58]
    cause.where: {channel: app}
    rows: 56
    first:
      - [category, Garden, 369, 7052.55, 11218.95, -4166.4]
      - [category, Kitchen, 360, 13040.99, 22021.96, -8980.97]
      - [category, Lighting, 279, 11323.0, 16044.2, -4721.2]
      - [category, Stationery, 264, 2816.5, 4261.45, -1444.95]
    sums: [null, null, 9011, 211700.7, 381177.13, -92319.08]

- ask: [what happened to revenue last week]
  gives:
    status: answered
    kind: attribution
    current: {start: '2026-06-08', end: '2026-06-14', value: 21643.08}
    previous: {start: '2026-06-01', end: '2026-06-07', value: 18217.33}
    factors.name: [order_count, aov]
    factors.effect: [1729.88, 1695.87]
    cause.where: null
    rows: 48
    first:
      - [category, Garden, 135, 3707.85, 2973.4, 734.45]
      - [category, Kitchen, 129, 6943.88, 5350.33, 1593.55]
      - [category, Lighting, 106, 6078.25, 4529.1, 1549.15]
      - [category, Stationery, 95, 1589.6, 947.3, 642.3]
    sums: [null, null, 4326, 108215.4, 176551.29, 13703.0]

- ask: [上个月销售额怎么了, 'revenue last month > why?']
  gives:
    status: answered
    kind: attribution
    current: {start: '2026-05-01', end: '2026-05-31', value: 130915.24}
    previous: {start: '2026-04-01', end: '2026-04-30', value: 139235.73}
    factors.name: [order_count, aov]
    factors.effect: [-6571.96, -1748.53]
    cause.where: null
    rows: 74
    first:
      - [category, Garden, 916, 23641.95, 26878.7, -3236.75]
      - [category, Kitchen, 937, 42730.49, 44069.83, -1339.34]
      - [category, Lighting, 648, 32133.9, 32377.45, -243.55]
      - [category, Stationery, 656, 8357.45, 9153.3, -795.85]
    sums: [null, null, 20150, 654576.2, 696178.65, -33281.96]

- ask: [which region caused the drop in revenue in June, 哪个地区导致6月销售额下降]
  gives:
    status: answered
    kind: attribution
    current: {start: '2026-06-01', end: '2026-06-15', value: 42340.14}
    previous: {start: '2026-05-01', end: '2026-05-15', value: 65419.91}
    factors.name: [order_count, aov]
    factors.effect: [-23630.35, 550.58]
    cause.where: null
    rows: 48
    first:
      - [day, '2026-04-18', 66, 0.0, 4821.14, null]
      - [day, '2026-04-19', 82, 0.0, 5699.3, null]
      - [day, '2026-04-20', 56, 0.0, 3515.06, null]
      - [day, '2026-04-21', 53, 0.0, 3918.39, null]
    sums: [null, null, 5735, 127020.42, 250337.31, -46159.54]

- ask: ['revenue last month > why? > only North > in April']
  gives:
    status: answered
    kind: attribution
    current: {start: '2026-04-01', end: '2026-04-30', value: 33756.02}
    previous: {start: '2026-03-01', end: '2026-03-31', value: 36593.95}
    factors.name: [order_count, aov]
    factors.effect: [-3340.1, 502.17]
    cause.where: null
    rows: 70
    first:
      - [category, Garden, 214, 5706.0, 6119.15, -413.15]
      - [category, Kitchen, 255, 10148.17, 12622.75, -2474.58]
      - [category, Lighting, 172, 8073.7, 9771.7, -1698.0]
      - [category, Stationery, 170, 2310.35, 1935.35, 375.0]
    sums: [null, null, 4156, 135024.08, 146375.8, -8513.79]

- ask: ['why did retention fall, and what should we do?']
  project: subscribers
  words: [retention, 11 Feb 2025]
  gives: {status: clarify, options: [Run the plan, Cancel the plan]}

- ask: ['why did retention fall, and what should we do? > run']
  project: subscribers
  gives:
    status: answered
    kind: deep_analysis
    attribution.current: {start: '2025-02-11', end: '2025-03-12', value: 0.717}
    attribution.previous: {start: '2025-01-12', end: '2025-02-10', value: 0.8031}
    attribution.cause.where: {area: east, device: android}
    rows: 69
    first:
      - [area, centre, 4057, 2042, 2015, 0.8036, 0.8149, -0.0113]
      - [area, east, 4029, 2012, 2017, 0.5517, 0.8042, -0.2525]
      - [area, west, 3967, 1956, 2011, 0.7965, 0.7902, 0.0064]
      - [day, '2025-01-12', 207, 0, 207, null, 0.8213, null]
    sums: [null, null, 60265, 30050, 30215, 27.9662, 31.3112, -0.7737]

- ask: [revenue last month > dig deeper]
  words: [revenue, May 2026]
  without: [skipped]
  gives: {status: clarify, options: [Run the plan, Cancel the plan]}

- ask: [深入分析上个月销售额]
  words: [销售额, 2026年5月]
  gives: {status: clarify, options: [执行计划, 取消计划]}

- ask: [深入分析上个月销售额 > 执行计划]
  gives:
    status: answered
    kind: deep_analysis
    attribution.current: {start: '2026-05-01', end: '2026-05-31', value: 130915.24}
    attribution.previous: {start: '2026-04-01', end: '2026-04-30', value: 139235.73}
    attribution.cause.where: null
    rows: 74
    first:
      - [category, Garden, 916, 23641.95, 26878.7, -3236.75]
      - [category, Kitchen, 937, 42730.49, 44069.83, -1339.34]
      - [category, Lighting, 648, 32133.9, 32377.45, -243.55]
      - [category, Stationery, 656, 8357.45, 9153.3, -795.85]
    sums: [null, null, 20150, 654576.2, 696178.65, -33281.96]

- ask: [revenue last month > dig deeper > skip step 2]
  words: [2. (skipped)]
  gives: {status: clarify, options: [Run the plan, Cancel the plan]}

- ask: [深入分析上个月销售额 > 跳过第2步]
  words: [2. （已跳过）]
  gives: {status: clarify, options: [执行计划, 取消计划]}

- ask: [revenue last month > dig deeper > remove channel]
  words: [region]
  without: [channel]
  gives: {status: clarify, options: [Run the plan, Cancel the plan]}

- ask: [revenue last month > dig deeper > remove channel > add channel]
  words: [channel]
  gives: {status: clarify, options: [Run the plan, Cancel the plan]}

- ask: [revenue last month > dig deeper > only North > in April > run]
  gives:
    status: answered
    kind: deep_analysis
    attribution.current: {start: '2026-04-01', end: '2026-04-30', value: 33756.02}
    attribution.previous: {start: '2026-03-01', end: '2026-03-31', value: 36593.95}
    attribution.cause.where: null
    rows: 70
    first:
      - [category, Garden, 214, 5706.0, 6119.15, -413.15]
      - [category, Kitchen, 255, 10148.17, 12622.75, -2474.58]
      - [category, Lighting, 172, 8073.7, 9771.7, -1698.0]
      - [category, Stationery, 170, 2310.35, 1935.35, 375.0]
    sums: [null, null, 4156, 135024.08, 146375.8, -8513.79]
