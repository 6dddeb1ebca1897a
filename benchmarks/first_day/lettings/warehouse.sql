-- A residential lettings agency: a copy of its app database.
-- pick(salt, i, n) is a repeatable whole number from 0 to n - 1.
CREATE TEMP MACRO pick(s, i, n) AS
  (('0x' || substr(md5(s || ':' || i::VARCHAR), 1, 7))::INTEGER % n)::INTEGER;
CREATE TEMP MACRO tag(s, i) AS s || ' ' || lpad(i::VARCHAR, 3, '0');
CREATE TEMP MACRO past(d) AS CASE WHEN d <= DATE '2025-06-30' THEN d END;
CREATE TEMP TABLE months AS SELECT i::INTEGER AS m,
  make_date(2024 + i // 12, i % 12 + 1, 1) AS d FROM range(18) t(i);

CREATE TABLE branches AS SELECT i AS id,
  ['Central', 'Riverside', 'Northern', 'University', 'Harbour'][i] AS name FROM range(1, 6) t(i);
CREATE TABLE agents AS SELECT i AS id, tag('Agent', i) AS name, 1 + i % 5 AS branch_id,
  DATE '2020-01-01' + pick('ah', i, 1000) AS hired_on FROM range(1, 21) t(i);
CREATE TABLE landlords AS SELECT i AS id, tag('Landlord', i) AS name,
  ['individual', 'individual', 'company'][1 + pick('lt', i, 3)] AS landlord_type,
  pick('lo', i, 7) = 0 AS is_overseas FROM range(1, 121) t(i);
CREATE TABLE properties AS SELECT i AS id, tag('Property', i) AS name,
  1 + pick('pl', i, 120) AS landlord_id, 1 + pick('pb', i, 5) AS branch_id,
  1 + pick('pm', i, 8) AS manager_id,
  ['flat', 'flat', 'terraced', 'detached', 'bungalow'][1 + pick('pt', i, 5)] AS property_type,
  1 + pick('pr', i, 4) AS bedrooms,
  ['fully_managed', 'fully_managed', 'rent_collect'][1 + pick('ps', i, 3)] AS service_level,
  CASE WHEN i > 360 THEN TIMESTAMP '2025-02-10 09:30:00' END AS deleted_at
FROM range(1, 381) t(i);
CREATE TABLE tenants AS SELECT i AS id, tag('Tenant', i) AS name,
  ['employed', 'employed', 'student', 'retired'][1 + pick('te', i, 4)] AS employment_status
FROM range(1, 721) t(i);
CREATE TABLE tenancies AS
WITH a AS (SELECT i, 1 + (i - 1) % 360 AS p FROM range(1, 721) t(i)),
b AS (SELECT *, DATE '2023-03-01' + pick('ts', p, 600) AS s, 180 + pick('tl', p, 500) AS n FROM a),
c AS (SELECT i, p, CASE WHEN i > 360 THEN s + n + 5 + pick('tg', p, 90) ELSE s END AS s,
  CASE WHEN i <= 360 THEN past(s + n) END AS e, pick('tc', i, 14) = 0 AS off FROM b)
SELECT i AS id, p AS property_id, i AS tenant_id, 1 + pick('tn', i, 20) AS negotiator_id,
  s - 7 - pick('td', i, 25) AS signed_on, s AS start_date,
  CASE WHEN NOT off THEN e END AS end_date,
  CASE WHEN off THEN 'cancelled' WHEN s > DATE '2025-06-30' THEN 'upcoming'
    WHEN e IS NULL THEN 'active' ELSE 'ended' END AS status,
  (500 + 230 * (1 + pick('pr', p, 4)) + pick('td2', i, 200)) * 100 AS deposit_pence
FROM c WHERE s - 7 - pick('td', i, 25) <= DATE '2025-06-30';
CREATE TABLE rent_terms AS
WITH a AS (SELECT *, past(start_date + 365) AS review FROM tenancies),
b AS (SELECT *, CASE WHEN end_date IS NULL OR review < end_date THEN review END AS rise FROM a)
SELECT id * 2 AS id, id AS tenancy_id, deposit_pence - 9000 AS monthly_rent_pence,
  start_date AS valid_from, coalesce(rise - 1, end_date) AS valid_to FROM b
UNION ALL SELECT id * 2 + 1, id, deposit_pence - 1500, rise, end_date FROM b WHERE rise IS NOT NULL;
CREATE TABLE rent_charges AS SELECT t.id * 100 + m AS id, t.id AS tenancy_id, d AS due_date,
  monthly_rent_pence AS amount_pence,
  CASE WHEN pick('cv', t.id * 100 + m, 30) = 0 THEN (d + 2)::TIMESTAMP END AS voided_at
FROM tenancies t JOIN rent_terms r ON r.tenancy_id = t.id
JOIN months ON d BETWEEN valid_from AND coalesce(valid_to, DATE '9999-12-31')
WHERE status <> 'cancelled';
CREATE TABLE payments AS SELECT * FROM (SELECT id + 500000 AS id, id AS rent_charge_id,
  past(due_date + CASE WHEN pick('pd', id, 6) = 0 THEN pick('pe', id, 50) ELSE 0 END) AS paid_on,
  amount_pence, ['standing_order', 'direct_debit', 'card'][1 + pick('pw', tenancy_id, 3)] AS method,
  CASE pick('pf', id, 60) WHEN 0 THEN 'failed' WHEN 1 THEN 'reversed' ELSE 'cleared' END AS status
FROM rent_charges WHERE voided_at IS NULL) WHERE paid_on IS NOT NULL;
CREATE TABLE arrears_snapshots AS SELECT last_day(d) AS snapshot_date, c.tenancy_id,
  sum(c.amount_pence)::BIGINT AS balance_pence
FROM months JOIN rent_charges c ON c.due_date <= d AND c.voided_at IS NULL
LEFT JOIN payments p ON p.rent_charge_id = c.id AND p.status = 'cleared'
WHERE p.paid_on IS NULL OR p.paid_on > last_day(d) GROUP BY 1, 2;
CREATE TABLE fees AS SELECT i AS id, 1 + pick('fp', i, 360) AS property_id,
  ['management', 'management', 'letting', 'renewal', 'inventory'][1 + pick('ft', i, 5)] AS fee_type,
  DATE '2024-01-01' + pick('fd', i, 547) AS charged_on, 6000 + 5 * pick('fa', i, 6000) AS net_pence,
  1200 + pick('fa', i, 6000) AS vat_pence, pick('fw', i, 15) = 0 AS is_waived
FROM range(1, 2401) t(i);
CREATE TABLE applicants AS SELECT i AS id, tag('Applicant', i) AS name,
  ['portal', 'portal', 'website', 'walk_in', 'referral'][1 + pick('as', i, 5)] AS source,
  DATE '2024-01-01' + pick('ad', i, 547) AS registered_on, pick('at', i, 16) = 0 AS is_test
FROM range(1, 951) t(i);
CREATE TABLE viewings AS SELECT * FROM (SELECT i AS id, a.id AS applicant_id,
  1 + pick('vp', i, 360) AS property_id, 1 + pick('vg', i, 20) AS agent_id,
  past(registered_on + pick('vd', i, 14)) AS viewing_date,
  ['attended', 'attended', 'attended', 'no_show', 'cancelled'][1 + pick('vs', i, 5)] AS status
FROM range(1, 2301) t(i) JOIN applicants a ON a.id = 1 + pick('va', i, 950))
WHERE viewing_date IS NOT NULL;
CREATE TABLE contractors AS SELECT i AS id, tag('Contractor', i) AS name,
  ['plumbing', 'electrical', 'heating', 'roofing', 'general'][1 + i % 5] AS trade
FROM range(1, 21) t(i);
CREATE TABLE maintenance_jobs AS
WITH a AS (SELECT i, DATE '2024-01-01' + pick('jd', i, 547) AS d, pick('js', i, 25) AS s
  FROM range(1, 1101) t(i)),
b AS (SELECT *, CASE WHEN s > 2 THEN past(d + pick('jc', i, 28)) END AS done FROM a)
SELECT i AS id, 1 + pick('jp', i, 360) AS property_id, 1 + pick('jk', i, 20) AS contractor_id,
  ['routine', 'routine', 'urgent', 'emergency'][1 + pick('ju', i, 4)] AS priority,
  CASE WHEN s < 2 THEN 'cancelled' WHEN done IS NULL THEN 'open' ELSE 'completed' END AS status,
  d AS reported_on, done AS completed_on, 5000 + pick('jm', i, 60000) AS cost_pence,
  CASE WHEN pick('jx', i, 18) = 0 THEN d::TIMESTAMP END AS deleted_at FROM b;
