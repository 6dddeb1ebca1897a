token: stw__kIqH2v6IN-q6VcQtWSnfDdQ8vmX1Emb24MB5gq0TfM
pages:
  /chat/0123456789ab: '838'
  /policy/requests: A new colleague
waiting:
  north: '333'
commands:
  audit verify --checkpoint checkpoints.jsonl --receipt 22-378da167bd70a8c6da34: intact
  audit list --json --answer 73f1212617ec4b58: revenue by region
  policy history: Add the regions
  catalog history: shop.yaml
  requests list: DELETE FROM orders
  memory list: canceled
  ask revenue --as north@example.com: '333'
  ask 'only South' --as admin --thread t: '505'
  ask 'open the sales dashboard' --as admin: North (373)
  download 2aa463a20449461f --as admin: .html
  ask 'run recipe region check for South' --as admin: '505'
  schedules run 1: '878'
  sql 'SELECT email FROM customers' --as north@example.com --json: 0b1533b49b3efc8bb3e8b9153b8713f9
  documents list: Refunds
  eval evals/questions.yaml: 1 right, 0 wrong
  ingest: 2 table
