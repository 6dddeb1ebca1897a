# docs/annotations.md

- ask: ['what does churn mean?']
  project: annotated_shop
  words: [90 days]
  gives: {status: answered}

- ask: ['how do we define revenue?']
  words: [quantity * unit_price, canceled]
  gives: {status: answered}

- ask: ['who owns the orders table?']
  project: annotated_shop
  words: [Finance]
  gives: {status: answered}

- ask: [lineage of orders]
  project: sundry
  words: [raw_orders]
  gives: {status: answered}

- ask: ['where does orders.weight come from?']
  project: sundry
  words: [raw_orders.grams]
  gives: {status: answered}
