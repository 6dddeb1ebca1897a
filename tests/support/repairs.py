"""A repair firm whose findings are written out, with figures small enough to add up by eye."""

from tests.support.metrics import business

SQL = """
CREATE TABLE clients AS SELECT * FROM (VALUES
  (1, 'Alder', 'North', false, NULL), (2, 'Birch', 'South', false, NULL),
  (3, 'Cedar', 'North', true, NULL), (4, 'Dogwood', 'South', false, DATE '2025-02-01'),
  (5, 'Elm', 'West', false, NULL), (6, 'Fir', 'North', true, NULL)
) t(client_id, name, area, is_test, deleted_at);
CREATE TABLE jobs AS SELECT * FROM (VALUES
  (1, 1, 'done', 100, DATE '2025-01-10'), (2, 1, 'void', 2000, DATE '2025-01-11'),
  (3, 2, 'done', 30, DATE '2025-02-10'), (4, 3, 'done', 50000, DATE '2025-02-11'),
  (5, 4, 'open', 7, DATE '2025-03-10'), (6, NULL, 'open', 400, DATE '2025-04-10'),
  (7, 2, 'scrapped', 600000, DATE '2025-01-12')
) t(job_id, client_id, status, price, booked_on);
CREATE TABLE job_lines AS SELECT * FROM (VALUES
  (1, 1, 'bolt', 1), (2, 2, 'bolt', 20), (3, 3, 'nut', 300), (4, 4, 'nut', 4000)
) t(line_id, job_id, part, quantity);
CREATE TABLE visits AS SELECT * FROM (VALUES
  (1, false, DATE '2025-01-05'), (2, true, DATE '2025-01-06'), (3, false, DATE '2025-02-05')
) t(visit_id, is_internal, visited_on);
CREATE TABLE vans AS SELECT * FROM (VALUES (1, 'ok', 5), (2, 'sold', 60), (3, 'ok', 700))
  t(van_id, state, mileage);
CREATE TABLE tools AS SELECT * FROM (VALUES (1, 'kept', false), (2, 'lost', true))
  t(tool_id, fate, is_spare);
CREATE TABLE suppliers AS SELECT * FROM (VALUES
  (1, 'A', 'Acme', 'small', DATE '2024-01-01', DATE '2025-01-01'),
  (2, 'A', 'Acme', 'large', DATE '2025-01-01', NULL),
  (3, 'B', 'Bolts', 'small', DATE '2024-01-01', NULL)
) t(supplier_sk, code, name, size, valid_from, valid_to);
CREATE TABLE purchases AS SELECT * FROM (VALUES
  (1, 1, 1000, DATE '2024-12-30', DATE '2025-01-03'),
  (2, 2, 250, DATE '2025-01-05', DATE '2025-01-08'),
  (3, 3, 1100, DATE '2025-01-30', DATE '2025-02-02')
) t(purchase_id, supplier_sk, cost, ordered_on, posted_on);
CREATE TABLE depots AS SELECT * FROM (VALUES
  ('X', 10, DATE '2025-01-01'), ('X', 12, DATE '2025-02-01'), ('Y', 300, DATE '2025-01-01')
) t(depot_code, capacity, loaded_on);
CREATE TABLE fees AS SELECT * FROM (VALUES (250, 'USD'), (900, 'JPY')) t(paid, currency);
CREATE TABLE tanks AS SELECT * FROM (VALUES
  ('T', 10, DATE '2025-01-01'), ('T', 12, DATE '2025-02-01')
) t(tank, litres, read_on);
CREATE TABLE staff AS SELECT * FROM (VALUES
  (1, 10, DATE '2024-01-01', NULL), (2, 200, DATE '2024-01-01', DATE '2025-03-15'),
  (3, 30, DATE '2025-04-01', NULL), (4, 20, DATE '2024-06-01', NULL),
  (5, 900, DATE '2023-06-01', DATE '2023-09-01')
) t(staff_id, wage, first_day, left_on);
CREATE TABLE contracts AS SELECT * FROM (VALUES
  (1, 'active', DATE '2025-01-01', NULL), (2, 'lapsed', DATE '2025-01-01', DATE '2025-04-10'),
  (3, 'active', DATE '2025-04-01', NULL), (4, 'lapsed', DATE '2024-01-01', DATE '2025-04-20'),
  (5, 'active', DATE '2025-02-01', NULL)
) t(contract_id, status, eff_on, off_on);
"""

CATALOG = """
tables:
  clients:
    key: client_id
    label: name
    findings:
      - {kind: test_rows, columns: is_test, keep: NOT is_test, supported: true}
      - {kind: deleted_rows, columns: deleted_at, keep: deleted_at IS NULL, supported: true}
  jobs:
    key: job_id
    time: booked_on
    findings:
      - kind: void_rows
        columns: status
        values: [void, scrapped]
        keep: status NOT IN ('void', 'scrapped')
        supported: true
  job_lines: {key: line_id}
  visits:
    key: visit_id
    time: visited_on
    findings: [{kind: test_rows, columns: is_internal, keep: NOT is_internal}]
  vans: {key: van_id, default_filter: "state <> 'sold'"}
  tools: {key: tool_id, mandatory_filter: "fate <> 'lost' AND NOT is_spare"}
  suppliers:
    key: supplier_sk
    label: name
    time: valid_from
    findings:
      - {kind: versions, columns: [code, valid_from, valid_to], keep: valid_to IS NULL,
         supported: true}
  purchases:
    key: purchase_id
    findings: [{kind: scale, columns: cost, values: cents}]
  depots:
    findings: [{kind: versions, columns: [depot_code, loaded_on], supported: true}]
  tanks:
    time: read_on
    findings: [{kind: snapshot, columns: [read_on, litres]}]
  staff:
    key: staff_id
    time: first_day
    findings: [{kind: span, columns: [first_day, left_on], supported: true}]
  contracts:
    key: contract_id
    time: eff_on
    findings:
      - {kind: void_rows, columns: status, values: lapsed, keep: "status <> 'lapsed'"}
      - {kind: span, columns: [eff_on, off_on], supported: true}
      - {kind: dated_by, columns: [off_on, status], values: lapsed, supported: true}
joins:
  - {many: jobs.client_id, one: clients.client_id}
  - {many: job_lines.job_id, one: jobs.job_id}
  - {many: purchases.supplier_sk, one: suppliers.supplier_sk}
metrics:
  bookings: {table: jobs, sql: sum(price), time: booked_on}
"""

# A person's `time` or `unit` would settle these.
GENERATED = """
tables:
  purchases:
    time: ordered_on
    findings: [{kind: dated_by, columns: [ordered_on, posted_on]}]
  fees:
    columns: {paid: {unit: cents, currency: currency}}
    findings: [{kind: scale, columns: paid, values: cents, supported: true}]
"""

POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  blind: {grants: [{tables: [clients], columns: {is_test: hidden}}, {tables: [jobs]}]}
  totals: {metrics_only: true, min_group_size: 2, grants: [{tables: [clients, jobs]}]}
  recent: {grants: [{tables: [clients]}, {tables: [jobs], rows: "job_id < 7"}]}
users:
  admin: {roles: [owner]}
  sam: {roles: [owner], duties: [steward]}
  bo: {roles: [blind]}
  tia: {roles: [totals]}
  rae: {roles: [recent]}
"""


VALUES = {
    ("clients", "area"): "North South West",
    ("clients", "name"): "Alder Birch Cedar Dogwood Elm Fir",
    ("jobs", "status"): "done void open scrapped",
    ("fees", "currency"): "USD JPY",
    ("vans", "state"): "ok sold",
    ("tools", "fate"): "kept lost",
    ("contracts", "status"): "active lapsed",
}


def repair_firm(folder):
    firm = business(folder, SQL, CATALOG, "2025-06-15", POLICY)
    (folder / "catalog" / "generated.yaml").write_text(GENERATED)
    firm.project.import_catalog_files()
    for (table, column), values in VALUES.items():
        firm.project.catalogs.values.replace(table, column, values.split())
    return firm
