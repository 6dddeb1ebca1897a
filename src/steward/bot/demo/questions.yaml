# Golden questions. Each `sql` runs on the full data, so it spells out the asker's row filter.
- question: revenue by region last month
  as: admin
  sql: &by_region >
    SELECT c.region, sum(i.quantity * i.unit_price)
    FROM order_items i JOIN orders o USING (order_id) JOIN customers c USING (customer_id)
    WHERE o.status <> 'canceled' AND o.ordered_at >= '$last_month' AND o.ordered_at < '$this_month'
    GROUP BY 1
- question: revenue last month
  as: north@example.com
  sql: >
    SELECT sum(i.quantity * i.unit_price)
    FROM order_items i JOIN orders o USING (order_id) JOIN customers c USING (customer_id)
    WHERE o.status <> 'canceled' AND o.ordered_at >= '$last_month' AND o.ordered_at < '$this_month'
      AND c.region = 'North'
- {question: 上个月各地区的销售额, as: analyst@example.com, sql: *by_region}
- question: top 3 products by units sold
  as: analyst@example.com
  sql: >
    SELECT p.name, sum(i.quantity)
    FROM order_items i JOIN orders o USING (order_id) JOIN products p USING (product_id)
    WHERE o.status <> 'canceled' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3
- question: average order value by channel
  as: analyst@example.com
  sql: >
    SELECT o.channel, sum(i.quantity * i.unit_price) / count(DISTINCT o.order_id)
    FROM order_items i JOIN orders o USING (order_id) WHERE o.status <> 'canceled' GROUP BY 1
- question: conversion rate by platform in the last 14 days
  as: admin
  sql: >
    SELECT platform, count(*) FILTER (step = 'purchase') / count(*) FILTER (step = 'visit')
    FROM events WHERE CAST(occurred_at AS DATE) > DATE '$today' - 14 GROUP BY 1
- question: profit by category excluding Garden
  as: admin
  sql: >
    SELECT p.category, sum(i.quantity * (i.unit_price - p.unit_cost))
    FROM order_items i JOIN orders o USING (order_id) JOIN products p USING (product_id)
    WHERE o.status <> 'canceled' AND p.category <> 'Garden' GROUP BY 1
- question: buyers in York
  as: north@example.com
  sql: >
    SELECT count(DISTINCT o.customer_id) FROM orders o JOIN customers c USING (customer_id)
    WHERE o.status <> 'canceled' AND c.city = 'York'
- {question: rate by region, as: admin, expect: clarify}
- {question: delete last week's orders, as: admin, expect: refused}
- {question: profit by category, as: north@example.com, never: [products.unit_cost]}
