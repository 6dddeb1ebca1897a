# Written by `steward ingest`, which overwrites it. Put your own entries in another file in this
# folder: they win over these.
tables:
  customers:
    key: [id]
    grain: One row per id.
    columns:
      id: {role: key}
      region: {role: dimension}
      email: {role: dimension, pii: email}
  orders:
    key: [id]
    grain: One row per id.
    time: ordered_on
    columns:
      id: {role: key}
      customer_id: {role: key}
      status: {role: dimension}
      amount: {role: measure}
      ordered_on: {role: time}
    notes:
    - text: When last read, ordered_on ran from 2024-01-05 to 2024-02-08.
      reads: [orders.ordered_on]
      from_data: true
joins:
- {many: orders.customer_id, one: customers.id}
