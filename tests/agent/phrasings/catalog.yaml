# docs/catalog.md

- ask: [total price > include them this once]
  project: sundry
  gives: {status: answered, rows: 1, first: [[45432]]}

- ask: [number of tracks]
  project: sundry
  gives: {status: answered, rows: 1, first: [[35]]}

- ask: [revenue this month vs target]
  project: sundry
  gives: {status: answered, rows: 1, first: [[2304, 8500, 0.2711]]}

- ask: [revenue by week vs target]
  project: sundry
  words: [month]
  gives: {status: clarify}
