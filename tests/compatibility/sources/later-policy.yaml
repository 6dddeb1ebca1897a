roles:
  owner:
    grants: [{tables: ["*"], pii: clear}]
    download: true
  regional:
    grants:
      - {tables: [customers], rows: "region IN :regions", columns: {email: hash}}
      - tables: [orders]
        rows: customer_id IN (SELECT id FROM customers WHERE region IN :regions)
users:
  admin: {roles: [owner], duties: [admin, reviewer, steward]}
  north@example.com: {roles: [regional], attributes: {regions: [North]}}
