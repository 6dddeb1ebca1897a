# docs/policy.md

- ask: [bottom 3 staff by net pay]
  project: sundry
  as: max
  gives: {status: answered, rows: 3, first: [[1, 1001], [2, 2004], [3, 3009]]}

- ask: [how many staff have fewer than 3 payslips]
  project: sundry
  as: max
  gives: {status: answered, rows: 1, first: [[2]]}

- ask: [number of staff by rating]
  project: sundry
  as: max
  gives: {status: answered, rows: 2, first: [[fair, 29], [stellar, 10]]}

- ask: [bottom 3 staff by net pay for team red]
  project: sundry
  as: max
  gives: {status: answered, rows: 3, first: [[0, 0], [1, 1001], [2, 2004]]}
