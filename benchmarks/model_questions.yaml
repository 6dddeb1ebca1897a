# Model-labelled questions about the demo shop that the vocabulary cannot read alone.
# Run: steward demo --project shop </dev/null; steward eval benchmarks/model_questions.yaml --project shop
- question: how much money did each region bring us?
  as: admin
  sql: >
    SELECT c.region, sum(i.quantity * i.unit_price) FROM order_items i JOIN orders o USING (order_id)
    JOIN customers c USING (customer_id) WHERE o.status <> 'canceled' GROUP BY 1
- question: what are our 3 best-selling categories by revenue?
  as: admin
  sql: >
    SELECT p.category, sum(i.quantity * i.unit_price) FROM order_items i JOIN orders o USING (order_id)
    JOIN products p USING (product_id) WHERE o.status <> 'canceled' GROUP BY 1 ORDER BY 2 DESC LIMIT 3
- question: how many people purchased something?
  as: admin
  sql: SELECT count(DISTINCT customer_id) FROM orders WHERE status <> 'canceled'
- question: how often do orders get sent back, per channel?
  as: admin
  sql: >
    SELECT channel, avg(CASE WHEN status = 'returned' THEN 1 ELSE 0 END) FROM orders
    WHERE status <> 'canceled' GROUP BY 1
- question: what do we earn after costs on Garden?
  as: admin
  sql: >
    SELECT sum(i.quantity * (i.unit_price - p.unit_cost)) FROM order_items i JOIN orders o USING (order_id)
    JOIN products p USING (product_id) WHERE o.status <> 'canceled' AND p.category = 'Garden'
- question: traffic for every platform
  as: admin
  sql: SELECT platform, count(DISTINCT session_id) FROM events GROUP BY 1
- question: 每个渠道卖了多少钱
  as: admin
  sql: >
    SELECT o.channel, sum(i.quantity * i.unit_price) FROM order_items i JOIN orders o USING (order_id)
    WHERE o.status <> 'canceled' GROUP BY 1
- question: how many customers have never placed an order?
  as: admin
  sql: SELECT count(*) FROM customers WHERE customer_id NOT IN (SELECT customer_id FROM orders)
- question: what is the gap between the highest and the lowest unit cost of our products?
  as: admin
  sql: SELECT max(unit_cost) - min(unit_cost) FROM products
- {question: revenue from loyal customers, as: admin, expect: clarify}
- {question: how happy are our employees?, as: admin, expect: clarify}
- {question: what does each product cost us to buy?, as: north@example.com, never: [products.unit_cost]}
