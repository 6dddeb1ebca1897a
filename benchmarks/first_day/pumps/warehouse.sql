-- A maker of industrial pumps: an extract of its legacy ERP.
-- pick(salt, i, n) is a repeatable whole number from 0 to n - 1.
CREATE TEMP MACRO pick(s, i, n) AS
  (('0x' || substr(md5(s || ':' || i::VARCHAR), 1, 7))::INTEGER % n)::INTEGER;
CREATE TEMP MACRO tag(s, i) AS s || ' ' || lpad(i::VARCHAR, 3, '0');
CREATE TEMP MACRO past(d) AS CASE WHEN d <= DATE '2025-06-30' THEN d END;
CREATE TEMP TABLE months AS SELECT i::INTEGER AS m,
  make_date(2024 + i // 12, i % 12 + 1, 1) AS d FROM range(18) t(i);

CREATE TABLE RGNMST AS SELECT i AS rgnRgnCd,
  ['Americas', 'Europe', 'Britain', 'Middle East'][i] AS rgnDesc FROM range(1, 5) t(i);
CREATE TABLE EMPMST AS SELECT i AS empEmpNo, tag('Employee', i) AS empName,
  CASE WHEN i <= 12 THEN 'SALES' ELSE 'PURCH' END AS empDept FROM range(1, 17) t(i);
CREATE TABLE CSTMST AS SELECT 1000 + i AS cstCustNo, tag('Customer', i) AS cstName,
  1 + pick('cr', i, 4) AS cstRgnCd,
  ['Water', 'Mining', 'Chemical', 'Oil and Gas', 'Food'][1 + pick('ci', i, 5)] AS cstIndustry,
  1 + pick('cm', i, 12) AS cstAcctMgr, CASE WHEN i % 23 = 0 THEN 'Y' ELSE 'N' END AS cstTestFlg
FROM range(1, 91) t(i);
CREATE TABLE PLTMST AS SELECT 'P' || i AS pltPlantCd,
  ['North Works', 'South Works', 'East Works'][i] AS pltName FROM range(1, 4) t(i);
CREATE TABLE ITMMST AS SELECT 5000 + i AS itmItemNo, tag('Model', i) AS itmDesc,
  ['Centrifugal', 'Submersible', 'Diaphragm', 'Gear', 'Spares'][1 + i % 5] AS itmFamily,
  CASE WHEN i % 5 = 4 THEN 60 + pick('ip', i, 300) ELSE 1500 + pick('ip', i, 7000) END AS itmListPrc
FROM range(1, 41) t(i);
CREATE TABLE ITMCST AS SELECT itmItemNo AS icsItemNo,
  [DATE '2024-01-01', DATE '2024-10-01', DATE '2025-04-01'][v] AS icsEffDt,
  [DATE '2024-09-30', DATE '2025-03-31', DATE '9999-12-31'][v] AS icsExpDt,
  (itmListPrc * (45 + 4 * v + pick('ic', itmItemNo, 12)) * 0.01)::DECIMAL(12, 2) AS icsStdCost
FROM ITMMST, range(1, 4) t(v);
CREATE TABLE CURRAT AS SELECT c AS curCurCd, d AS curPerDt,
  (CASE c WHEN 'USD' THEN 1 WHEN 'EUR' THEN 1.05 + pick(c, m, 80) * 0.001
    ELSE 1.23 + pick(c, m, 90) * 0.001 END)::DECIMAL(8, 4) AS curUsdRate
FROM months, (VALUES ('USD'), ('EUR'), ('GBP')) t(c);
CREATE TABLE ORDHDR AS
WITH a AS (SELECT i, DATE '2024-01-01' + pick('od', i, 547) AS d, 1001 + pick('oc', i, 90) AS c,
  pick('ox', i, 12) = 0 AS off FROM range(1, 1501) t(i)),
b AS (SELECT *, CASE WHEN NOT off THEN past(d + 10 + pick('os', i, 45)) END AS s FROM a)
SELECT 70000 + i AS ordOrdNo, c AS ordCustNo,
  CASE WHEN pick('ot', i, 4) = 0 THEN 1001 + pick('ou', i, 22) ELSE c END AS ordShipTo,
  1 + pick('or', i, 12) AS ordSlsRep, 'P' || (1 + pick('op', i, 3)) AS ordPlantCd,
  ['USD', 'EUR', 'GBP', 'USD'][1 + pick('cr', c - 1000, 4)] AS ordCurCd,
  CASE WHEN off THEN 'X' WHEN s IS NULL THEN 'O' ELSE 'S' END AS ordStat,
  d AS ordEntDt, d + 35 + pick('oq', i, 20) AS ordPromDt, s AS ordShipDt,
  CASE WHEN off THEN least(d + pick('oy', i, 30), DATE '2025-06-30') END AS ordCanDt FROM b;
CREATE TABLE ORDLIN AS
WITH a AS (SELECT ordOrdNo AS o, n, ordOrdNo * 10 + n AS k FROM ORDHDR, range(1, 5) t(n)
  WHERE n <= 1 + pick('ln', ordOrdNo, 4))
SELECT o AS olnOrdNo, n AS olnLineNo, itmItemNo AS olnItemNo, 1 + pick('lq', k, 8) AS olnQty,
  (itmListPrc * (82 + pick('lp', k, 19)) * 0.01)::DECIMAL(12, 2) AS olnUnitPrc,
  CASE WHEN n > 1 AND pick('ld', k, 14) = 0 THEN 'Y' ELSE 'N' END AS olnDelFlg
FROM a JOIN ITMMST ON itmItemNo = 5001 + pick('li', k, 40);
CREATE TABLE INVHDR AS SELECT ordOrdNo + 200000 AS invInvNo, ordOrdNo AS invOrdNo,
  ordCustNo AS invCustNo, ordCurCd AS invCurCd, ordShipDt AS invInvDt, ordShipDt + 30 AS invDueDt,
  CASE WHEN pick('iv', ordOrdNo, 22) > 0
    THEN past(ordShipDt + 10 + pick('id', ordOrdNo, 60)) END AS invPaidDt,
  net AS invNetAmt, (net * 0.08)::DECIMAL(14, 2) AS invTaxAmt,
  CASE WHEN pick('iv', ordOrdNo, 22) = 0 THEN 'Y' ELSE 'N' END AS invVoidFlg
FROM ORDHDR JOIN (SELECT olnOrdNo, sum(olnQty * olnUnitPrc)::DECIMAL(14, 2) AS net FROM ORDLIN
  WHERE olnDelFlg = 'N' GROUP BY 1) l ON olnOrdNo = ordOrdNo WHERE ordStat = 'S';
CREATE TABLE STKBAL AS SELECT last_day(d) AS stkBalDt, pltPlantCd AS stkPlantCd,
  itmItemNo AS stkItemNo, pick(pltPlantCd, itmItemNo * 100 + m, 45) AS stkQtyOH
FROM months, PLTMST, ITMMST;
CREATE TABLE WRKORD AS
WITH a AS (SELECT i, DATE '2024-01-01' + pick('wd', i, 547) AS d, pick('wx', i, 14) = 0 AS off
  FROM range(1, 901) t(i)),
b AS (SELECT *, CASE WHEN NOT off THEN past(d + 4 + pick('wc', i, 25)) END AS e FROM a)
SELECT 30000 + i AS wkoWoNo, 5001 + pick('wi', i, 40) AS wkoItemNo,
  'P' || (1 + pick('wp', i, 3)) AS wkoPlantCd, d AS wkoRelDt, e AS wkoCmpDt,
  CASE WHEN off THEN 'X' WHEN e IS NULL THEN 'R' ELSE 'C' END AS wkoStat,
  CASE WHEN e IS NULL THEN 0 ELSE 6 + pick('wg', i, 25) END AS wkoGoodQty,
  CASE WHEN e IS NULL THEN 0 ELSE pick('ws', i, 3) END AS wkoScrapQty FROM b;
CREATE TABLE VNDMST AS SELECT 800 + i AS vndVendNo, tag('Vendor', i) AS vndName,
  ['Castings', 'Motors', 'Seals', 'Bearings'][1 + i % 4] AS vndCommodity FROM range(1, 25) t(i);
CREATE TABLE PURORD AS SELECT 40000 + i AS purPoNo, 801 + pick('pv', i, 24) AS purVendNo,
  13 + pick('pb', i, 4) AS purBuyer, 'P' || (1 + pick('pp', i, 3)) AS purPlantCd,
  DATE '2024-01-01' + pick('pd', i, 547) AS purPoDt,
  ((50000 + pick('pa', i, 4000000)) * 0.01)::DECIMAL(12, 2) AS purUsdAmt,
  CASE WHEN pick('px', i, 11) = 0 THEN 'X' ELSE 'A' END AS purStat FROM range(1, 801) t(i);
CREATE TABLE WARCLM AS SELECT * FROM (SELECT olnOrdNo * 10 + olnLineNo AS wclClaimNo,
  ordCustNo AS wclCustNo, olnItemNo AS wclItemNo,
  past(ordShipDt + 10 + pick('kd', olnOrdNo, 120)) AS wclClaimDt,
  ['Seal leak', 'Bearing', 'Motor', 'Corrosion'][1 + pick('kr', olnOrdNo, 4)] AS wclCause,
  ['A', 'A', 'A', 'R', 'P'][1 + pick('ks', olnOrdNo, 5)] AS wclStat,
  (100 + pick('ka', olnOrdNo, 2500))::DECIMAL(12, 2) AS wclUsdAmt
FROM ORDLIN JOIN ORDHDR ON ordOrdNo = olnOrdNo WHERE olnLineNo = 1 AND pick('kk', olnOrdNo, 4) = 0)
WHERE wclClaimDt IS NOT NULL;
