# docs/search.md

- ask: ['which table has refunds?', 哪张表有退款？]
  project: sundry
  words: ['- refunds']
  gives: {status: answered}

- ask: ['what can I ask about orders?']
  words: [order count, channel, order_items]
  gives: {status: answered}

- ask: [关于订单我能问什么？]
  words: [订单量, 渠道, order_items]
  gives: {status: answered}

- ask: ['what can I ask?']
  words: [revenue, region]
  gives: {status: answered}

- ask: [我能问什么？]
  words: [销售额, 地区]
  gives: {status: answered}

- ask: ['what tables are there?', 有哪些表？]
  words: [customers, events, order_items, products]
  gives: {status: answered}
