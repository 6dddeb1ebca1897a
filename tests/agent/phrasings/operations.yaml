# docs/operations.md

- ask: [revenue]
  gives: {status: answered, rows: 1, first: [[1714497.73]]}
