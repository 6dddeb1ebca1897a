-- One statement a line. Each runs on DuckDB and on Postgres.
SELECT * FROM customers
SELECT c.*, o.* FROM customers c JOIN orders o ON o.customer_id = c.id
SELECT count(*), count(email), count(DISTINCT state), min(born), max(phone) FROM customers
SELECT 1, 'a', 1.5, NULL, TRUE, 1e3, .5, -2, 1 + 2 * 3, 'it''s', 'back\slash', '%s ? :x $1'
SELECT id IS NOT NULL, id NOT IN (1, 2), name NOT LIKE 'B%', id NOT BETWEEN 1 AND 2, NOT id = 1 FROM customers
SELECT email IS NOT NULL = (phone IS NOT NULL), (id > 1) = (born IS NULL) IS NOT NULL, name !~ 'B.' = TRUE, born IS NOT NULL IS TRUE FROM customers
SELECT id NOT IN (1, 3) IS NULL, NOT NOT id > 1, id > 1 IS NOT TRUE, id > 1 IS UNKNOWN, born ISNULL, born NOTNULL FROM customers
SELECT id IS DISTINCT FROM 1, state IS NOT DISTINCT FROM NULL, id != 3 FROM customers
SELECT id / 2, id % 2, id ^ 2, -id ^ 2, 2 ^ id ^ 2, 2 * id ^ 2, - -id, id - -1, id & 1, id | 4, id << 1, ~id FROM customers
SELECT id::text || 'x', -id::float, CAST(id AS numeric(5,1)), id::bigint, id::double precision, id::real, id::varchar, id::smallint, '1'::int2, id::decimal FROM customers
SELECT DATE '2024-01-31' + INTERVAL '1 month', TIMESTAMP '2024-01-01 10:00' - INTERVAL '1' DAY, INTERVAL '1 day 2 hours', 2 * INTERVAL '30 minutes', TIME '10:00', '1 day'::interval
SELECT placed + INTERVAL '1 day' * id, placed - INTERVAL '-2 days', placed + INTERVAL '1.5 hours', placed + INTERVAL '1 day' + '1 hour'::interval FROM orders
SELECT date_trunc('month', placed), extract(year FROM placed), EXTRACT(DOW FROM placed), extract('epoch' FROM placed), date_part('quarter', placed), placed::date FROM orders
SELECT placed AT TIME ZONE 'UTC' AT TIME ZONE 'America/Sao_Paulo', CAST(placed AS timestamptz), placed::timestamp with time zone, placed::time FROM orders
SELECT count(*) FROM orders WHERE placed < current_date AND placed < now() AND placed < CURRENT_TIMESTAMP AND placed < localtimestamp
SELECT substr(name, 1, 2), substring(name, 2), substring(name FROM 2 FOR 1), substring(name FOR 1), position('o' IN name), strpos(name, 'o'), overlay(name PLACING 'x' FROM 1 FOR 1) FROM customers
SELECT trim(name), trim(BOTH 'B' FROM name), trim(LEADING 'B' FROM name), trim(TRAILING FROM name), trim(name, 'o'), ltrim(name, 'B'), trim('B' FROM name) FROM customers
SELECT left(name, 1), right(name, 1), replace(name, 'o', '0'), lpad(name, 5, '.'), concat(name, NULL), concat_ws('-', name, state), chr(64 + id), md5(name), split_part(email, '@', 2) FROM customers
SELECT ceil(amount), ceiling(amount), floor(amount), round(amount, 1), log(100), ln(2), power(2, 3), pow(2, 3), mod(id, 4), greatest(id, NULL), least(id, 12), trunc(amount), sign(amount) FROM orders
SELECT coalesce(state, '?'), nullif(state, 'BA'), CASE WHEN id > 2 THEN 'x' END, CASE state WHEN 'BA' THEN 1 ELSE id END FROM customers
SELECT name FROM customers WHERE name ILIKE 'o%' OR name LIKE '%!%%' ESCAPE '!' OR name SIMILAR TO 'C.' OR name ~ 'D.' OR name !~ '.*' OR name ~~ 'E_' OR name NOT ILIKE '%'
SELECT name FROM customers WHERE name = 'O''Neil'
SELECT E'a\nb', E'it\'s', $$dollar 'quoted'$$, $tag$a$$b$tag$, E'back\\slash'
SELECT name FROM customers ORDER BY name COLLATE "C" DESC
SELECT DISTINCT state FROM customers ORDER BY 1 NULLS FIRST
SELECT state FROM customers ORDER BY state DESC NULLS LAST, born ASC NULLS FIRST, id DESC NULLS FIRST
SELECT DISTINCT ON (customer_id) customer_id, amount + 1 FROM orders ORDER BY customer_id, amount DESC
SELECT id FROM orders ORDER BY id LIMIT 2 OFFSET 1
SELECT id FROM orders ORDER BY id OFFSET 1 ROWS FETCH FIRST 2 ROWS ONLY
SELECT id FROM orders ORDER BY id LIMIT ALL
SELECT id FROM orders ORDER BY id LIMIT (SELECT count(*) - 1 FROM customers)
SELECT amount AS id FROM orders ORDER BY id
SELECT -id AS id FROM orders ORDER BY id + 0
SELECT upper(status) AS s, sum(amount) AS total FROM orders GROUP BY s HAVING sum(amount) > 10 ORDER BY total DESC
SELECT status, customer_id, sum(amount), grouping(status) FROM orders GROUP BY ROLLUP (status, customer_id)
SELECT status, customer_id, count(*) FROM orders GROUP BY CUBE (status, customer_id)
SELECT status, customer_id, count(*) FROM orders GROUP BY GROUPING SETS ((status), (status, customer_id), ())
SELECT status, customer_id, count(*) FROM orders GROUP BY ROLLUP (status), customer_id
SELECT count(*) FILTER (WHERE status = 'paid'), sum(amount) FILTER (WHERE id > 10), bool_or(amount > 100), stddev(amount), corr(id, amount) FROM orders
SELECT string_agg(name, ', ' ORDER BY id DESC), array_agg(id ORDER BY name), string_agg(DISTINCT state, '' ORDER BY state), array_agg(DISTINCT state ORDER BY state NULLS FIRST) FROM customers
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY amount), percentile_disc(0.9) WITHIN GROUP (ORDER BY amount DESC), mode() WITHIN GROUP (ORDER BY customer_id) FROM orders
SELECT id, row_number() OVER (ORDER BY id), rank() OVER (PARTITION BY status ORDER BY amount DESC), lag(amount, 1, 0) OVER (ORDER BY id), sum(amount) OVER () FROM orders
SELECT id, sum(amount) OVER w, avg(amount) OVER (w ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM orders WINDOW w AS (ORDER BY id)
SELECT id, count(*) OVER (ORDER BY placed RANGE BETWEEN INTERVAL '35 days' PRECEDING AND CURRENT ROW), sum(id) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW), count(*) OVER (ORDER BY status GROUPS 1 PRECEDING) FROM orders
SELECT status, sum(amount) / sum(sum(amount)) OVER () FROM orders GROUP BY status
SELECT c.name, o.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id
SELECT c.name, o.id FROM customers c RIGHT OUTER JOIN orders o ON o.customer_id = c.id AND o.amount > 50
SELECT c.name, o.id FROM customers c FULL JOIN orders o ON o.customer_id = c.id WHERE o.id IS NULL OR c.id > 0
SELECT s.name, c.name FROM staff s LEFT JOIN customers c ON c.id = s.id WHERE c.id + 1 IS NULL
SELECT s.name, c.name FROM staff s LEFT JOIN customers c ON c.id = s.id WHERE c.state = 'BA' AND s.id * 1 < 3
SELECT s.name, b.name, b.salary FROM staff s JOIN staff b ON b.id = s.boss_id
SELECT count(*) FROM customers, orders, staff
SELECT count(*) FROM customers CROSS JOIN orders WHERE customer_id = customers.id
SELECT * FROM customers JOIN staff USING (id)
SELECT id, email FROM customers JOIN staff USING (email, id)
SELECT * FROM orders FULL JOIN events USING (customer_id) WHERE FALSE
SELECT * FROM customers NATURAL LEFT JOIN staff
SELECT count(*) FROM customers NATURAL JOIN (SELECT 'T2' AS tax_id, 1 AS id) AS guess
SELECT count(*) FROM orders NATURAL JOIN events
SELECT c.id, amount FROM (customers c JOIN orders o ON o.customer_id = c.id) LEFT JOIN staff s ON s.id = c.id
SELECT s.id, o.amount FROM staff s LEFT JOIN (customers c JOIN orders o ON o.customer_id = c.id) ON s.id = c.id
SELECT s.id, o.amount FROM staff s LEFT JOIN customers c JOIN orders o ON o.customer_id = c.id ON s.id = c.id
SELECT j.amount, j.state FROM (customers c JOIN orders o ON o.customer_id = c.id) AS j
SELECT c.name, top.amount FROM customers c, LATERAL (SELECT amount FROM orders WHERE customer_id = c.id ORDER BY amount DESC LIMIT 1) top
SELECT c.name, t.n FROM customers c LEFT JOIN LATERAL (SELECT count(*) FROM orders o WHERE o.customer_id = c.id) AS t (n) ON TRUE
SELECT name, (SELECT sum(amount) FROM orders WHERE customer_id = customers.id) FROM customers
SELECT * FROM (SELECT (SELECT max(coupon) FROM orders), 1 + (SELECT count(coupon) FROM orders)) AS t
SELECT name FROM customers c WHERE EXISTS (SELECT * FROM orders o WHERE o.customer_id = c.id AND amount > 100)
SELECT name FROM customers WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = id - 9 AND state = 'BA')
SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)
SELECT id FROM orders WHERE amount >= ALL (SELECT amount FROM orders) OR id = ANY (SELECT id + 10 FROM customers) OR id < SOME (SELECT 11)
SELECT id FROM orders WHERE id = ANY (ARRAY[10, 12]) OR (customer_id, status) IN ((1, 'open'), (2, 'paid'))
SELECT ARRAY(SELECT id FROM customers ORDER BY id), EXISTS (SELECT 1 FROM orders WHERE id = 12), 2 IN (SELECT id FROM customers)
SELECT email FROM customers UNION SELECT email FROM staff ORDER BY email
SELECT id FROM customers UNION ALL SELECT customer_id FROM orders EXCEPT SELECT 3 INTERSECT SELECT id FROM staff
SELECT customer_id FROM orders EXCEPT ALL SELECT id FROM customers
(SELECT id FROM customers ORDER BY id DESC LIMIT 1) UNION ALL (SELECT id FROM orders ORDER BY id DESC LIMIT 1) ORDER BY 1 LIMIT 5
((SELECT id FROM customers)) ORDER BY id
SELECT * FROM ((SELECT id FROM customers) UNION (SELECT id FROM staff)) AS u
WITH customers AS (SELECT * FROM customers WHERE id > 1) SELECT * FROM customers
WITH customers AS (SELECT 2 AS id, 'BA' AS state) SELECT sum(amount) FROM orders
WITH a AS (SELECT id FROM customers), b AS (SELECT a.id FROM a JOIN a AS a2 USING (id)) SELECT * FROM b, a WHERE a.id = b.id
WITH t (a, b) AS (SELECT id, name, state FROM customers) SELECT a, b, state FROM t
WITH t AS MATERIALIZED (SELECT id FROM orders), u AS NOT MATERIALIZED (SELECT id FROM t) SELECT count(*) FROM u
SELECT (WITH orders AS (SELECT 1) SELECT count(*) FROM orders), (SELECT count(*) FROM orders)
WITH t AS (SELECT 1 AS n) SELECT * FROM (WITH t AS (SELECT n + 1 AS n FROM t) SELECT * FROM t) AS inside, t
WITH t AS (SELECT id FROM customers) SELECT id FROM t UNION ALL SELECT id FROM t
WITH early AS (SELECT count(*) AS n FROM orders), orders AS (SELECT 1) SELECT n FROM early
WITH RECURSIVE chain AS (SELECT id, salary, 0 AS depth FROM staff WHERE boss_id IS NULL UNION ALL SELECT s.id, s.salary, depth + 1 FROM staff s JOIN chain ON s.boss_id = chain.id) SELECT * FROM chain
WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 5), plain AS (SELECT id FROM customers) SELECT i FROM n JOIN plain ON id = i
WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT sum(i) FROM n
SELECT g FROM customers AS c (a, b, c, d, e, f, g)
SELECT a, name FROM customers AS c (a)
SELECT * FROM (VALUES (1, 'a'), (2, 'b')) AS v (id, label) JOIN customers USING (id)
VALUES (1, 'a'), (2, 'b')
WITH v (id) AS (VALUES (1), (2)) SELECT name FROM customers WHERE id IN (SELECT id FROM v)
SELECT id FROM customers WHERE id IN (VALUES (1), (2))
SELECT n, c.name FROM generate_series(1, 3) AS g (n) LEFT JOIN customers c ON c.id = n
SELECT c.id, n FROM customers c JOIN generate_series(1, 2) g (n) ON n <= c.id
SELECT * FROM generate_series(1, (SELECT count(coupon) FROM orders))
SELECT * FROM unnest((SELECT array_agg(length(coupon)) FROM orders))
SELECT e.id, tag FROM events e, unnest(e.tags) AS t (tag)
SELECT e.id, t.tag, t.n FROM events e CROSS JOIN unnest(tags) WITH ORDINALITY AS t (tag, n)
SELECT e.id, tag FROM events e LEFT JOIN LATERAL unnest(tags) AS t (tag) ON TRUE
SELECT id, unnest(tags) FROM events
SELECT tags[1], tags[1:2], tags[id - 1], (ARRAY[1, 2])[2], tags || ARRAY['q'], tags @> ARRAY['x'], tags && ARRAY['z'], tags <@ ARRAY['z'], 'x' = ANY (tags) FROM events
SELECT body -> 'kind', body ->> 'kind', body -> 'at' ->> 'page', body ->> 'a.b', body -> 'items' -> 0, body -> 'items' ->> -1, (body ->> 'n')::int + 1, body ->> 'it''s' FROM events
SELECT upper(body ->> 'kind'), coalesce(body -> 'missing', body -> 'n'), body ->> ('ki' || 'nd'), body -> 'items' -> (id - 2) FROM events WHERE (body ->> 'kind') = 'buy'
SELECT "Id", "Full Name", m."order" FROM "Mixed Case" AS m
SELECT ID, Name, CUSTOMERS.State AS "The ""State""" FROM Customers
SELECT staff.id, grade FROM hr.staff
SELECT hr.staff.id, hr.staff.grade, upper(hr.staff.grade) FROM hr.staff
SELECT s.name, h.grade FROM staff s JOIN hr.staff h USING (id)
SELECT to_json(s) FROM staff s
SELECT row_to_json(t) FROM (SELECT id, email FROM customers) t
SELECT id FROM customers; -- a trailing comment
SELECT /* sqlglot.meta x=1 */ id /* ; */ FROM customers /* */ ;;
SELECT id AS "from", name AS date, state year_, 1 AS trim FROM customers
SELECT count(DISTINCT coupon), count(DISTINCT (customer_id, status)) FROM orders
SELECT a.id, b.id FROM orders a JOIN orders b ON a.coupon = b.coupon AND a.id < b.id
SELECT name FROM customers WHERE email = 'ann@a.example' OR phone LIKE '555%' OR born = '1990-03-04'
SELECT team, sum(salary), count(salary), min(email) FROM staff GROUP BY team
SELECT name FROM staff WHERE salary > 400 ORDER BY salary
SELECT sum(amount) FROM orders WHERE placed >= DATE '2024-02-01' AND status IN ('paid', 'open') AND id BETWEEN 1 AND 20 AND amount * 2 > 0
SELECT ROW(id, name) IS NULL, (id, 1) < (2, 2) FROM customers
SELECT INTERVAL '5 min', INTERVAL '10 sec', INTERVAL '1 mon', INTERVAL '2 hrs', INTERVAL '3 d', INTERVAL '1 week', INTERVAL '1 decade', INTERVAL '10', INTERVAL '1day', INTERVAL '1 ms'
SELECT INTERVAL '1 day' d, INTERVAL '2 days' AS days, INTERVAL '1 year' + INTERVAL '1 month', -INTERVAL '1 day', INTERVAL '1 day' > '2 hours'
SELECT extract(year FROM placed::timestamptz), extract(isodow FROM placed), extract(week FROM placed), extract(millisecond FROM placed), extract(day FROM placed - TIMESTAMP '2024-01-01') FROM orders
SELECT 5 / 2 * 2, 1 - (2 - 3), 2 * (3 + 4), -(1 + 2), NOT 1 = 2 AND FALSE, 'a' || 1 + 2, 7 % 4 * 2, (1 + 2)::text, -1::bigint, 1 + 2 IN (3), 6 / 3 % 2
SELECT id FROM customers WHERE NOT id IN (1) AND NOT (id = 3 OR id = 2) AND NOT name IS NULL AND NOT EXISTS (SELECT 1 WHERE FALSE)
SELECT count(*) FROM orders GROUP BY ()
SELECT count(ALL status), sum(DISTINCT amount) FROM orders
SELECT 'two'  ||  '' AS "a;b", 1 AS "--", 2 AS 数量, '多行' AS "名 称"
SELECT INTERVAL '1 day' + 2 * INTERVAL '1 hour', INTERVAL '1' DAY + 2 * INTERVAL '1' HOUR, TIMESTAMP '2024-01-01 10:00'::date, DATE '2024-01-01'::text, TIMESTAMP WITH TIME ZONE '2024-01-01 10:00+02'::date, INTERVAL '1 day'::text
