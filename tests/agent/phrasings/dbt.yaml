# docs/dbt.md

- ask: [revenue month over month]
  gives:
    status: answered
    rows: 16
    first:
      - ['2025-03-01', 30458.0, null, null, null]
      - ['2025-04-01', 93275.9, 30458.0, 62817.9, 2.0624]
      - ['2025-05-01', 99363.6, 93275.9, 6087.7, 0.0653]
      - ['2025-06-01', 96622.5, 99363.6, -2741.1, -0.0276]
    sums: [null, 1714497.73, 1606662.26, 77377.47, 2.1423]

- ask: [running total of revenue]
  gives:
    status: answered
    rows: 16
    first:
      - ['2025-03-01', 30458.0, 30458.0]
      - ['2025-04-01', 93275.9, 123733.9]
      - ['2025-05-01', 99363.6, 223097.5]
      - ['2025-06-01', 96622.5, 319720.0]
    sums: [null, 1714497.73, 13687862.34]

- ask: [total amount by payment method and status]
  project: sundry
  gives:
    status: answered
    rows: 6
    first:
      - [card, placed, 12125]
      - [card, returned, 12118]
      - [card, completed, 12111]
      - [coupon, completed, 3033]
    sums: [null, null, 45432]
