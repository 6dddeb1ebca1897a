token: stw_p_MMr-hk8cJYkxFl4qypqNdcpy5pNjs8QON1mOSodKI
pages:
  /chat/0123456789ab: '838'
  /policy/requests: A new colleague
waiting:
  north: '333'
commands:
  audit verify --checkpoint checkpoints.jsonl --receipt 22-1bb7814110c2718988c1: intact
  audit list --json --answer fc3e2289ff63427b: revenue by region
  policy history: Add the regions
  catalog history: shop.yaml
  requests list: DELETE FROM orders
  memory list: canceled
  ask revenue --as north@example.com: '333'
  ask 'only South' --as admin --thread t: '505'
  ask 'open the sales dashboard' --as admin: North (373)
  download e398cfe71ec24750 --as admin: .html
  schedules run 1: '878'
  sql 'SELECT email FROM customers' --as north@example.com --json: b678cd79e63d2b65b4e94389328db23c
  documents list: Refunds
  eval evals/questions.yaml: 1 right, 0 wrong
  ingest: orders
