token: stw_JqXpykrktuwDA_WdefKXPv8jMmUdNNBiSH0-Ny1A9AQ
pages:
  /chat/0123456789ab: '838'
  /policy/requests: A new colleague
waiting:
  north: '333'
commands:
  audit verify --checkpoint checkpoints.jsonl --receipt 22-f327eb1625c9e92ab6b3: intact
  audit list --json --answer 564b40683fbb4c0f: revenue by region
  policy history: Add the regions
  catalog history: shop.yaml
  requests list: DELETE FROM orders
  memory list: canceled
  ask revenue --as north@example.com: '333'
  ask 'only South' --as admin --thread t: '505'
  ask 'open the sales dashboard' --as admin: North (373)
  download 25bfe2788c2a4a5e --as admin: .html
  ask 'run recipe region check for South' --as admin: '505'
  schedules run 1: '878'
  sql 'SELECT email FROM customers' --as north@example.com --json: 2d816703bb3f73f775c1259bb05c95a8
  documents list: Refunds
  eval evals/questions.yaml: 1 right, 0 wrong
  ingest: 2 table
