-- A bicycle hire scheme in 2023 and 2024. {rows} is the size of each large table.
-- Rows are stored in the order of their dates, as a warehouse would load them.
CREATE TABLE stations AS
  SELECT range::INT AS id, 'zone ' || chr(97 + (range % 20)::INT) AS zone FROM range(500);

CREATE TABLE riders AS
  SELECT range::INT AS id, range % 97 = 0 AS is_test, range % 11 = 0 AS is_student,
         DATE '2022-01-01' + (range % 365)::INT AS joined_on
  FROM range({rows} // 50);

CREATE TABLE plans AS
  SELECT id AS rider_id, ['basic', 'plus', 'annual', 'staff'][1 + (id + v) % 4] AS plan,
         DATE '2022-06-01' + (id % 200 + v * 300)::INT AS valid_from,
         CASE WHEN v < 2 THEN DATE '2022-06-01' + (id % 200 + v * 300 + 300)::INT END AS valid_to
  FROM riders, range(3) AS versions(v);

CREATE TABLE rides AS
  SELECT range::INT AS id, (hash(range) % ({rows} // 50))::INT AS rider_id,
         (hash(range, 1) % 500)::INT AS origin_id, (hash(range, 2) % 500)::INT AS destination_id,
         ['app', 'card', 'kiosk', 'web'][1 + (hash(range, 3) % 4)::INT] AS channel,
         ['Cargo', 'cargo', 'Electric', 'ELECTRIC', 'Electric ', 'Classic', 'Tandem', 'Folding']
           [1 + (hash(range, 4) % 8)::INT] AS bike,
         ['USD', 'EUR', 'GBP', 'CHF'][1 + (hash(range, 5) % 4)::INT] AS paid_in,
         (1 + hash(range, 6) % 99)::INT AS fare,
         TIMESTAMP '2023-01-01' + to_seconds(range * 731 * 86400 // {rows}) AS started_at
  FROM range({rows});

-- Nothing is repaired in August.
CREATE TABLE repairs AS
  SELECT id, fare AS minutes, channel,
         started_at + to_months((month(started_at) = 8)::INT) AS repaired_at
  FROM rides ORDER BY repaired_at;

CREATE TABLE passes AS
  SELECT range::INT AS id, (hash(range, 7) % ({rows} // 50))::INT AS rider_id,
         TIMESTAMP '2023-01-01' + to_seconds(range * 7310 * 86400 // {rows}) AS bought_at
  FROM range({rows} // 10);

CREATE TABLE ride_tags AS
  SELECT (range // 2)::INT AS ride_id, (range % 2)::INT AS position,
         'tag ' || chr(97 + (hash(range, 8) % 12)::INT) AS tag
  FROM range({rows});

CREATE TABLE rates AS
  SELECT code, DATE '2023-01-01' + range::INT AS day, 1 + (hash(range, code) % 400) / 1000 AS usd
  FROM range(731), unnest(['EUR', 'GBP', 'CHF']) AS codes(code);

-- Every dock on every day.
CREATE TABLE dock_counts AS
  SELECT (range % ({rows} // 731))::INT AS dock_id,
         DATE '2023-01-01' + (range // ({rows} // 731))::INT AS day,
         (hash(range, 9) % 30)::INT AS bikes
  FROM range({rows} // 731 * 731);

-- A wallet has a row only for the days on which it changed.
CREATE TABLE wallets AS
  SELECT ((range % ({rows} // 731)) * 15 + hash(range, 10) % 15)::INT AS wallet_id,
         DATE '2023-01-01' + (range // ({rows} // 731))::INT AS day,
         (hash(range, 11) % 500)::INT AS credit
  FROM range({rows} // 731 * 731);

CREATE TABLE leases AS
  SELECT id, started_at::DATE AS started_on,
         CASE WHEN fare < 90 THEN started_at::DATE + fare * 3 END AS ended_on
  FROM rides;

CREATE TABLE days AS SELECT DATE '2022-01-01' + range::INT AS date_day FROM range(1096);
