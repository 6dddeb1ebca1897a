-- A star schema with yyyymmdd keys, and tables of an older system beside it.
CREATE MACRO k(day) AS strftime(day, '%Y%m%d')::INT;
CREATE TABLE dim_date AS SELECT k(d) AS date_key, d AS full_date, year(d) AS year, month(d) AS month
    FROM (SELECT DATE '2024-01-01' + range::INT AS d FROM range(182))
    UNION ALL SELECT -1, NULL, NULL, NULL;
CREATE TABLE dim_currency AS FROM (VALUES (1, 'USD'), (2, 'EUR'), (3, 'JPY')) t(currency_key, iso);
CREATE TABLE fact_fx AS FROM (VALUES (1, 20240101, 1.0), (2, 20240101, 1.1), (3, 20240101, 0.007),
    (1, 20240301, 1.0), (2, 20240301, 1.2), (3, 20240301, 0.008)) t(currency_key, date_key, to_usd);
CREATE TABLE dim_lodge AS FROM (VALUES (-1, 'Unknown'), (1, 'Pine'), (2, 'Fir'))
    t(lodge_key, lodge_name);
CREATE TABLE lodge_assignments AS FROM (VALUES (1, 'Eco', 20200101, 20240229),
    (1, 'Lux', 20240301, 99991231), (2, 'Eco', 20200101, 99991231))
    t(lodge_key, brand, start_date_key, end_date_key);
CREATE TABLE fact_sale AS FROM (VALUES (1, 1, 20240229, 2, 10.0), (2, 1, 20240301, 2, 20.0),
    (3, 2, 20240302, 3, 1000.0), (4, -1, 20240105, 1, 5.0))
    t(sale_key, lodge_key, date_key, currency_key, sale_amount);
CREATE TABLE fact_room_inventory AS SELECT l.range + 1 AS lodge_key,
    k(last_day(DATE '2024-01-01' + to_months(m.range::INT))) AS snapshot_date_key,
    10 + m.range AS beds FROM range(2) l, range(4) m;
CREATE TABLE dim_employee AS SELECT range + 1 AS employee_key, 20200101 + range AS hire_date_key,
    if(range < 3, 20240201 + range, -1) AS termination_date_key FROM range(10);
CREATE TABLE fact_massage AS SELECT range + 1 AS massage_key, 20240101 + range AS booked_date_key,
    20240201 + range AS service_date_key FROM range(9);
CREATE TABLE maps AS SELECT row_number() OVER () AS id, '978-' || m.range AS isbn,
    v.range = 1 AS is_latest FROM range(6) m, range(2) v;
CREATE TABLE cards AS SELECT c.range + 1 AS lodge_key, DATE '2024-06-01' + d.range::INT AS day,
    (c.range + d.range * 7) % 5 + 2 AS passes_remaining FROM range(2) c, range(9) d;
CREATE TABLE charges AS SELECT range + 1 AS id, ['usd', 'jpy'][range % 2 + 1] AS currency,
    1000 + range * 7 AS amount, range > 2 AS succeeded FROM range(30);
CREATE TABLE CUSMAS AS SELECT 41000 + range * 3 AS CMCUST, ['N', 'S'][range % 2 + 1] AS CMRGN,
    if(range < 4, 'Y', 'N') AS CMDELF FROM range(30);
CREATE TABLE ORDHDR AS SELECT 500000 + range AS OHORDN, 41000 + range % 30 * 3 AS OHCUST,
    41000 + range * 7 % 30 * 3 AS OHSHTO, 41000 + range % 50 AS OHZONE FROM range(90);
CREATE TABLE adjusters AS SELECT range + 1 AS id FROM range(9);
CREATE TABLE mbrMst AS SELECT 7000 + range AS mbrNo FROM range(40);
CREATE TABLE tktHdr AS SELECT 90000 + range AS tktNo, 7000 + range % 40 AS tktMbrNo,
    7000 + range * 3 % 40 AS tktLndNo, 7000 + range % 4 AS tktGateNo, range % 9 + 1 AS tktAdjNo,
    range % 6 + 1 AS tktBayNo, 7000 + range % 40 AS tktLegacyNo, 'Y' AS tktAccFlg FROM range(120);
