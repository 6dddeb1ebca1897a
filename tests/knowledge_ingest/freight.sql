-- A carrier's warehouse, with the traps that real ones have.
CREATE TABLE tbl_cst AS SELECT range + 1 AS cstCustNo,
    CASE WHEN range = 7 THEN 'Test Shipper' ELSE 'Firm ' || range END AS cstNm,
    ['North', 'South'][range % 2 + 1] AS cstRgn,
    CASE WHEN range % 10 = 0 THEN 'Y' WHEN range > 1 THEN 'N' END AS cstDelFlg,
    CASE WHEN range IN (1, 2) THEN 'Demo' WHEN range = 3 THEN 'Retail' ELSE 'Trade' END AS cstTyp
    FROM range(40);
CREATE TABLE depots AS SELECT range + 1 AS depot_id, 'Depot ' || range AS name,
    range = 4 AS _fivetran_deleted, range = 3 AS is_archived FROM range(5);
CREATE TABLE dim_driver AS SELECT range + 1 AS driver_sk, range // 2 + 1 AS driver_id,
    ['Junior', 'Senior'][range % 2 + 1] AS grade, DATE '2020-01-01' AS hire_date,
    [DATE '2023-01-01', DATE '2024-02-01'][range % 2 + 1] AS valid_from,
    [DATE '2024-01-31', DATE '9999-12-31'][range % 2 + 1] AS valid_to FROM range(12);
CREATE TABLE fct_shipments AS SELECT range AS shipment_id, range % 6 + 1 AS driver_id,
    range % 5 + 1 AS origin_depot_id, range % 3 + 1 AS dest_depot_id,
    TIMESTAMP '2024-06-01' AS etl_inserted_at, DATE '2024-01-01' + range::INT AS booked_on,
    ['Delivered', 'Delivered', 'In transit', 'Cancelled', 'Returned'][range % 5 + 1] AS status,
    CASE WHEN range % 5 IN (0, 1, 4) THEN booked_on + 3 END AS dlv_dt,
    CASE WHEN range % 5 = 3 THEN booked_on + 1 END AS cancelled_on,
    1000 + range AS freight_minor, ['EUR', 'JPY'][range % 2 + 1] AS cur_cd,
    range % 20 = 0 AS is_test, CASE WHEN range = 9 THEN booked_on END AS deleted_at
    FROM range(60);
CREATE TABLE shipment_lines AS SELECT range AS line_id, range // 2 AS shipment_id,
    2.5 AS chg_amt, 3 AS qty FROM range(120);
CREATE TABLE fx AS SELECT DATE '2024-01-01' + range::INT AS day, code, rate
    FROM range(3), (VALUES ('EUR', 0.86), ('JPY', 157.0), ('USD', 1.09)) AS t (x, rate),
    (SELECT replace(x, 'EUR', 'GBP')) AS c (code);
CREATE TABLE leases AS SELECT range AS lease_id, range % 5 + 1 AS depot_id,
    DATE '2023-01-01' + 10 * range::INT AS start_date,
    CASE WHEN range % 3 > 0 THEN start_date + 200 END AS end_date, 12.5 AS budget_k,
    125 AS uplift_bps, ['A', 'A', 'D'][range % 3 + 1] AS record_status FROM range(30);
CREATE TABLE d_date AS SELECT strftime(day, '%Y%m%d')::INT AS date_key, day AS full_date,
    year(day) AS year, dayofyear(day) AS day_of_year, week(day) AS week_number
    FROM (SELECT DATE '2024-01-01' + range::INT AS day FROM range(90));
CREATE TABLE invoice_statuses AS FROM (VALUES (1, 'Open'), (2, 'Paid'), (3, 'Void')) AS t (id, name);
CREATE TABLE f_invoices AS SELECT range AS invoice_id, range % 3 + 1 AS invoice_status_id,
    20240101 + range % 2 * 100 AS date_key, TIMESTAMP '2024-06-01' AS load_ts,
    1999 + 100 * range AS amount FROM range(30);
CREATE TABLE fuel_stock_daily AS SELECT DATE '2024-01-01' + (range // 5)::INT AS stock_date,
    range % 5 + 1 AS depot_id, 100 + range AS on_hand, 7 AS reserved, 9 AS drums,
    4 AS litres_sold FROM range(20);
CREATE TABLE trailers AS SELECT range // 2 AS trailer_id, 'Box' AS body,
    DATE '2024-01-01' + range::INT AS loaded_at FROM range(9);
CREATE TABLE claims AS SELECT range AS claim_id, DATE '2024-03-01' + range::INT AS created_at,
    DATE '2024-01-01' + range::INT AS incident_date, ['O', 'C', 'W'][range % 3 + 1] AS stat_cd,
    50.0 AS amount FROM range(9);
COMMENT ON COLUMN claims.stat_cd IS 'O = open, C = closed, W = cancelled';
COMMENT ON COLUMN claims.amount IS 'Claimed, stored in US cents';
CREATE TABLE weeks_calendar AS SELECT range + 1 AS calendar_key,
    DATE '2024-01-01' + range::INT AS day, week(day) AS week FROM range(60);
CREATE TABLE tolls AS SELECT range AS toll_id, 2 * range + 1 AS calendar_key, 3.5 AS fee,
    TIMESTAMP '2024-06-01' AS created_at,
    ['Paid', 'Paid', 'Voided by Okafor'][range % 3 + 1] AS status FROM range(30);
CREATE TABLE meters AS SELECT range AS meter_id, range > 2 AS active, range = 5 AS f17,
    CASE WHEN range = 6 THEN 'TEST' ELSE 'Smart' END AS meter_type, range = 7 AS is_demo_site,
    ['Fitted', 'CXL'][range % 2 + 1] AS job_sts, 2500 AS dues_minor, 150 AS fee_cents_usd
    FROM range(20);
COMMENT ON COLUMN meters.active IS 'False once the row is deleted in the source';
COMMENT ON COLUMN meters.f17 IS 'Marks test records';
CREATE TABLE memberships AS SELECT range AS membership_id, DATE '2024-01-01' AS started_on,
    ['active', 'cancelled'][range % 2 + 1] AS status, ['USD', 'JPY'][range % 2 + 1] AS currency,
    CASE WHEN range % 2 = 1 THEN DATE '2024-03-01' END AS cancelled_on,
    [1000, 1500][range % 2 + 1] AS fee_cents, [1000, 150000][range % 2 + 1] AS deposit_cents
    FROM range(10);
CREATE TABLE permits AS SELECT range AS permit_id, 20240101 AS start_date_key,
    CASE WHEN range > 2 THEN 20240301 END AS end_date_key FROM range(6);
-- These only look like traps.
CREATE TABLE inspections AS SELECT range AS inspection_id, range % 2 = 0 AS test_passed,
    range % 2 AS test_score, ['Passed', 'Failed'][range % 2 + 1] AS status,
    ['Test', 'Visual'][range % 2 + 1] AS type, range % 3 = 0 AS is_internal, false AS is_deleted,
    TIMESTAMP '2024-01-01 08:00' AS started_at, TIMESTAMP '2024-01-01 09:00' AS ended_at,
    DATE '2024-01-02' AS del_dt, 5 AS top_k FROM range(10);
