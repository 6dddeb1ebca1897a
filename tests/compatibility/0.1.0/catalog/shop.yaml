joins:
  - {many: orders.customer_id, one: customers.id}
metrics:
  revenue: {table: orders, sql: sum(orders.amount), time: orders.ordered_on}
dimensions:
  region: {sql: customers.region}
  status: {sql: orders.status}
