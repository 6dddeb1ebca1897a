# docs/changes.md

- ask: [orders last month]
  as: north@example.com
  gives: {status: answered, rows: 1, first: [[319]]}
