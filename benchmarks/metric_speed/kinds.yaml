# For each kind: a catalog, the question, hand-written SQL, and the request to MetricFlow if it can
# say the same. Today is 31 December 2024. `values` are those that ingest would have indexed.
plain sum:
  catalog:
    metrics: &fares
      fares: {table: rides, sql: sum(fare), time: started_at}
  question: fares by month in 2024
  by_hand: |
    SELECT date_trunc('month', started_at), sum(fare) FROM rides
    WHERE started_at >= '2024-01-01' AND started_at < '2025-01-01' GROUP BY 1 ORDER BY 1
  metricflow: &monthly
    metric_names: [fares]
    group_by_names: [metric_time__month]
    time_constraint_start: "2024-01-01"
    time_constraint_end: "2024-12-31"

snapshot level:
  catalog:
    metrics:
      parked: {table: dock_counts, sql: sum(bikes), time: day, over_time: last}
  question: parked by month in 2024
  by_hand: |
    SELECT date_trunc('month', day), arg_max(bikes, day)
    FROM (SELECT day, sum(bikes) AS bikes FROM dock_counts
          WHERE day BETWEEN '2024-01-01' AND '2024-12-31' GROUP BY 1)
    GROUP BY 1 ORDER BY 1
  metricflow: {<<: *monthly, metric_names: [parked]}

per-entity level:
  catalog:
    tables: &wallets {wallets: {key: [wallet_id, day]}}
    metrics:
      balance: {table: wallets, sql: sum(credit), time: day, over_time: last, per: wallet_id, carry: false}
  question: balance by month in 2024
  by_hand: |
    SELECT month, sum(credit)
    FROM (SELECT date_trunc('month', day) AS month, arg_max(credit, day) AS credit FROM wallets
          WHERE day BETWEEN '2024-01-01' AND '2024-12-31' GROUP BY 1, wallet_id)
    GROUP BY 1 ORDER BY 1
  metricflow: {<<: *monthly, metric_names: [balance]}

per-entity level now:
  catalog: &carried
    tables: *wallets
    metrics:
      balance: {table: wallets, sql: sum(credit), time: day, over_time: last, per: wallet_id}
  question: balance
  by_hand: |
    SELECT sum(credit) FROM (SELECT arg_max(credit, day) AS credit FROM wallets
                             WHERE day <= '2024-12-31' GROUP BY wallet_id)
  metricflow: {metric_names: [balance]}

per-entity level carried:
  catalog: *carried
  question: balance by month in 2024
  by_hand: |
    WITH closing AS (
      SELECT wallet_id, greatest(date_trunc('month', day), '2024-01-01') AS month,
             arg_max(credit, day) AS credit
      FROM wallets WHERE day <= '2024-12-31' GROUP BY 1, 2),
    changes AS (
      SELECT month, credit - lag(credit, 1, 0) OVER (PARTITION BY wallet_id ORDER BY month) AS change
      FROM closing)
    SELECT month, sum(sum(change)) OVER (ORDER BY month) FROM changes GROUP BY 1 ORDER BY 1

active rows:
  catalog:
    metrics:
      on_hire: {table: leases, sql: count(*), active: [started_on, ended_on]}
  question: on hire by month in 2024
  by_hand: |
    WITH spans AS (
      SELECT date_trunc('month', started_on) AS first, date_trunc('month', ended_on) AS gone,
             count(*) AS n
      FROM leases WHERE started_on <= '2024-12-31' AND (ended_on IS NULL OR ended_on > '2024-01-31')
      GROUP BY 1, 2)
    SELECT month, sum(n)
    FROM generate_series(DATE '2024-01-01', DATE '2024-12-01', INTERVAL 1 MONTH) AS months(month)
    JOIN spans ON first <= month AND coalesce(gone, '9999-01-01') > month GROUP BY 1 ORDER BY 1

trailing sum:
  catalog:
    metrics:
      <<: *fares
      recent_fares: {of: fares, window: 28 days}
  question: recent fares by day in 2024
  by_hand: |
    SELECT day, sum(fares) OVER (ORDER BY day RANGE INTERVAL 27 DAY PRECEDING)
    FROM (SELECT started_at::DATE AS day, sum(fare) AS fares FROM rides
          WHERE started_at >= '2023-12-05' AND started_at < '2025-01-01' GROUP BY 1)
    QUALIFY day >= '2024-01-01' ORDER BY 1
  metricflow: &daily {<<: *monthly, metric_names: [recent_fares], group_by_names: [metric_time__day]}

trailing distinct:
  catalog:
    metrics: &cyclists
      cyclists: {table: rides, sql: count(distinct rider_id), time: started_at}
      regulars: {of: cyclists, window: 7 days}
      cyclists_ever: {of: cyclists, window: all}
      typical_cyclists: {of: cyclists, average_per: day}
  question: regulars by day in December 2024
  by_hand: |
    SELECT day + ahead::INT AS shown, count(DISTINCT rider_id)
    FROM (SELECT DISTINCT started_at::DATE AS day, rider_id FROM rides
          WHERE started_at >= '2024-11-25' AND started_at < '2025-01-01'), range(7) AS days(ahead)
    WHERE shown BETWEEN '2024-12-01' AND '2024-12-31' GROUP BY 1 ORDER BY 1
  metricflow: {<<: *daily, metric_names: [regulars], time_constraint_start: "2024-12-01"}

to date:
  catalog:
    metrics:
      <<: *fares
      accrued_fares: {of: fares, to_date: month}
  question: accrued fares by day in 2024
  by_hand: |
    SELECT day, sum(fares) OVER (PARTITION BY date_trunc('month', day) ORDER BY day)
    FROM (SELECT started_at::DATE AS day, sum(fare) AS fares FROM rides
          WHERE started_at >= '2024-01-01' AND started_at < '2025-01-01' GROUP BY 1)
    ORDER BY 1
  metricflow: {<<: *daily, metric_names: [accrued_fares]}

all time:
  catalog:
    metrics:
      <<: *fares
      fares_ever: {of: fares, window: all}
  question: fares ever by month in 2024
  by_hand: |
    SELECT date_trunc('month', day) AS month, sum(sum(fares)) OVER (ORDER BY month)
    FROM (SELECT started_at::DATE AS day, sum(fare) AS fares FROM rides
          WHERE started_at < '2025-01-01' GROUP BY 1)
    GROUP BY 1 QUALIFY month >= '2024-01-01' ORDER BY 1
  metricflow: {<<: *monthly, metric_names: [fares_ever]}

all-time distinct:
  catalog: {metrics: *cyclists}
  question: cyclists ever by month in 2024
  by_hand: |
    WITH joined AS (
      SELECT date_trunc('month', first) AS month, count(*) AS n
      FROM (SELECT min(started_at) AS first FROM rides WHERE started_at < '2025-01-01'
            GROUP BY rider_id) GROUP BY 1)
    SELECT shown, sum(n)
    FROM generate_series(DATE '2024-01-01', DATE '2024-12-01', INTERVAL 1 MONTH) AS months(shown)
    JOIN joined ON month <= shown GROUP BY 1 ORDER BY 1
  metricflow: {<<: *monthly, metric_names: [cyclists_ever]}

average per day:
  catalog: {metrics: *cyclists}
  question: typical cyclists by month in 2024
  by_hand: |
    SELECT date_trunc('month', day), sum(n) / day(last_day(min(day)))
    FROM (SELECT started_at::DATE AS day, count(DISTINCT rider_id) AS n FROM rides
          WHERE started_at >= '2024-01-01' AND started_at < '2025-01-01' GROUP BY 1)
    GROUP BY 1 ORDER BY 1
  metricflow: {<<: *monthly, metric_names: [typical_cyclists]}

offset:
  catalog:
    metrics:
      <<: *fares
      earlier_fares: {of: fares, offset: 1 year}
  question: earlier fares by month in 2024
  by_hand: |
    SELECT month + INTERVAL 1 YEAR, fares
    FROM (SELECT date_trunc('month', started_at) AS month, sum(fare) AS fares FROM rides
          WHERE started_at >= '2023-01-01' AND started_at < '2024-01-01' GROUP BY 1) ORDER BY 1
  metricflow: {<<: *monthly, metric_names: [earlier_fares]}

first_per:
  catalog:
    tables: &rides {rides: {key: [id]}}
    metrics:
      newcomers: {table: rides, sql: count(distinct rider_id), time: started_at, first_per: rider_id}
  question: newcomers by month
  by_hand: |
    SELECT date_trunc('month', first), count(*)
    FROM (SELECT min(started_at) AS first FROM rides GROUP BY rider_id) GROUP BY 1 ORDER BY 1

conversion:
  catalog:
    tables: {<<: *rides, passes: {key: [id]}}
    metrics:
      hires: {table: rides, sql: count(*), time: started_at}
      purchases: {table: passes, sql: count(*), time: bought_at}
      upgrades: {of: hires, converts: {to: purchases, by: rider_id, within: 7 days}}
  question: upgrades by month in 2024
  by_hand: |
    SELECT date_trunc('month', started_at), count(*)
    FROM (SELECT max(started_at) AS started_at FROM passes p JOIN rides r
            ON r.rider_id = p.rider_id AND started_at <= bought_at
           AND started_at > bought_at - INTERVAL 7 DAY
          WHERE started_at >= '2024-01-01' AND started_at < '2025-01-01'
            AND bought_at >= '2024-01-01' AND bought_at < '2025-01-08' GROUP BY p.id)
    GROUP BY 1 ORDER BY 1
  # With times to the second, MetricFlow would stop at the start of 31 December.
  metricflow: {<<: *monthly, metric_names: [upgrades], time_constraint_end: "2025-01-01"}

set as a filter:
  catalog:
    tables: &riders {riders: {key: [id]}}
    joins: [&rider {many: rides.rider_id, one: riders.id}, {many: passes.rider_id, one: riders.id}]
    metrics:
      <<: *fares
      buyers: {table: passes, sql: count(distinct rider_id), time: bought_at}
  question: fares from buyers by month in 2024
  by_hand: |
    SELECT date_trunc('month', started_at), sum(fare) FROM rides r SEMI JOIN
      (SELECT rider_id, date_trunc('month', bought_at) AS month FROM passes
       WHERE bought_at >= '2024-01-01' AND bought_at < '2025-01-01') p
      ON p.rider_id = r.rider_id AND month = date_trunc('month', started_at)
    WHERE started_at >= '2024-01-01' AND started_at < '2025-01-01' GROUP BY 1 ORDER BY 1

metric in a filter:
  catalog:
    tables: *riders
    joins: [*rider]
    metrics:
      <<: *fares
      big_spenders: {table: riders, sql: count(*), filter: "metric('fares', id) > 2600"}
  question: big spenders
  by_hand: |
    SELECT count(*) FROM riders
    WHERE id IN (SELECT rider_id FROM rides GROUP BY 1 HAVING sum(fare) > 2600)
  metricflow: {metric_names: [big_spenders]}

role:
  catalog:
    joins:
      - {many: rides.origin_id, one: stations.id, as: origin}
      - {many: rides.destination_id, one: stations.id, as: destination}
    metrics: *fares
    dimensions: {destination_zone: {sql: destination.zone}}
  question: fares by destination zone
  by_hand: |
    SELECT zone, sum(fare) FROM rides LEFT JOIN stations s ON s.id = destination_id
    GROUP BY 1 ORDER BY 2 DESC
  metricflow: {metric_names: [fares], group_by_names: [destination__zone_name]}

as-of join:
  catalog:
    joins: [{many: rides.rider_id, one: plans.rider_id, valid: [valid_from, valid_to]}]
    metrics: *fares
    dimensions: {plan: {sql: plans.plan}}
  question: fares by plan and month in 2024
  by_hand: |
    SELECT date_trunc('month', started_at), plan, sum(fare) FROM rides r LEFT JOIN plans p
      ON p.rider_id = r.rider_id AND started_at >= valid_from
     AND started_at < coalesce(valid_to, '9999-12-31')
    WHERE started_at >= '2024-01-01' AND started_at < '2025-01-01' GROUP BY 1, 2 ORDER BY 1, 3 DESC
  metricflow: {<<: *monthly, group_by_names: [metric_time__month, rider__plan]}

many-to-many:
  catalog:
    tables: {<<: *rides, ride_tags: {key: [ride_id, position]}}
    joins: [{many: ride_tags.ride_id, one: rides.id}]
    metrics:
      typical_fare: {table: rides, sql: avg(fare), time: started_at}
    dimensions: {tag: {sql: ride_tags.tag}}
  question: typical fare by tag
  by_hand: |
    SELECT tag, avg(fare) FROM rides
    LEFT JOIN (SELECT DISTINCT ride_id, tag FROM ride_tags) ON ride_id = id GROUP BY 1 ORDER BY 2 DESC

carried filter:
  catalog:
    tables: {riders: {key: [id], mandatory_filter: not is_test, filter_carries: true}}
    joins: [*rider]
    metrics: *fares
  question: fares by month in 2024
  by_hand: |
    SELECT date_trunc('month', started_at), sum(fare) FROM rides r
    ANTI JOIN (SELECT id FROM riders WHERE is_test) t ON t.id = r.rider_id
    WHERE started_at >= '2024-01-01' AND started_at < '2025-01-01' GROUP BY 1 ORDER BY 1
  metricflow: {<<: *monthly, metric_names: [real_fares]}

currency conversion:
  catalog:
    currency: USD
    exchange_rates: {table: rates, currency: code, date: day, multiply_by: usd}
    tables: &paid {rides: {time: started_at, columns: {fare: {currency: paid_in}}}}
    metrics: *fares
  question: fares by month in 2024
  by_hand: |
    SELECT date_trunc('month', r.day), sum(fares * CASE paid_in WHEN 'USD' THEN 1 ELSE usd END)
    FROM (SELECT started_at::DATE AS day, paid_in, sum(fare) AS fares FROM rides
          WHERE started_at >= '2024-01-01' AND started_at < '2025-01-01' GROUP BY 1, 2) r
    ASOF LEFT JOIN rates x ON code = paid_in AND r.day >= x.day GROUP BY 1 ORDER BY 1

currencies apart:
  catalog: {tables: *paid, metrics: *fares}
  question: fares by month in 2024
  by_hand: |
    SELECT date_trunc('month', started_at), paid_in, sum(fare) FROM rides
    WHERE started_at >= '2024-01-01' AND started_at < '2025-01-01' GROUP BY 1, 2 ORDER BY 1, 3 DESC
  metricflow: {<<: *monthly, group_by_names: [metric_time__month, ride__paid_in]}

weekday:
  catalog: {metrics: *fares}
  question: fares by weekday
  by_hand: |
    SELECT dayname(min(started_at)), sum(fare) FROM rides GROUP BY isodow(started_at)
    ORDER BY isodow(started_at)
  metricflow: {metric_names: [fares], group_by_names: [ride__weekday]}

empty periods:
  catalog:
    metrics:
      repair_time: {table: repairs, sql: sum(minutes), time: repaired_at}
  question: repair time by month in 2024
  by_hand: &filled |
    SELECT month, coalesce(minutes, 0)
    FROM generate_series(DATE '2024-01-01', DATE '2024-12-01', INTERVAL 1 MONTH) AS months(month)
    LEFT JOIN (SELECT date_trunc('month', repaired_at) AS month, sum(minutes) AS minutes FROM repairs
               WHERE repaired_at >= '2024-01-01' AND repaired_at < '2025-01-01' GROUP BY 1)
    USING (month) ORDER BY 1
  metricflow: {<<: *monthly, metric_names: [repair_time]}

every_period:
  catalog:
    metrics:
      repair_time: {table: repairs, sql: sum(minutes), time: repaired_at, every_period: true}
  question: repair time by month in 2024
  by_hand: *filled
  metricflow: {<<: *monthly, metric_names: [repair_time]}

merged spellings:
  catalog:
    metrics: *fares
    dimensions: {bike: {sql: rides.bike}}
  values: {rides: {bike: [Cargo, cargo, Electric, ELECTRIC, "Electric ", Classic, Tandem, Folding]}}
  question: fares by bike
  by_hand: |
    SELECT upper(trim(bike)[1]) || lower(trim(bike)[2:]), sum(fares)
    FROM (SELECT bike, sum(fare) AS fares FROM rides GROUP BY 1) GROUP BY 1 ORDER BY 2 DESC
  metricflow: {metric_names: [fares], group_by_names: [ride__tidy_bike]}
