# docs/memory.md

- ask:
    - by coast I mean Brighton and Bristol > revenue in coast
    - 沿海指的是Brighton和Bristol > 沿海的销售额
    - Coast means Brighton and Bristol > revenue in coast
  gives: {status: answered, rows: 1, first: [[336689.17]]}

- ask: [by coast I mean Brighton and Bristol > by coast I mean Brighton > revenue in coast]
  gives: {status: answered, rows: 1, first: [[225543.02]]}

- ask: [income means revenue > income last month]
  gives: {status: answered, rows: 1, first: [[130915.24]]}

- ask:
    - by net I mean revenue excluding returned > net last month
    - revenue should leave out returned orders > revenue last month
    - 销售额应该不含returned > 上个月销售额
    - revenue last month > 👎 revenue should leave out returned orders
    - revenue last month > 👎 > revenue should leave out returned orders
  gives: {status: answered, rows: 1, first: [[121500.96]]}

- ask: [revenue should leave out returned orders > aov last month]
  gives: {status: answered, rows: 1, first: [[110.66]]}

- ask: [revenue should leave out returned orders > revenue of returned orders last month]
  gives: {status: answered, rows: 1, first: [[9414.28]]}

- ask: [revenue in August > I meant July, revenue in August > 👎 I meant July]
  gives: {status: answered, rows: 1, first: [[101166.6]]}

- ask: [revenue last month > 👎]
  words: [wrong]
  gives: {status: clarify}

- ask: [revenue last month > 👎 the finance team counts this differently]
  words: [note]
  gives: {status: clarify}

- ask: [revenue last month > 👍]
  words: [example]
  gives: {status: answered}
