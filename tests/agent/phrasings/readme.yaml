# README.md

- ask: [help]
  words: [revenue, region]
  gives: {status: answered}

- ask: [number of orders by month]
  project: sundry
  gives:
    status: answered
    rows: 6
    first: [['2024-10-01', 248], ['2024-11-01', 240], ['2024-12-01', 236], ['2025-01-01', 217]]
    sums: [null, 1200]

- ask: [number of orders by month > only 2024]
  project: sundry
  gives:
    status: answered
    rows: 3
    first: [['2024-10-01', 248], ['2024-11-01', 240], ['2024-12-01', 236]]
