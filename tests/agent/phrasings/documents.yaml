# docs/documents.md

- ask: ['how do we define churn?', how is churn calculated, what is churn]
  project: annotated_shop
  words: [90 days, a quarter]
  gives: {status: answered}

- ask: [我们如何定义流失, 什么是流失]
  project: annotated_shop
  words: [90 days, 一个季度]
  gives: {status: answered}

- ask: [what does AOV mean]
  words: [revenue / order_count]
  gives: {status: answered}

- ask: [what is revenue]
  gives: {status: answered, rows: 1, first: [[1714497.73]]}

- ask: [what do the docs say about refunds]
  project: annotated_shop
  words: [14 days, Refunds]
  gives: {status: answered}

- ask: [文档里怎么说退款]
  project: annotated_shop
  words: [14天, Refunds]
  gives: {status: answered}

- ask: [revenue last month]
  document: Returned orders are excluded from revenue.
  words: [handbook.md]
  gives: {status: answered, rows: 1, first: [[121500.96]]}

- ask: [上个月销售额]
  document: 销售额不含returned。
  words: [handbook.md]
  gives: {status: answered, rows: 1, first: [[121500.96]]}

- ask: [net sales last month]
  document: Net sales is defined as revenue excluding marketplace.
  words: [handbook.md]
  gives: {status: answered, rows: 1, first: [[111803.09]]}

- ask: [revenue in coast]
  document: Coast means Brighton and Bristol.
  words: [handbook.md]
  gives: {status: answered, rows: 1, first: [[336689.17]]}
