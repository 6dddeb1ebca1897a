token: stw_MCYaFhxEni0YKgxMDbZDmq5YNbWjNC2btoGsENUp41g
pages:
  /chat/0123456789ab: '838'
  /policy/requests: A new colleague
waiting:
  north: '333'
commands:
  audit verify --checkpoint checkpoints.jsonl --receipt 22-dcec36185c7be2a323f3: intact
  audit list --json --answer 7ca899e2f2a4446b: revenue by region
  policy history: Add the regions
  catalog history: shop.yaml
  requests list: DELETE FROM orders
  memory list: canceled
  ask revenue --as north@example.com: '333'
  ask 'only South' --as admin --thread t: '505'
  ask 'open the sales dashboard' --as admin: North (373)
  download 33918dd8f37745ff --as admin: .html
  schedules run 1: '878'
  sql 'SELECT email FROM customers' --as north@example.com --json: 0975147f73567c604b5bb3c76765cb37
  documents list: Refunds
  eval evals/questions.yaml: 1 right, 0 wrong
  ingest: 2 table
