# Wordings, and hand-written SQL for the rows they must give. " > " starts a follow-up.
# The views are in tests/support/hotels.py; today is Wednesday 2025-03-12.
- ask: [takings, "What's our total turnover?", takings of all time, 营业额是多少]
  sql: SELECT sum(amount) FROM paid
- ask: [takings last month, takings in February, turnover for Feb 2025, takings in 2025-02, 上个月的营业额, 2025年2月营业额]
  sql: SELECT sum(amount) FROM paid WHERE month = '2025-02-01'
- ask: [bookings in the last 30 days, how many bookings did we have in the past thirty days, 近30天预订数, 最近三十天的预订数]
  sql: SELECT count(*) FROM kept WHERE day BETWEEN '2025-02-11' AND '2025-03-12'
- ask: [bookings last week, 上周预订数]
  sql: SELECT count(*) FROM kept WHERE day BETWEEN '2025-03-03' AND '2025-03-09'
- ask: [bookings this year, bookings year to date, bookings since January, bookings after 2024, 今年的预订数]
  sql: SELECT count(*) FROM kept WHERE day BETWEEN '2025-01-01' AND '2025-03-12'
- ask: [bookings in Q3 2024, bookings from July to September 2024, bookings between 2024-07-01 and 2024-09-30,
    bookings in the third quarter of last year, "bookings Jul 1, 2024 - Sep 30, 2024", 去年第三季度预订数, 2024年7月到9月的预订数]
  sql: SELECT count(*) FROM kept WHERE day BETWEEN '2024-07-01' AND '2024-09-30'
- ask: [bookings from November to February]
  sql: SELECT count(*) FROM kept WHERE day BETWEEN '2024-11-01' AND '2025-02-28'
- ask: [bookings in May, bookings in May last year]
  sql: SELECT count(*) FROM kept WHERE month = '2024-05-01'
- ask: [bookings before March 2023, bookings until 28 February 2023]
  sql: SELECT count(*) FROM kept WHERE day < '2023-03-01'
- ask: [daily bookings in March 2024 in Tokyo time, bookings by day in March 2024 (Asia/Tokyo), daily bookings March 2024 UTC+9]
  sql: >
    SELECT DATE '2024-03-01' + n::INT, count(d) FROM range(31) AS days (n)
    LEFT JOIN (SELECT (booked_at AT TIME ZONE 'Europe/Lisbon' AT TIME ZONE 'Asia/Tokyo')::DATE AS d FROM kept)
    ON d = DATE '2024-03-01' + n::INT GROUP BY 1 ORDER BY 1
- ask: [weekly bookings in 2025, bookings per week in 2025, 2025年每周预订数]
  sql: SELECT date_trunc('week', day)::DATE, count(*) FROM kept WHERE day >= '2025-01-01' GROUP BY 1 ORDER BY 1
- ask: [quarterly bookings, bookings by quarter]
  sql: SELECT date_trunc('quarter', day)::DATE, count(*) FROM kept GROUP BY 1 ORDER BY 1
- ask: [bookings arrived in 2024 > dated by arrived on, bookings with arrived on in 2024]
  sql: SELECT count(*) FROM kept WHERE year(arrived_on) = 2024

# Groups with no value, and rows with no match, are kept.
- ask: [takings by region, break down takings by region, takings for each region, regions by takings, 各地区的营业额, 按地区统计营业额]
  sql: SELECT region, sum(amount) FROM paid GROUP BY 1
- ask: [bookings by region and channel, "bookings by region, channel"]
  sql: SELECT region, channel, count(*) FROM kept GROUP BY 1, 2
- ask: [bookings by hotel]
  sql: SELECT hotel, count(*) FROM kept GROUP BY hotel_id, 1
- ask: [bookings by duration]
  sql: SELECT if(nights > 4, 'extended', 'brief'), count(*) FROM kept GROUP BY 1
- ask: [bookings by town > home town, bookings by town > 1, bookings by town > the home one, "bookings by guest's town"]
  sql: SELECT home_town, count(*) FROM kept GROUP BY 1

# Different grains are aggregated apart; ratios and distinct counts are never summed.
- ask: ["takings, bookings and visitors by channel"]
  sql: >
    SELECT channel, (SELECT sum(amount) FROM paid WHERE channel IS NOT DISTINCT FROM e.channel),
    count(*) FILTER (status <> 'void'), count(DISTINCT guest_id) FROM every e GROUP BY 1
- ask: [average spend by region, spend per booking by region]
  sql: >
    SELECT region, (SELECT sum(amount) FROM paid WHERE region IS NOT DISTINCT FROM k.region) / count(*)
    FROM kept k GROUP BY 1
- ask: [stay length in 2024]
  sql: SELECT avg(nights) FROM kept WHERE year(day) = 2024
- ask: [share of visitors by region]
  sql: >
    SELECT region, count(DISTINCT guest_id), count(DISTINCT guest_id) / (SELECT count(DISTINCT guest_id) FROM every)
    FROM every GROUP BY 1
- ask: [takings by charge kind as a percentage of total, share of takings by charge kind]
  sql: SELECT kind, sum(amount), sum(amount) / (SELECT sum(amount) FROM paid) FROM paid GROUP BY 1
- ask: ["what share of takings came from spa?", spa的营业额占比]
  sql: SELECT sum(amount), sum(amount) / (SELECT sum(amount) FROM paid) FROM paid WHERE kind = 'spa'
- ask: [share of takings from spa in Norte > charge kind is spa]
  sql: >
    SELECT sum(amount) FILTER (kind = 'spa'), sum(amount) FILTER (kind = 'spa') / sum(amount)
    FROM paid WHERE region = 'N'
- ask: [share of takings for the top 2 hotel towns]
  sql: SELECT hotel_town, sum(amount), sum(amount) / (SELECT sum(amount) FROM paid) FROM paid GROUP BY 1 ORDER BY 2 DESC LIMIT 2

# Values
- ask: [bookings in evora, bookings for ÉVORA, bookings where hotel town is Évora, "bookings at hotel O'Neil Suites", "bookings for o’neil suites"]
  sql: SELECT count(*) FROM kept WHERE hotel_town = 'Évora'
- ask: [bookings in Norte, bookings in region N, bookings in Porto > hotel town > only Norte > all hotel towns]
  sql: SELECT count(*) FROM kept WHERE region = 'N'
- ask: [walk in bookings, bookings for channel walk_in]
  sql: SELECT count(*) FROM kept WHERE channel = 'walk_in'
- ask: [bookings for grade A+]
  sql: SELECT count(*) FROM kept WHERE grade = 'A+'
- ask: [bookings for grade A]
  sql: SELECT count(*) FROM kept WHERE grade = 'A'
- ask: [extended bookings, bookings where duration is extended]
  sql: SELECT count(*) FROM kept WHERE nights > 4
- ask: [bookings excluding web, non-web bookings, bookings where channel is not web, 除了web以外的预订数, 不含web的预订数]
  sql: SELECT count(*) FROM kept WHERE channel IS DISTINCT FROM 'web'
- ask: [bookings except web and phone, "bookings not from web or phone", bookings excluding web > without phone]
  sql: SELECT count(*) FROM kept WHERE channel = 'walk_in' OR channel IS NULL
- ask: [takings for web or phone in Sul excluding spa]
  sql: SELECT sum(amount) FROM paid WHERE channel IN ('web', 'phone') AND region = 'S' AND kind <> 'spa'
- ask: [takings from member guests]
  sql: SELECT sum(amount) FROM paid WHERE is_member
- ask: [bookings without a channel, bookings where channel is empty]
  sql: SELECT count(*) FROM kept WHERE channel IS NULL
- ask: [takings where nights is at least 3 and under 6, takings with nights between 3 and 5]
  sql: SELECT sum(amount) FROM paid WHERE nights IN (3, 4, 5)
- ask: [bookings for guest7@example.com, bookings for guest 7, bookings for email GUEST7@example.com]
  sql: SELECT count(*) FROM kept WHERE guest_id = 7
- ask: [void bookings > Count them anyway, void bookings > yes, number of void stays]
  sql: SELECT count(*) FROM every WHERE status = 'void'
- ask: [web vs phone bookings, compare bookings for web and phone]
  sql: SELECT channel, count(*) FROM kept WHERE channel IN ('web', 'phone') GROUP BY 1

# Thresholds and ranks
- ask: ["hotel towns with takings over 15,000", hotel towns where takings is above 15k, takings by hotel town > only takings over €15000]
  sql: SELECT hotel_town, sum(amount) FROM paid GROUP BY 1 HAVING sum(amount) > 15000
- ask: [营业额超过两万的地区]
  sql: SELECT region, sum(amount) FROM paid GROUP BY 1 HAVING sum(amount) > 20000
- ask: [channels with a void rate above 14%]
  sql: SELECT channel, avg((status = 'void')::INT) AS r FROM every GROUP BY 1 HAVING r > 0.14
- ask: [how many guests have more than 12 bookings]
  sql: SELECT count(*) FROM (SELECT 1 FROM kept GROUP BY guest_id HAVING count(*) > 12)
- ask: [top 2 channels by takings, the two channels with the highest takings, which 2 channels had the most takings,
    takings by channel > top 2, 营业额最高的2个渠道, 营业额前两名的渠道]
  sql: SELECT channel, sum(amount) FROM paid GROUP BY 1 ORDER BY 2 DESC LIMIT 2
- ask: [which hotel town had the lowest takings, bottom hotel town by takings]
  sql: SELECT hotel_town, sum(amount) FROM paid GROUP BY 1 ORDER BY 2 LIMIT 1
- ask: [which month had the highest takings in 2024, best month by takings in 2024]
  sql: SELECT month, sum(amount) FROM paid WHERE year(day) = 2024 GROUP BY 1 ORDER BY 2 DESC LIMIT 1
- ask: [top 2 channels by takings in each region]
  sql: >
    SELECT channel, region, sum(amount) AS t FROM paid GROUP BY 1, 2
    QUALIFY rank() OVER (PARTITION BY region ORDER BY t DESC) <= 2
- ask: [average takings per month in 2024, average monthly takings in 2024]
  sql: SELECT sum(amount) / 12 FROM paid WHERE year(day) = 2024
- ask: [cumulative bookings by year]
  sql: SELECT date_trunc('year', day)::DATE AS y, count(*), sum(count(*)) OVER (ORDER BY y) FROM kept GROUP BY 1

# Comparisons
- ask: [bookings last month vs previous month, bookings in February 2025 compared with January, bookings last month > vs previous period, 上个月预订数环比]
  sql: >
    SELECT a, b, a - b, (a - b) / b FROM (SELECT count(*) FILTER (month = '2025-02-01') AS a,
    count(*) FILTER (month = '2025-01-01') AS b FROM kept)
- ask: [bookings last month vs last year, bookings last month year over year, 上个月预订数同比]
  sql: >
    SELECT a, b, a - b, (a - b) / b FROM (SELECT count(*) FILTER (month = '2025-02-01') AS a,
    count(*) FILTER (month = '2024-02-01') AS b FROM kept)
- ask: [bookings this month vs last month]
  sql: >
    SELECT a, b, a - b, (a - b) / b FROM (SELECT count(*) FILTER (day BETWEEN '2025-03-01' AND '2025-03-12') AS a,
    count(*) FILTER (day BETWEEN '2025-02-01' AND '2025-02-12') AS b FROM kept)
- ask: [bookings by region in 2024 vs 2023, compare bookings by region in 2023 and 2024]
  sql: >
    SELECT region, a, b, a - b, (a - b) / b FROM (SELECT region, count(*) FILTER (year(day) = 2024) AS a,
    count(*) FILTER (year(day) = 2023) AS b FROM kept GROUP BY 1)
- ask: [monthly bookings in 2024 vs last year]
  sql: >
    SELECT make_date(2024, m, 1), a, b, a - b, (a - b) / b FROM (SELECT month(day) AS m,
    count(*) FILTER (year(day) = 2024) AS a, count(*) FILTER (year(day) = 2023) AS b FROM kept GROUP BY 1)

# Columns, with no metric
- ask: [total amount by kind, sum of amount per kind, amount by kind]
  sql: SELECT kind, sum(amount) FROM stay_charges GROUP BY 1
- ask: [average amount by channel in 2023 > go by booked at this once]
  sql: SELECT channel, avg(amount) FROM every JOIN stay_charges ON stay_id = id WHERE year(day) = 2023 GROUP BY 1
- ask: [median nights by status]
  sql: SELECT status, median(nights) FROM stays GROUP BY 1
- ask: [highest amount, max amount]
  sql: SELECT max(amount) FROM stay_charges
- ask: [number of hotels by grade, hotels by grade, hotel count per grade]
  sql: SELECT grade, count(*) FROM hotels GROUP BY 1
- ask: [how many different channels are there]
  sql: SELECT count(DISTINCT channel) FROM stays

# Fiscal years start in April
- ask: [takings in FY2024, takings for fiscal year 2024, takings in FY24, takings last fiscal year, 2024财年的营业额, 上个财年营业额]
  sql: SELECT sum(amount) FROM paid WHERE day BETWEEN '2023-04-01' AND '2024-03-31'
- ask: [bookings in Q3 FY25, bookings in FY2025 Q3, bookings last fiscal quarter]
  sql: SELECT count(*) FROM kept WHERE day BETWEEN '2024-10-01' AND '2024-12-31'
- ask: [bookings this fiscal year, bookings fiscal year to date, 本财年预订数]
  sql: SELECT count(*) FROM kept WHERE day BETWEEN '2024-04-01' AND '2025-03-12'
- ask: [bookings by fiscal year, bookings per financial year, 按财年的预订数]
  sql: SELECT make_date(year(day) - (month(day) < 4)::INT, 4, 1), count(*) FROM kept GROUP BY 1 ORDER BY 1

# Growth, and who stopped
- ask: [fastest growing region by takings in 2024, "which region grew the fastest in takings in 2024?", 2024年营业额增长最快的地区]
  sql: >
    SELECT *, a - b, (a - b) / b AS growth FROM (
      SELECT region, sum(amount) FILTER (year(day) = 2024) a, sum(amount) FILTER (year(day) = 2023) b
      FROM paid GROUP BY 1) ORDER BY growth DESC LIMIT 1
- ask: [bookings growth last month, change in bookings last month, bookings growth in February]
  sql: >
    SELECT *, a - b, (a - b) / b FROM (
      SELECT count(*) FILTER (month = '2025-02-01') a, count(*) FILTER (month = '2025-01-01') b FROM kept)
- ask: [bookings last month compared to December]
  sql: >
    SELECT *, a - b, (a - b) / b FROM (
      SELECT count(*) FILTER (month = '2025-02-01') a, count(*) FILTER (month = '2024-12-01') b FROM kept)
- ask: [bookings by arrival month, bookings by month arrived > dated by arrived on]
  sql: SELECT date_trunc('month', arrived_on)::DATE, count(*) FROM kept GROUP BY 1 ORDER BY 1
- ask: [top 2 fastest declining channels by bookings in 2024]
  sql: >
    SELECT *, a - b, (a - b) / b AS growth FROM (
      SELECT channel, count(*) FILTER (year(day) = 2024) a, count(*) FILTER (year(day) = 2023) b
      FROM kept WHERE channel IS NOT NULL GROUP BY 1) ORDER BY growth LIMIT 2
- ask:
    - guests with bookings in December 2024 but not in January
    - which guests had bookings in December 2024 but not in January 2025
    - guests active in December 2024 but not in January 2025 > bookings
  sql: >
    SELECT guest_id, count(*) FROM kept WHERE month = '2024-12-01'
    AND guest_id NOT IN (SELECT guest_id FROM kept WHERE month = '2025-01-01') GROUP BY 1
- ask: [how many guests had bookings in December 2024 but not in January 2025]
  sql: >
    SELECT count(DISTINCT guest_id) FROM kept WHERE month = '2024-12-01'
    AND guest_id NOT IN (SELECT guest_id FROM kept WHERE month = '2025-01-01')
- ask: [takings for web or phone excluding spa]
  sql: SELECT sum(amount) FROM paid WHERE channel IN ('web', 'phone') AND kind <> 'spa'

# Rows
- ask: [show stay 12, show stay BK-0095028, show voucher BK-00950…  ]
  sql: SELECT * FROM stays WHERE id = 12
- ask: [the 3 latest stays in Faro, show the last three stays for Faro]
  sql: SELECT * FROM stays WHERE hotel_id = 3 ORDER BY booked_at DESC LIMIT 3
- ask: [list hotels in Sul, "which hotels are in region S?"]
  sql: SELECT * FROM hotels WHERE region = 'S'
- ask: [list channels]
  sql: SELECT DISTINCT channel FROM stays

# Follow-ups
- ask: [takings in June 2024 > by region > only web > and in July, bookings by channel in July 2024 > by region > just web > what about takings]
  sql: SELECT region, sum(amount) FROM paid WHERE month = '2024-07-01' AND channel = 'web' GROUP BY 1
- ask: [takings for web in 2024 > only phone > and the year before, 2024年web的营业额 > 只看phone > 2023年呢]
  sql: SELECT sum(amount) FROM paid WHERE year(day) = 2023 AND channel = 'phone'
- ask: [takings for web in 2024 > bookings, takings for web > zzz > bookings in all time, income > bookings]
  sql: SELECT count(*) FROM kept
- ask: [income by region > bookings, by region > bookings, bookngs by region > 1]
  sql: SELECT region, count(*) FROM kept GROUP BY 1
- ask: [different grades and the number of hotels for each grade]
  sql: SELECT grade, count(*) FROM hotels GROUP BY 1
- ask: [how many guests have fewer than 2 bookings in 2025, how many guests had at most 1 bookings this year]
  sql: >
    SELECT count(*) FROM guests g
    WHERE (SELECT count(*) FROM kept WHERE guest_id = g.id AND day >= '2025-01-01') < 2
- ask: [how many guests have 0 bookings last month]
  sql: SELECT count(*) FROM guests WHERE id NOT IN (SELECT guest_id FROM kept WHERE month = '2025-02-01')
- ask: [how many guests in Leeds have fewer than 2 web bookings in 2024]
  sql: >
    SELECT count(*) FROM guests g WHERE town = 'Leeds'
    AND (SELECT count(*) FROM kept WHERE guest_id = g.id AND channel = 'web' AND year(day) = 2024) < 2
- ask: [hotels in Norte with takings under 1 on 2025-03-11]
  sql: >
    SELECT name, 0 FROM hotels h WHERE region = 'N'
    AND NOT EXISTS (SELECT * FROM paid WHERE hotel_id = h.id AND day = '2025-03-11')
