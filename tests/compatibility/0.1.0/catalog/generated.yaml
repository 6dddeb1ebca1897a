# Written by `steward ingest`, which overwrites it. Put your own entries in another file in this
# folder: they win over these.
tables:
  customers:
    key: [id]
    columns:
      id: {role: key}
      region: {role: dimension}
      email: {role: dimension, pii: email}
  orders:
    key: [id]
    time: ordered_on
    columns:
      id: {role: key}
      customer_id: {role: key}
      status: {role: dimension}
      amount: {role: measure}
      ordered_on: {role: time}
joins:
- {many: orders.customer_id, one: customers.id}
