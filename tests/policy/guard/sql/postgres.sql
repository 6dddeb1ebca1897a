-- One statement a line.
SELECT public.customers.id, customers.state FROM public.customers
SELECT public.staff.name, hr.staff.grade FROM public.staff JOIN hr.staff ON public.staff.id = hr.staff.id
SELECT (SELECT public.staff.name FROM hr.staff LIMIT 1) FROM public.staff
WITH customers AS (SELECT 1) SELECT count(*) FROM public.customers
SELECT count, max, "?column?", id FROM (SELECT count(*), max(id)::text, 1 + 1, id::text FROM orders GROUP BY id) t
SELECT status, count(*) FROM orders GROUP BY status ORDER BY count DESC, status
SELECT to_char(placed, 'YYYY-MM "Q"Q'), to_date('2024-01', 'YYYY-MM'), age(placed, DATE '2020-01-01'), make_interval(days => id), date(placed), to_timestamp(0), date_bin('1 day', placed, TIMESTAMP '2024-01-01') FROM orders
SELECT placed + INTERVAL '1-2' YEAR TO MONTH, INTERVAL '1 02:03:04', INTERVAL 'P1D', (id || ' days')::interval, (placed, placed) OVERLAPS (DATE '2024-01-01', DATE '2024-02-01') FROM orders
SELECT initcap(name), btrim(name, 'o'), char_length(name), format('%s!', name), regexp_replace(name, '[aeiou]', '*', 'gi'), regexp_match(name, '(.)'), substring(name FROM '.$'), name ~* 'o', name !~* 'o', name ^@ 'B' FROM customers
SELECT id # 1, |/ id AS root, div(id, 2), width_bucket(id, 0, 10, 5), log(2, 8), U&'d\0061t', B'101', X'1F', N'abc' FROM customers
SELECT id::float8, id::float(10), id::char(3), id::varchar(1), id::character varying, name::char, id::numeric, ARRAY[id]::text[], '{1}'::int[], 'ab'::bytea IS NULL, '{}'::jsonb, '1.2.3.4'::inet, born::timestamp(0) FROM customers
SELECT body #> '{at,page}', body #>> '{items,0}', body ? 'items', body ?| ARRAY['at'], body ?& ARRAY['n'], body @> '{"n": 3}', body - 'n', body #- '{at}', body || '{"x": 1}', body @? '$.items', body['kind'], jsonb_typeof(body) FROM events
SELECT body ->> 'kind' = 'buy', body ->> 'kind' || '!', 'is ' || (body ->> 'kind'), body ->> 'n' IS NULL, body -> 'items' ->> 0 IN ('1', '7') FROM events
SELECT e.id, j.key, value FROM events e, jsonb_each_text(e.body) j
SELECT item, item.value FROM events, jsonb_array_elements(body -> 'items') AS item
SELECT r.kind, r.n FROM events, LATERAL jsonb_to_record(body) AS r (kind text, n int)
SELECT (jsonb_each(body)).key FROM events
SELECT jsonb_build_object('id', id), json_agg(name), jsonb_agg(to_jsonb(s.*)), json_object_agg(id, name) FROM staff s GROUP BY id
SELECT (s).* FROM staff s
SELECT n, n.n FROM generate_series(1, 2) n
SELECT d::date FROM generate_series(DATE '2024-01-01', DATE '2024-03-01', INTERVAL '1 month') d LEFT JOIN orders ON date_trunc('month', placed) = d
SELECT tag, ordinality FROM events, unnest(tags) WITH ORDINALITY tag
SELECT * FROM unnest(ARRAY[1, 2], ARRAY['a', 'b']) WITH ORDINALITY AS t (n, letter, place) WHERE letter = 'a' AND place = 1
SELECT column1, v.column2 FROM (VALUES (1, 2)) v
SELECT name FROM customers WHERE name LIKE ANY (ARRAY['O%', 'B%']) AND name NOT ILIKE ALL (ARRAY['x%']) AND id <> ALL (ARRAY[9])
SELECT id FROM orders ORDER BY status FETCH FIRST 1 ROW WITH TIES
SELECT id FROM customers WHERE id BETWEEN SYMMETRIC 3 AND 1
SELECT name FROM customers WHERE to_tsvector('simple', name) @@ to_tsquery('simple', 'cy')
SELECT a, b FROM (customers JOIN staff USING (email)) AS j (a, b)
SELECT rank(100) WITHIN GROUP (ORDER BY amount), every(id > 0) FROM orders
SELECT s IS NOT NULL, NOT s IS NULL FROM staff s
SELECT INTERVAL '1.5' HOUR, INTERVAL '1.5 hour'
