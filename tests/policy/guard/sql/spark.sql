-- One statement a line. They are checked and rewritten, but no engine runs them.
SELECT CAST(amount AS INT), TRY_CAST(amount AS STRING), amount::int, INT(id), DATE(placed), CAST(placed AS TIMESTAMP), CAST(id AS DECIMAL), CAST(id AS FLOAT), TIMESTAMP '2024-01-01', 1L, 1.5D FROM orders
SELECT id, tag FROM customers LATERAL VIEW OUTER explode(split(state, ',')) t AS tag WHERE tag RLIKE '\\d'
SELECT pos, col FROM customers LATERAL VIEW posexplode(array(1, 2)) t
SELECT explode(map('a', 1)) AS (k, v), named_struct('a', id).a, struct(id, state AS s), array(1, 2)[0], map('a', 1)['a'] FROM customers
SELECT transform(array(1), x -> x + id), aggregate(array(1), 0, (a, x) -> a + x), exists(array(1), x -> x > 0), filter(array('a'), x -> 'a' = x) FROM customers
SELECT date_format(placed, 'yyyy-MM'), date_add(placed, 1), datediff(placed, placed), timestampadd(DAY, 1, placed), trunc(placed, 'MM'), placed + INTERVAL 1 DAY, placed - INTERVAL '2' MONTH, placed + INTERVAL 1 DAY 2 HOURS FROM orders
SELECT id DIV 2, id <=> 1, id % 2, id ^ 1, if(id > 1, "a", 'b'), `id`, !TRUE, r'\d' FROM orders
SELECT first(id, true), last(id) IGNORE NULLS, percentile(amount, 0.5), percentile_approx(amount, array(0.5)), count(DISTINCT id, amount), collect_set(id), count(*) FILTER (WHERE id > 1) FROM orders
SELECT id FROM orders o LEFT SEMI JOIN customers c ON c.id = o.id
SELECT id, count(*) FROM orders GROUP BY id WITH ROLLUP
SELECT id FROM orders DISTRIBUTE BY id SORT BY id DESC
SELECT * EXCEPT (email) FROM customers TABLESAMPLE (10 PERCENT)
SELECT * FROM orders PIVOT (sum(amount) FOR customer_id IN (1 AS a, 2 AS b))
SELECT c.id FROM customers c
SELECT * FROM VALUES (1, 2) AS v (a, b), range(3)
SELECT get_json_object(body, '$.a'), trim(BOTH 'a' FROM state), substring(state FROM 1 FOR 2), state ILIKE 'a', extract(year FROM current_date) FROM customers
SELECT o.id, part FROM orders o JOIN customers c ON c.id = o.id LATERAL VIEW explode(split(c.state, ',')) t AS part
