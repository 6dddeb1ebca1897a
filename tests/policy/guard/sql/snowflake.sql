-- One statement a line. They are checked and rewritten, but no engine runs them.
SELECT DATEADD(day, -7, placed), DATEDIFF('month', placed, CURRENT_DATE()), DATE_TRUNC(MONTH, placed), LAST_DAY(placed, month), DATE_PART(epoch_second, placed), EXTRACT(dow FROM placed) FROM orders
SELECT body:a.b::string AS x, body['k']::number(10,2) y, c.body:"A b" z, GET_PATH(body,'a') w, body:a['it''s'] v, body:a[id].b u FROM customers c
SELECT f.value:name::string AS n, f.index FROM customers c, LATERAL FLATTEN(input => c.body:items, outer => TRUE) f
SELECT value FROM customers, TABLE(FLATTEN(body)) WHERE key = 'a'
SELECT t.value FROM customers, LATERAL SPLIT_TO_TABLE(state, ',') t
SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 10))
SELECT * EXCLUDE (email) RENAME (id AS k) FROM customers QUALIFY ROW_NUMBER() OVER (PARTITION BY state ORDER BY id DESC NULLS LAST) = 1
SELECT * ILIKE '%id%' FROM customers
SELECT OBJECT_CONSTRUCT(*) a, HASH(*) b, {*} c, {'a': id} d, [1, 2] e FROM customers
SELECT IFF(amount > 1, 'a', 'b') a, DIV0(amount, 0) b, TRY_CAST('1' AS INT) c, TO_CHAR(placed, 'YYYY-MM') d, NVL(amount, 0) e, ZEROIFNULL(id) f, DECODE(id, 1, 'a', 'b') g FROM orders
SELECT LISTAGG(DISTINCT state, ', ') WITHIN GROUP (ORDER BY state) a, ARRAY_AGG(id) WITHIN GROUP (ORDER BY id DESC) b, COUNT(DISTINCT id, state) c, MEDIAN(id) d FROM customers GROUP BY ALL
SELECT LAG(amount) IGNORE NULLS OVER (ORDER BY id) a, LAST_VALUE(id) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) c FROM orders
SELECT TOP 5 id, amount::float / 2, placed + INTERVAL '1 day, 2 hours' FROM orders ORDER BY 1
SELECT id FROM customers WHERE state ILIKE ANY ('a%', 'b%') AND state RLIKE '\\d+' AND state NOT REGEXP 'a' AND email LIKE '%\\_%' ESCAPE '\\' AND state <> $$it's$$
SELECT * FROM orders PIVOT (SUM(amount) FOR customer_id IN (1, 2)) AS p
SELECT * FROM orders PIVOT (SUM(amount) FOR customer_id IN (ANY ORDER BY customer_id))
SELECT k, v FROM orders UNPIVOT (v FOR k IN (amount, customer_id))
SELECT id FROM orders SAMPLE (10 ROWS) MINUS SELECT id FROM customers
SELECT column1 FROM VALUES (1), (2)
WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT i FROM n
SELECT a.id FROM orders a ASOF JOIN orders b MATCH_CONDITION (a.placed >= b.placed) ON a.id = b.id
SELECT FILTER([1, 2], x -> x > id) a, CURRENT_TIMESTAMP() b, CURRENT_TIMESTAMP c, '1'::timestamp_ntz d, 1::number e, 'a'::variant f, POSITION('a', 'b', 2) h, SUBSTR('a', 0, 1) i, TRIM('a', 'b') j, 'a' COLLATE 'en-ci' l FROM orders
SELECT DISTINCT COUNT(*), (SELECT MAX(id) FROM orders) FROM customers
