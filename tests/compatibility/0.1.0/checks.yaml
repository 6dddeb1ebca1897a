token: stw_Kjn89qZE-P_xffp9XQM7pbMFydZNa8UbQ7ZZlvIyIvk
pages:
  /chat/0123456789ab: '838'
  /policy/requests: A new colleague
waiting:
  north: '333'
commands:
  audit verify --checkpoint checkpoints.jsonl --receipt 22-72f023b888b4497a807a: intact
  audit list --json --answer a5259551abf24429: revenue by region
  policy history: Add the regions
  catalog history: shop.yaml
  requests list: DELETE FROM orders
  memory list: canceled
  ask revenue --as north@example.com: '333'
  ask 'only South' --as admin --thread t: '505'
  ask 'open the sales dashboard' --as admin: North (373)
  download 9bef9ba4386040f8 --as admin: .html
  ask 'run recipe region check for South' --as admin: '505'
  schedules run 1: '878'
  sql 'SELECT email FROM customers' --as north@example.com --json: 873d19e5db4ffb8a1644e1ac1c0f9d55
  documents list: Refunds
  eval evals/questions.yaml: 1 right, 0 wrong
  ingest: 2 table
