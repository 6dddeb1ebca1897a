-- A regional broadband provider: its star schema.
-- pick(salt, i, n) is a repeatable whole number from 0 to n - 1.
CREATE TEMP MACRO pick(s, i, n) AS
  (('0x' || substr(md5(s || ':' || i::VARCHAR), 1, 7))::INTEGER % n)::INTEGER;
CREATE TEMP MACRO tag(s, i) AS s || ' ' || lpad(i::VARCHAR, 3, '0');
CREATE TEMP MACRO past(d) AS CASE WHEN d <= DATE '2025-06-30' THEN d END;
CREATE TEMP TABLE months AS SELECT i::INTEGER AS m,
  make_date(2024 + i // 12, i % 12 + 1, 1) AS d FROM range(18) t(i);

CREATE TEMP MACRO dkey(d) AS (year(d) * 10000 + month(d) * 100 + day(d))::INTEGER;
CREATE TABLE dim_date AS SELECT dkey(d) AS date_key, d AS full_date,
  date_trunc('month', d)::DATE AS month_start, year(d) AS calendar_year,
  quarter(d) AS calendar_quarter, dayname(d) AS day_name, isodow(d) > 5 AS is_weekend
FROM (SELECT DATE '2023-01-01' + i::INTEGER AS d FROM range(1096) t(i));
CREATE TABLE dim_area AS SELECT i AS area_key, tag('Area', i) AS area_name,
  ['Coast', 'Valley', 'Uplands', 'Metro'][1 + i % 4] AS region FROM range(1, 13) t(i);
CREATE TABLE dim_plan AS SELECT i AS plan_key,
  ['Basic 40', 'Fibre 150', 'Fibre 500', 'Fibre 900', 'Rural 30'][i] AS plan_name,
  ['DSL', 'Fibre', 'Fibre', 'Fibre', 'Wireless'][i] AS technology,
  [2500, 3400, 4500, 6000, 3000][i] AS list_price_cents FROM range(1, 6) t(i);
CREATE TABLE dim_channel AS SELECT i AS channel_key,
  ['Web', 'Telesales', 'Door to door', 'Reseller'][i] AS channel_name FROM range(1, 5) t(i);
CREATE TABLE dim_employee AS SELECT i AS employee_key, tag('Employee', i) AS employee_name,
  ['Sales', 'Field', 'Support'][1 + (i - 1) // 8] AS team FROM range(1, 25) t(i);
CREATE TABLE dim_ticket_category AS SELECT i AS category_key,
  ['No service', 'Slow speed', 'Billing', 'Router', 'Moving home'][i] AS category_name
FROM range(1, 6) t(i);
CREATE TABLE dim_customer AS
WITH a AS (SELECT i, pick('cs', i, 5) = 0 AS biz, CASE WHEN pick('cm', i, 5) = 0
  THEN DATE '2024-03-01' + pick('cd', i, 450) END AS moved FROM range(1, 701) t(i))
SELECT i * 10 + v AS customer_key, 'C' || (10000 + i) AS customer_id,
  tag('Customer', i) AS customer_name,
  CASE WHEN biz <> (v = 1) THEN 'Business' ELSE 'Residential' END AS segment,
  1 + pick('ca', i, 12) AS area_key, i % 27 = 0 AS is_test,
  CASE WHEN v = 0 THEN DATE '2023-01-01' ELSE moved END AS valid_from,
  CASE WHEN v = 0 AND moved IS NOT NULL THEN moved - 1 ELSE DATE '9999-12-31' END AS valid_to,
  v = 1 OR moved IS NULL AS is_current FROM a, range(2) t(v) WHERE v = 0 OR moved IS NOT NULL;
CREATE TEMP TABLE lines AS
WITH a AS (SELECT i, 'C' || (10000 + i) AS cid, DATE '2023-01-01' + pick('od', i, 912) AS ordered,
  pick('ox', i, 11) = 0 AS off, 1 + pick('op', i, 5) AS plan_key FROM range(1, 701) t(i)),
b AS (SELECT *, CASE WHEN NOT off THEN past(ordered + 4 + pick('oi', i, 28)) END AS live FROM a)
SELECT *, CASE WHEN pick('oc', i, 5) < 2 THEN past(live + 60 + pick('oe', i, 500)) END AS gone
FROM b;
-- One row per line and month in which it was live at the month's end.
CREATE TEMP TABLE line_months AS SELECT l.*, d, i * 100 + m AS k, customer_key,
  list_price_cents - 200 * pick('ld', i, 4) AS cents
FROM lines l JOIN months ON live <= last_day(d) AND (gone IS NULL OR gone > last_day(d))
JOIN dim_plan p ON p.plan_key = l.plan_key
JOIN dim_customer ON customer_id = cid AND last_day(d) BETWEEN valid_from AND valid_to;
CREATE TABLE fct_order AS SELECT i AS order_id, customer_key, plan_key,
  1 + pick('oh', i, 4) AS channel_key, 1 + pick('os', i, 8) AS sold_by_employee_key,
  CASE WHEN live IS NOT NULL THEN 9 + pick('ot', i, 8) END AS installed_by_employee_key,
  dkey(ordered) AS order_date_key, dkey(live) AS install_date_key,
  CASE WHEN off THEN dkey(least(ordered + 6, DATE '2025-06-30')) END AS cancel_date_key,
  CASE WHEN off THEN 'cancelled' WHEN live IS NULL THEN 'pending' ELSE 'installed' END AS status
FROM lines JOIN dim_customer ON customer_id = cid AND ordered BETWEEN valid_from AND valid_to;
CREATE TABLE fct_subscription AS SELECT i + 9000 AS subscription_id, i AS order_id, customer_key,
  plan_key, dkey(live) AS start_date_key, dkey(gone) AS end_date_key,
  CASE WHEN gone IS NOT NULL
    THEN ['Price', 'Moved away', 'Service', 'Non-payment'][1 + pick('sr', i, 4)] END AS end_reason
FROM lines JOIN dim_customer ON customer_id = cid AND live BETWEEN valid_from AND valid_to;
CREATE TABLE fct_subscription_snapshot AS SELECT dkey(last_day(d)) AS snapshot_date_key,
  i + 9000 AS subscription_id, customer_key, plan_key, cents AS mrr_cents FROM line_months;
CREATE TABLE fct_invoice AS SELECT k AS invoice_id, customer_key, plan_key,
  dkey(last_day(d)) AS invoice_date_key, cents + 500 * (pick('ie', k, 10) // 8) AS net_cents,
  (cents + 500 * (pick('ie', k, 10) // 8)) // 5 AS tax_cents,
  CASE WHEN pick('iv', k, 30) = 0 THEN 'void' ELSE 'issued' END AS status FROM line_months;
CREATE TABLE fct_payment AS SELECT k + 100000 AS payment_id, k AS invoice_id, l.customer_key,
  dkey(last_day(d) + 1 + pick('pd', k, 25)) AS payment_date_key,
  net_cents + tax_cents AS amount_cents,
  ['Direct debit', 'Direct debit', 'Card', 'Transfer'][1 + pick('pm', i, 4)] AS payment_method,
  CASE WHEN pick('pf', k, 18) = 0 THEN 'failed' ELSE 'settled' END AS status
FROM line_months l JOIN fct_invoice ON invoice_id = k
WHERE status = 'issued' AND d < DATE '2025-06-01';
CREATE TABLE fct_usage_monthly AS SELECT dkey(d) AS month_date_key, customer_key, plan_key,
  60 + pick('ud', k, 500) AS download_gb, 5 + pick('uu', k, 70) AS upload_gb FROM line_months;
CREATE TABLE fct_ticket AS
WITH a AS (SELECT *, greatest(live, d + pick('td', k, 28)) AS opened FROM line_months
  WHERE pick('tt', k, 4) = 0),
b AS (SELECT *, CASE WHEN pick('to', k, 30) > 0 THEN past(opened + pick('tr', k, 12)) END AS e
  FROM a)
SELECT k AS ticket_id, c.customer_key, 1 + pick('tc', k, 5) AS category_key,
  17 + pick('ta', k, 8) AS assigned_employee_key, dkey(opened) AS opened_date_key,
  dkey(e) AS resolved_date_key,
  CASE WHEN e IS NOT NULL AND pick('ts', k, 3) > 0 THEN 1 + pick('tq', k, 5) END AS csat_score,
  pick('tx', k, 14) = 0 AS is_deleted
FROM b JOIN dim_customer c ON customer_id = cid AND opened BETWEEN valid_from AND valid_to;
CREATE TABLE fct_outage AS SELECT i AS outage_id, 1 + pick('xa', i, 12) AS area_key,
  dkey(DATE '2024-01-01' + pick('xd', i, 547)) AS outage_date_key,
  10 + pick('xm', i, 400) AS duration_minutes, pick('xp', i, 4) = 0 AS is_planned
FROM range(1, 261) t(i);
