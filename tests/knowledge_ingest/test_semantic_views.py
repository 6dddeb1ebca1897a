"""Figures from a Snowflake semantic view, against SQL that was written without it."""

import duckdb
import pytest

from steward.bot.service.ingest import ingest
from tests.knowledge_ingest.test_dbt import figures
from tests.support.metrics import business

TABLES = """
CREATE TABLE ports AS FROM (VALUES (1, 'Oban', 30), (2, 'Mull', 10), (3, 'Iona', 5)) t(id, town, berths);
CREATE TABLE crew AS FROM (VALUES (1, 'deck', NULL), (2, 'bridge', 1), (3, 'galley', 2)) t(id, post, boss_id);
CREATE TABLE ferries AS FROM (VALUES (1, 'red', DATE '2024-01-05'), (2, 'red', DATE '2024-02-05'),
    (3, 'blue', DATE '2024-02-06'), (4, 'blue', DATE '2024-03-01')) t(id, livery, launched);
CREATE TABLE crossings AS SELECT i::INT AS id, DATE '2024-11-01' + (i // 2)::INT AS sailed,
    1 + (i % 3)::INT AS from_port, 1 + (i % 2)::INT AS to_port, 1 + (i % 7 % 3)::INT AS ferry_id,
    1 + (i % 5 % 3)::INT AS skipper_id, (i * 37 % 101)::INT AS fare FROM range(300) t(i);
CREATE TABLE tanks AS SELECT f::INT AS ferry_id, DATE '2025-01-06' + (7 * w)::INT AS dipped,
    (100 * f + w * 13 % 7)::INT AS litres FROM range(1, 3) a(f), range(10) b(w);
CREATE TABLE charters AS FROM (VALUES (1, DATE '2024-01-01', 'north'), (1, DATE '2025-01-15', 'south'),
    (2, DATE '2024-12-01', 'south')) t(ferry_id, since, operator);
CREATE TABLE licences AS FROM (VALUES (1, DATE '2024-01-01', DATE '2024-12-01', 'junior'),
    (1, DATE '2025-01-01', NULL, 'senior'), (2, DATE '2024-01-01', NULL, 'junior')) t(crew_id, granted, lapsed, grade);
CREATE TABLE calendar AS SELECT DATE '2024-11-01' + i::INT AS day, year(day) AS yr, month(day) AS mo FROM range(200) t(i);
CREATE TABLE bookings AS SELECT sailed - 9 AS booked, sailed, fare AS paid FROM crossings WHERE id > 20;
CREATE TABLE repairs AS FROM (VALUES (1, 1, DATE '2025-01-02', 70), (2, 1, DATE '2025-01-03', 5),
    (3, 2, DATE '2025-01-09', 40), (4, 3, DATE '2025-02-01', NULL), (5, 9, DATE '2025-02-01', 8)) t(id, ferry_id, done, bill);
"""  # noqa: E501
VIEW = """
name: Sea
tables:
  - name: crossings
    base_table: {database: D, schema: S, table: CROSSINGS}
    primary_key: {columns: [id]}
    time_dimensions:
      - {name: sail_day, expr: sailed}
      - {name: sail_month, expr: "DATE_TRUNC('month', sailed)"}
    dimensions:
      - {name: sail_year, expr: YEAR(sailed)}
      - {name: fare_rank, expr: RANK() OVER (ORDER BY fare)}
    metrics:
      - {name: takings, expr: SUM(fare)}
      - {name: trips, expr: COUNT(*), access_modifier: private_access}
      - {name: skippers_used, expr: COUNT(DISTINCT skipper_id)}
      - {name: yield, expr: takings / trips}
      - {name: high_fare, expr: PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY fare)}
      - {name: low_fare, expr: "APPROX_PERCENTILE(fare, 0.1)"}
      - name: haul
        expr: SUM(takings) OVER (PARTITION BY EXCLUDING sail_day, sail_year ORDER BY sail_day)
      - name: pace
        expr: >
          SUM(takings) OVER (PARTITION BY EXCLUDING crossings.sail_day ORDER BY crossings.sail_day
          RANGE BETWEEN INTERVAL '6 days' PRECEDING AND CURRENT ROW)
      - name: trend
        expr: >
          AVG(takings) OVER (PARTITION BY EXCLUDING sail_day ORDER BY sail_day
          ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)
      - name: swell
        expr: >
          SUM(SUM(fare)) OVER (PARTITION BY EXCLUDING sail_month ORDER BY sail_month
          ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)
      - name: season
        expr: SUM(takings) OVER (PARTITION BY sail_year ORDER BY sail_day ROWS UNBOUNDED PRECEDING)
      - name: gain
        expr: takings - LAG(takings) OVER (PARTITION BY EXCLUDING sail_month ORDER BY sail_month)
      - name: old_yield
        expr: LAG(yield, 1) OVER (PARTITION BY EXCLUDING sail_month ORDER BY sail_month)
      - name: reach
        expr: SUM(skippers_used) OVER (PARTITION BY EXCLUDING sail_day ORDER BY sail_day)
      - name: outlook
        expr: LEAD(takings) OVER (PARTITION BY EXCLUDING sail_day ORDER BY sail_day)
      - name: spread
        expr: SUM(takings) OVER (PARTITION BY EXCLUDING sail_day, ferries.livery ORDER BY sail_day)
      - name: fare
        synonyms: [slice]
        expr: SUM(crossings.takings) OVER (PARTITION BY ferries.livery)
  - name: origin
    base_table: {database: D, schema: S, table: PORTS}
    dimensions: [{name: town, expr: town}]
    metrics: [{name: moorings, expr: SUM(berths)}]
  - name: destination
    base_table: {database: D, schema: S, table: PORTS}
    dimensions: [{name: town, expr: town}]
  - name: crew
    base_table: {database: D, schema: S, table: CREW}
  - name: boss
    base_table: {database: D, schema: S, table: CREW}
    dimensions: [{name: boss_post, expr: post}]
  - name: ferries
    base_table: {database: D, schema: S, table: FERRIES}
    primary_key: {columns: [id]}
    dimensions: [{name: livery, expr: livery}]
    facts: [{name: spent, expr: SUM(repairs.bill)}]
    metrics:
      - {name: costly, expr: COUNT_IF(repairs.upkeep > 50)}
      - {name: sound, expr: "SUM(IFF(COUNT(repairs.id) = 0, 1, 0))"}
      - {name: dearest, expr: MAX(spent)}
  - name: tanks
    base_table: {database: D, schema: S, table: TANKS}
    time_dimensions: [{name: dip, expr: dipped}]
    dimensions: [{name: dip_year, expr: YEAR(dipped)}]
    metrics:
      - name: fuel
        expr: SUM(litres)
        non_additive_dimensions: [{dimension: dip_year}, {table: tanks, dimension: dip}]
      - name: bunker
        expr: SUM(litres)
        non_additive_dimensions: [{table: tanks, dimension: dip, sort_direction: descending}]
      - {name: ballast, expr: SUM(litres), non_additive_dimensions: [{dimension: ferry_id}]}
      - {name: reserve, expr: ballast - 1}
      - name: old_fuel
        expr: LAG(SUM(litres), 2) OVER (PARTITION BY EXCLUDING dip ORDER BY dip)
  - name: repairs
    base_table: {database: D, schema: S, table: REPAIRS}
    time_dimensions: [{name: done, expr: done}]
    metrics:
      - {name: upkeep, expr: SUM(bill)}
      - {name: old_upkeep, expr: LAG(upkeep) OVER (PARTITION BY EXCLUDING done ORDER BY done)}
  - name: charters
    base_table: {database: D, schema: S, table: CHARTERS}
    dimensions: [{name: operator, expr: operator}]
  - name: licences
    base_table: {database: D, schema: S, table: LICENCES}
    dimensions: [{name: grade, expr: grade}]
relationships:
  - {name: a, left_table: crossings, right_table: origin,
     relationship_columns: [{left_column: from_port, right_column: id}]}
  - {name: b, left_table: crossings, right_table: destination,
     relationship_columns: [{left_column: to_port, right_column: id}]}
  - {name: c, left_table: crossings, right_table: ferries,
     relationship_columns: [{left_column: ferry_id, right_column: id}]}
  - {name: d, left_table: crossings, right_table: crew,
     relationship_columns: [{left_column: skipper_id, right_column: id}]}
  - {name: e, left_table: crew, right_table: boss,
     relationship_columns: [{left_column: boss_id, right_column: id}]}
  - {name: f, left_table: repairs, right_table: ferries,
     relationship_columns: [{left_column: ferry_id, right_column: id}]}
  - name: g
    left_table: crossings
    right_table: charters
    relationship_columns:
      - {left_column: ferry_id, right_column: ferry_id}
      - {left_column: sailed, right_column: since, type: asof}
  - name: h
    left_table: crossings
    right_table: licences
    relationship_columns:
      - {left_column: skipper_id, right_column: crew_id}
      - {left_column: sailed, type: range, right_range: {start_column: granted, end_column: lapsed}}
verified_queries:
  - name: best_towns
    question: Where do the best crossings start?
    sql: >
      SELECT * FROM SEMANTIC_VIEW(sea METRICS crossings.takings DIMENSIONS origin.town
      WHERE ferries.livery = 'red' AND crossings.sail_day >= '2025-01-01')
      ORDER BY takings DESC LIMIT 2
  - name: board_pack
    sql: SELECT sail_month, SUM(fare) AS total FROM __crossings WHERE sail_year = 2024 GROUP BY 1
  - name: deep_dive
    sql: SELECT SUM(fare) FROM __crossings c JOIN __ferries f ON f.id = c.ferry_id
"""
# The same tables, where one logical table is reached in two ways, and ferries have a date.
TWO_WAYS = """
name: Sea
tables:
  - name: crossings
    base_table: {database: D, schema: S, table: CROSSINGS}
    metrics:
      - {name: inbound, expr: SUM(ports.berths * fare), using_relationships: [arrival]}
      - {name: either, expr: SUM(ports.berths * fare)}
  - name: ports
    base_table: {database: D, schema: S, table: PORTS}
    dimensions: [{name: town, expr: town}]
  - name: ferries
    base_table: {database: D, schema: S, table: FERRIES}
    time_dimensions: [{name: launched, expr: launched}]
    facts: [{name: spent, expr: SUM(repairs.bill)}, {name: jobs, expr: COUNT(repairs.id)}]
    metrics:
      - {name: outlay, expr: SUM(spent)}
      - {name: burden, expr: AVG(ferries.spent)}
      - {name: wear, expr: AVG(jobs)}
  - name: repairs
    base_table: {database: D, schema: S, table: REPAIRS}
    time_dimensions: [{name: done, expr: done}]
  - name: charters
    base_table: {database: D, schema: S, table: CHARTERS}
  - name: calendar
    base_table: {database: D, schema: S, table: CALENDAR}
    time_dimensions: [{name: day, expr: day}]
  - name: bookings
    base_table: {database: D, schema: S, table: BOOKINGS}
    metrics:
      - {name: intake, expr: SUM(paid), using_relationships: [booking]}
      - {name: turnover, expr: SUM(paid), using_relationships: [sailing]}
      - name: tally
        expr: SUM(intake) OVER (PARTITION BY calendar.yr, calendar.mo ORDER BY calendar.day)
      - {name: cycle, expr: SUM(intake) OVER (PARTITION BY calendar.mo ORDER BY calendar.day)}
relationships:
  - {name: booking, left_table: bookings, right_table: calendar,
     relationship_columns: [{left_column: booked, right_column: day}]}
  - {name: sailing, left_table: bookings, right_table: calendar,
     relationship_columns: [{left_column: sailed, right_column: day}]}
  - {name: departure, left_table: crossings, right_table: ports,
     relationship_columns: [{left_column: from_port, right_column: id}]}
  - {name: arrival, left_table: crossings, right_table: ports,
     relationship_columns: [{left_column: to_port, right_column: id}]}
  - {name: mended, left_table: repairs, right_table: ferries,
     relationship_columns: [{left_column: ferry_id, right_column: id}]}
  - name: first_charter
    left_table: ferries
    right_table: charters
    relationship_columns:
      - {left_column: id, right_column: ferry_id}
      - {left_column: launched, right_column: since, type: asof}
"""
DAYS = "(SELECT sailed, sum(fare) AS x FROM crossings GROUP BY 1)"
MONTHS = (
    "(SELECT date_trunc('month', sailed) m, sum(fare) x, avg(fare) y FROM crossings GROUP BY 1)"
)


def imported(folder, view):
    chat = business(folder / "p", TABLES, "", "2025-03-30")
    (path := folder / "sea.yaml").write_text(view)
    chat.warnings = ingest(folder / "p", path).warnings
    return chat


@pytest.fixture(scope="module")
def sea(tmp_path_factory):
    return imported(tmp_path_factory.mktemp("sea"), VIEW)


@pytest.fixture(scope="module")
def two_ways(tmp_path_factory):
    return imported(tmp_path_factory.mktemp("two_ways"), TWO_WAYS)


@pytest.fixture(scope="module")
def expected():
    with duckdb.connect() as database:
        database.execute(TABLES)
        yield lambda sql: figures(database.sql(sql).fetchall())


def answered(chat, *messages):
    answer = chat(*messages)
    assert answer.status == "answered", (answer.text, answer.options, chat.warnings)
    return figures(answer.evidence[0].rows)


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("fuel in January 2025", "SELECT sum(litres) FROM tanks WHERE dipped = '2025-01-27'"),
        ("bunker in February 2025", "SELECT sum(litres) FROM tanks WHERE dipped = '2025-02-03'"),
        ("yield", "SELECT avg(fare) FROM crossings"),
        ("high fare", "SELECT quantile_cont(fare, 0.9) FROM crossings"),
        ("low fare", "SELECT quantile_cont(fare, 0.1) FROM crossings"),
        ("haul by month", f"SELECT m, sum(x) OVER (ORDER BY m) FROM {MONTHS}"),
        (
            "pace by day in January 2025",
            f"SELECT sailed, sum(x) OVER (ORDER BY sailed ROWS 6 PRECEDING) FROM {DAYS} "
            "QUALIFY month(sailed) = 1",
        ),
        (
            "trend by day in November 2024",
            f"SELECT sailed, avg(x) OVER (ORDER BY sailed ROWS 2 PRECEDING) FROM {DAYS} "
            "QUALIFY month(sailed) = 11",
        ),
        ("swell by month", f"SELECT m, sum(x) OVER (ORDER BY m ROWS 2 PRECEDING) FROM {MONTHS}"),
        (
            "season by month",
            f"SELECT m, sum(x) OVER (PARTITION BY year(m) ORDER BY m) FROM {MONTHS}",
        ),
        (
            "gain in February 2025",
            f"SELECT x - lag(x) OVER (ORDER BY m) FROM {MONTHS} QUALIFY month(m) = 2",
        ),
        ("old yield in February 2025", f"SELECT y FROM {MONTHS} WHERE month(m) = 1"),
        (
            "takings by origin town and destination town",
            "SELECT a.town, b.town, sum(fare) FROM crossings JOIN ports a ON a.id = from_port "
            "JOIN ports b ON b.id = to_port GROUP BY ALL",
        ),
        (
            "takings by boss post",
            "SELECT b.post, sum(fare) FROM crossings JOIN crew c ON c.id = skipper_id "
            "LEFT JOIN crew b ON b.id = c.boss_id GROUP BY 1",
        ),
        (
            "takings by operator",
            "SELECT operator, sum(fare) FROM crossings c ASOF LEFT JOIN charters h "
            "ON h.ferry_id = c.ferry_id AND sailed >= since GROUP BY 1",
        ),
        (
            "takings by grade",
            "SELECT grade, sum(fare) FROM crossings LEFT JOIN licences ON crew_id = skipper_id "
            "AND sailed >= granted AND sailed < coalesce(lapsed, '2100-01-01') GROUP BY 1",
        ),
        ("costly", "SELECT 1"),
        ("sound by livery", "SELECT 'blue', 1"),
        (
            "Where do the best crossings start?",
            "SELECT town, sum(fare) FROM crossings JOIN ports p ON p.id = from_port "
            "WHERE ferry_id < 3 AND year(sailed) = 2025 GROUP BY 1 ORDER BY 2 DESC LIMIT 2",
        ),
        ("board pack", f"SELECT m, x FROM {MONTHS} WHERE year(m) = 2024"),
    ],
)
def test_a_view_gives_the_figures_that_its_sql_means(sea, expected, question, sql):
    assert answered(sea, question) == expected(sql)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("reach", "do not combine"),
        ("outlook", "LEAD"),
        ("spread", "not of time"),
        ("total fare", "forwards in time"),
        ("slice by month", "forwards in time"),
        ("moorings", "only a role"),
        ("dearest", "another table's grain"),
        ("ballast", "other than one date"),
        ("reserve", "needs ballast"),
        ("old upkeep", "does not hold every day"),
        ("takings by fare rank", "window function"),
    ],
)
def test_a_skipped_name_gets_the_reason(sea, name, reason):
    answer = sea(name)
    assert answer.status != "answered" and reason in answer.text, answer.text


def test_rows_are_counted_in_the_unit_that_the_data_shows(sea):
    [offset] = sea.project.catalogs.current().metric("old_fuel").timing.offsets
    assert (offset.length.count, offset.length.unit) == (2, "week")


def test_a_private_metric_is_not_offered_and_a_join_is_no_saved_query(sea):
    assert sea("trips").status != "answered"
    assert any("the verified query deep_dive" in warning for warning in sea.warnings)


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("inbound", "SELECT sum(berths * fare) FROM crossings JOIN ports p ON p.id = to_port"),
        ("intake in January 2025", "SELECT sum(paid) FROM bookings WHERE month(booked) = 1"),
        ("turnover in January 2025", "SELECT sum(paid) FROM bookings WHERE month(sailed) = 1"),
        (
            "tally on 9 February 2025",
            "SELECT sum(paid) FROM bookings WHERE month(booked) = 2 AND day(booked) <= 9",
        ),
        ("outlay", "SELECT 70 + 5 + 40"),
        ("outlay in January 2024", "SELECT 70 + 5"),
        ("burden", "SELECT (75 + 40) / 2"),
        ("wear by month", "VALUES ('2024-01-01', 2), ('2024-02-01', 1), ('2024-03-01', 0)"),
    ],
)
def test_a_metric_takes_its_own_way_and_grain(two_ways, expected, question, sql):
    assert answered(two_ways, question) == expected(sql)


def test_a_way_that_is_not_certain_is_never_guessed(two_ways):
    assert "several relationships" in two_ways("either").text
    assert "other than a period" in two_ways("cycle").text
    assert len(two_ways("inbound by town").options) == 2
    assert any("repairs have another date" in warning for warning in two_ways.warnings)
