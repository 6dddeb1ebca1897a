-- One statement a line.
FROM customers
FROM orders SELECT id, amount * 2 WHERE id > 10
SELECT * FROM (FROM customers) WHERE id IN (FROM orders SELECT customer_id)
SELECT * EXCLUDE (email, phone) FROM customers
SELECT c.* EXCLUDE born, o.amount FROM customers c JOIN orders o ON o.customer_id = c.id
SELECT * EXCLUDE (o.id, c.name) FROM customers c JOIN orders o ON o.customer_id = c.id
SELECT * REPLACE (upper(name) AS name) FROM customers
SELECT who FROM (SELECT * RENAME (name AS who) FROM customers)
SELECT COLUMNS('.*id') FROM customers
SELECT min(COLUMNS(*)), count(COLUMNS(* EXCLUDE (id))) FROM customers
SELECT COLUMNS(lambda c: c LIKE '%e') FROM customers
SELECT id FROM (SELECT COLUMNS(['id', 'name']) FROM customers) WHERE name <> 'Di'
SELECT * LIKE '%id' FROM customers
SELECT coalesce(*COLUMNS('phone|email')) AS contact FROM customers
SELECT status, sum(amount), FROM orders GROUP BY ALL ORDER BY ALL
SELECT id FROM orders ORDER BY ALL DESC
SELECT id, row_number() OVER (PARTITION BY customer_id ORDER BY amount DESC) AS n FROM orders QUALIFY n = 1
SELECT id FROM orders QUALIFY rank() OVER (ORDER BY amount DESC) <= 2
SELECT amount * 2 AS twice, twice + 1 AS more FROM orders WHERE twice > 100
SELECT total: sum(amount), n: count(*) FROM o: orders
SELECT id AS 'quoted alias' FROM orders
SELECT id, name FROM customers UNION ALL BY NAME SELECT amount, id FROM orders ORDER BY amount, id
SELECT c.id FROM customers c UNION SELECT s.id FROM staff s ORDER BY c.id
SELECT id_1 FROM (SELECT c.id, o.id FROM customers c JOIN orders o ON o.customer_id = c.id)
SELECT "count_star()", "max(id)", "(min(id) + 1)" FROM (SELECT count(*), max(id), min(id) + 1 FROM orders)
SELECT name FROM customers SEMI JOIN orders ON customer_id = customers.id
SELECT * FROM customers ANTI JOIN orders ON customer_id = customers.id
SELECT o.id, p.id FROM orders o ASOF JOIN orders p ON o.customer_id = p.customer_id AND o.placed > p.placed
SELECT count(c.id), count(o.id) FROM customers c POSITIONAL JOIN orders o
SELECT c.id, n FROM customers c, (SELECT count(*) AS n FROM orders WHERE customer_id = c.id)
SELECT count(*) FROM orders USING SAMPLE 100 ROWS
SELECT count(*) FROM orders AS o TABLESAMPLE 100 PERCENT
SELECT id FROM orders ORDER BY id LIMIT 50%
SELECT * FROM (SELECT customer_id, status, amount FROM orders) PIVOT (sum(amount) FOR status IN ('paid', 'open'))
SELECT id, p.red_total FROM staff PIVOT (sum(salary) AS total FOR team IN ('red', 'blue') GROUP BY id) AS p
PIVOT orders ON status IN ('paid', 'open') USING sum(amount) GROUP BY customer_id
SELECT id, field, text FROM customers UNPIVOT (text FOR field IN (name, email))
UNPIVOT (SELECT id, name, phone FROM customers) ON name, phone INTO NAME field VALUE text
SELECT * FROM (UNPIVOT (SELECT (SELECT max(coupon) FROM orders)) ON COLUMNS(*))
SELECT to_json(t) FROM (SELECT (SELECT max(coupon) FROM orders)) t
SELECT s, s.name, s['team'] FROM staff s
SELECT {'id': id, 'who': name}, {id: id}, struct_pack(a := id), (struct_pack(a := id)).a, MAP {name: id}, MAP(['k'], [id])['k'], row(id, name) FROM customers
SELECT s.a, t.s.a, s.b.c, s.* FROM (SELECT {'a': id, 'b': {'c': name}} AS s FROM customers) t
SELECT a FROM (SELECT unnest({'a': id, 'b': name}) FROM customers)
SELECT unnest([{'a': id}], recursive := true) FROM customers
SELECT u.item.a FROM customers, unnest([{'a': id}]) AS u (item)
SELECT list_transform(tags, lambda t: upper(t) || id), list_filter([1, 2, 3], lambda n, i: n > id AND i > 0), [n * id FOR n IN [1, 2] IF n > 1] FROM events
SELECT list_transform([{'a': 1}], lambda s: s.a + id), list_reduce([1, 2], lambda a, b: a + b) FROM events
SELECT name.upper(), c.name.lower().trim(), (name || 'x').len(), 'a'.upper(), name.replace('o', '0') FROM customers c
SELECT [1, 2][id], name[1], name[2:], name[:-1], tags[-1], tags[1:2:1], 'x' IN tags FROM customers JOIN events USING (id)
SELECT body.kind, body['n'], body -> '$.at.page', body ->> '$.items[#-1]', body ->> '/at/page', body -> '$.items[*]', json_extract_string(body, '$.kind'), json_object('a', id) FROM events
SELECT e.id, j.key, j.value FROM events e, json_each(e.body) AS j
SELECT range, unnest, generate_series FROM range(2), unnest([5]), generate_series(1, 2)
SELECT col0, col1 FROM (VALUES (1, 2))
SELECT * FROM VALUES (1, 2), (3, 4) AS v (a, b)
SELECT len(name), lcase(name), ifnull(state, '?'), if(id > 1, 'a', 'b'), strftime(born, '%Y-%m'), strptime('2024', '%Y'), regexp_matches(name, 'o'), regexp_extract(name, '(.)(.)', 2), format('{}', id) FROM customers
SELECT date_diff('day', placed, DATE '2025-01-01'), datediff('month', placed, placed), date_add(placed, INTERVAL 1 DAY), placed + INTERVAL (id) DAY, placed + INTERVAL (id * 2) HOUR, year(placed), dayname(placed), time_bucket(INTERVAL 1 WEEK, placed), date(placed) FROM orders
SELECT arg_max(id, amount), max_by(id, amount), median(amount), quantile_cont(amount, [0.5]), list(id ORDER BY id), first(id ORDER BY id), max(id, 2), count_if(amount > 1), count(), group_concat(status ORDER BY id), histogram(status) FROM orders
SELECT id, last_value(coupon IGNORE NULLS) OVER (ORDER BY id), lag(status, 1 IGNORE NULLS) OVER (ORDER BY id), first_value(id ORDER BY amount) OVER () FROM orders
SELECT id // 2, id ** 2, @(-id), 1_000, 0x10, name ^@ 'B', name GLOB 'B*', id == 1, TRY_CAST(name AS INTEGER), try(name::int) FROM customers
SELECT id::hugeint, id::utinyint, id::string, id::float4, id::int8, id::bool, [id]::text[], [id]::int[1], {'a': id}::STRUCT(a BIGINT), born::timestamp_ms, born::datetime, 'ab'::blob, '{}'::json, 'a'::ENUM('a', 'b'), id::numeric(4) FROM customers
SELECT name FROM customers ORDER BY name COLLATE NOCASE
SELECT main.customers.id, warehouse.main.customers.name, customers.state FROM warehouse.main.customers
SELECT count(*) FROM warehouse.orders, "main"."CUSTOMERS"
SELECT main.staff.name, hr.staff.grade, hr.staff.id + 1 FROM main.staff JOIN hr.staff ON main.staff.id = hr.staff.id
SELECT id, "full name" FROM "mixed case"
WITH RECURSIVE staff AS (SELECT id, salary FROM staff WHERE id = 3 UNION SELECT id, salary FROM staff) SELECT * FROM staff
WITH customers AS (SELECT 1) SELECT count(*) FROM main.customers
SELECT (SELECT amount * 2 AS id FROM staff LIMIT 1) FROM orders
SELECT DISTINCT ON (status) amount IS NOT NULL, id + 1 FROM orders ORDER BY status, id
SELECT list_transform(tags, lambda t: t.upper().len()), tags.list_filter(lambda t: t <> 'x'), list_transform((body -> 'items')::int[], lambda n: n + 1), list_transform(tags, lambda t: 'a' || t) FROM events
SELECT list_transform([{'a': {'b': 1}}], lambda s: s.a.b), list_transform([[1]], lambda l: list_transform(l, lambda n: n + id)) FROM events
SELECT json_array_length(body -> 'items'), list_transform([body], lambda b: b -> 'n'), concat(body -> 'at' ->> 'page', '!') FROM events
SELECT id, sum(amount) OVER w IS NOT NULL AS known FROM orders WINDOW w AS (ORDER BY id)
SELECT unnest((SELECT list(coupon ORDER BY id) FROM orders))
SELECT * REPLACE ((SELECT max(coupon) FROM orders) AS name) FROM customers
SELECT COLUMNS('^id$') || (SELECT max(coupon) FROM orders) AS joined FROM customers
SELECT list(id ORDER BY id)[2], (ARRAY(SELECT id FROM orders ORDER BY id))[2], map([1], [2])[1], array_agg(id ORDER BY id)[-1] FROM customers
