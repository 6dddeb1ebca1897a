"""Windows, averages, offsets, first rows and conversions, against figures worked out in Python."""

import random
from datetime import date, datetime, timedelta
from statistics import mean, median
from typing import NamedTuple

import pytest
from dateutil.relativedelta import relativedelta

from steward.agent.tasks.intent import Measure
from steward.agent.tasks.query import Query
from steward.bot.service.setup import init_project
from tests.support.metrics import Business, business

TODAY, DAY = date(2024, 6, 12), timedelta(days=1)


class Ride(NamedTuple):
    id: int
    rider: int
    dock: str
    at: datetime
    fare: int


class Pass(NamedTuple):
    rider: int
    at: datetime
    price: int


def _moment(chance):
    return datetime(2023, 11, 20) + timedelta(
        days=chance.randrange(206), hours=chance.choice([8, 17])
    )


_chance = random.Random(4)
RIDES = [
    Ride(
        id_, _chance.randrange(45), _chance.choice("NS"), _moment(_chance), _chance.randrange(1, 9)
    )
    for id_ in range(260)
]
RIDES += [
    Ride(901, 77, "N", datetime(2024, 3, 3, 8), 5),
    Ride(900, 77, "S", datetime(2024, 3, 3, 8), 2),
]
PASSES = [
    Pass(_chance.randrange(45), _moment(_chance), _chance.randrange(20, 30)) for _ in range(150)
]
PASSES += [Pass(77, datetime(2024, 3, 3, 8), 11)] * 2
BEGINS = min(ride.at.date() for ride in RIDES)


def _values(rows):
    cells = ((f"'{c}'" if isinstance(c, str | date) else str(c) for c in row) for row in rows)
    return ", ".join(f"({', '.join(row)})" for row in cells)


TABLES = f"""
CREATE TABLE rides (id INT PRIMARY KEY, rider INT, dock TEXT, taken_at TIMESTAMP, fare INT);
INSERT INTO rides VALUES {_values(RIDES)};
CREATE TABLE passes (rider INT, bought_at TIMESTAMP, price INT);
INSERT INTO passes VALUES {_values(PASSES)};
CREATE TABLE members (id INT, joined DATE, quit DATE);
INSERT INTO members VALUES (1, '2024-01-05', NULL), (2, '2024-01-09', '2024-04-10'),
  (3, '2024-02-01', '2024-05-20'), (4, '2024-03-31', '2024-06-03'), (5, '2024-04-02', NULL),
  (6, '2024-05-25', NULL), (7, '2024-06-01', NULL), (8, '2024-02-02', '2024-02-20');
CREATE TABLE repairs (shop TEXT, done DATE, parts INT, labour INT);
INSERT INTO repairs VALUES ('Quay', '2024-01-05', 4, NULL), ('Mill', '2024-03-05', 6, 10),
  ('Yard', '2024-03-06', NULL, NULL);
CREATE TABLE racks (site TEXT, counted DATE, bikes INT);
INSERT INTO racks VALUES ('A', '2024-03-01', 10), ('A', '2024-04-01', 14), ('B', '2024-04-01', 3),
  ('B', '2024-05-01', 8);
"""
CATALOG = """
tables:
  rides: {key: [id]}
dimensions:
  dock: {sql: rides.dock}
  site: {sql: racks.site}
  shop: {sql: repairs.shop}
metrics:
  takings: {table: rides, sql: sum(fare), time: taken_at}
  riders: {table: rides, sql: count(distinct rider), time: taken_at}
  mean_fare: {table: rides, sql: avg(fare), time: taken_at}
  middle_fare: {table: rides, sql: median(fare), time: taken_at}
  yield: {table: rides, sql: sum(fare) / count(distinct rider), time: taken_at}
  takings_per_rider: {formula: takings / riders}
  takings_28: {of: takings, window: 28 days}
  takings_2m: {of: takings, window: 2 months}
  takings_ever: {of: takings, window: all}
  takings_qtd: {of: takings, to_date: quarter}
  takings_28_first: {of: takings, window: 28 days, over_time: first}
  takings_28_mean: {of: takings, window: 28 days, over_time: average}
  mean_fare_28: {of: mean_fare, window: 28 days}
  middle_fare_28: {of: middle_fare, window: 28 days}
  yield_28: {of: yield, window: 28 days}
  mau: {of: riders, window: 28 days}
  riders_ever: {of: riders, window: all}
  riders_qtd: {of: riders, to_date: quarter}
  dau: {of: riders, average_per: day}
  takings_a_month: {of: takings, average_per: month}
  stickiness: {formula: dau / mau}
  prior_takings: {of: takings, offset: 1 period}
  takings_back: {of: takings, offset: 1 month}
  takings_back_twice: {of: takings_back, offset: 1 month}
  riders_back: {of: riders, offset: 10 days}
  mau_back: {of: mau, offset: 10 days}
  first_takings: {of: takings, offset_to: quarter}
  ever_at_start: {of: takings_ever, offset_to: month}
  membership: {table: members, sql: count(*), active: [joined, quit]}
  leavers: {table: members, sql: count(*), time: quit, filter: quit is not null}
  opening_membership: {of: membership, offset: 1 period}
  churn_rate: {formula: leavers / opening_membership}
  newcomers: {table: rides, sql: count(distinct rider), time: taken_at, first_per: rider}
  first_fares: {table: rides, sql: sum(fare), time: taken_at, first_per: rider}
  northern_newcomers: {of: newcomers, filter: "dock = 'N'"}
  new_to_north:
    {table: rides, sql: count(*), time: taken_at, filter: "dock = 'N'", first_per: rider}
  newcomers_ever: {of: newcomers, window: all}
  pass_sales: {table: passes, sql: sum(price), time: bought_at}
  upsold: {of: takings, converts: {to: pass_sales, by: rider, within: 7 days}}
  fleet: {table: racks, sql: sum(bikes), time: counted, grain: month, over_time: last}
  opening_fleet: {of: fleet, offset: 1 period}
  earlier_fleet: {of: fleet, offset: 1 month}
  fleet_gain: {formula: fleet - opening_fleet}
  takings_gain: {formula: takings - takings_back}
  spares: {table: repairs, sql: sum(parts), time: done}
  wages: {table: repairs, sql: sum(labour), time: done}
  upkeep: {formula: spares + wages}
  usual_wage: {table: repairs, sql: avg(labour), time: done, fill: 3}
  quote: {formula: spares + usual_wage}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  north: {grants: [{tables: [rides], rows: "dock = 'N'"}, {tables: [passes]}]}
  few: {grants: [{tables: [rides], rows: "rider < 10"}, {tables: [passes], rows: "price > 25"}]}
  recent: {grants: [{tables: [rides], rows: "taken_at >= '2024-03-01'"}]}
  counter: {metrics_only: true, min_group_size: 5, grants: [{tables: ["*"]}]}
users:
  admin: {roles: [owner]}
  north: {roles: [north]}
  few: {roles: [few]}
  recent: {roles: [recent]}
  counter: {roles: [counter]}
"""


ORDERS = """
metrics:
  spend: {table: orders, sql: sum(amount), time: placed_at}
  buyers: {table: orders, sql: count(distinct customer_id), time: placed_at}
  usual_spend: {table: orders, sql: avg(amount), time: placed_at}
  spend_2m: {of: usual_spend, window: 2 months}
  buyers_week: {of: buyers, window: 7 days}
  buyers_ytd: {of: buyers, to_date: year}
  buyers_each_day: {of: buyers, average_per: day}
  spend_back: {of: spend, offset: 1 month}
  debut: {table: orders, sql: sum(amount), time: placed_at, first_per: customer_id}
  big: {of: spend, filter: amount > 15}
  small: {of: spend, filter: amount < 15}
  traded_up: {of: small, converts: {to: big, by: customer_id, within: 2 months}}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("windows"), TABLES, CATALOG, str(TODAY), POLICY) as chat:
        yield chat


def query(measure, start=None, end=None, **more):
    measure = {"metric": measure} if isinstance(measure, str) else measure
    period = {"start": str(start), "end": str(end)} if start else None
    return {"measures": [measure], "period": period, **more}


def figures(rows):
    """By their groups. A period with no rows may be absent, empty or zero."""
    return {tuple(keys): pytest.approx(value, abs=1e-4) for *keys, value in rows if value}


def rides(first, last, dock=None):
    return [r for r in RIDES if first <= r.at.date() <= last and dock in (None, r.dock)]


def days(first, last):
    return [first + DAY * n for n in range((last - first).days + 1)]


def periods(first, last, grain):
    """Each period's name, with its first and last day between these two."""
    found = {}
    for day in days(first, last):
        start = {"day": day, "week": day - DAY * day.weekday(), "month": day.replace(day=1)}[grain]
        found.setdefault(str(start), []).append(day)
    return [(name, held[0], held[-1]) for name, held in found.items()]


def takings(rows):
    return sum(ride.fare for ride in rows)


def riders(rows):
    return len({ride.rider for ride in rows})


def quarter_of(day):
    return date(day.year, day.month - (day.month - 1) % 3, 1)


def last_28(day, dock=None):
    return rides(day - DAY * 27, day, dock)


MONTH = relativedelta(months=1)
# From a period's first day, its last day and a dock to the figure.
EXPECTED = {
    "takings_28": lambda a, b, dock: takings(last_28(b, dock)),
    "takings_2m": lambda a, b, dock: takings(rides(b + DAY - 2 * MONTH, b, dock)),
    "takings_ever": lambda a, b, dock: takings(rides(date.min, b, dock)),
    "takings_qtd": lambda a, b, dock: takings(rides(quarter_of(b), b, dock)),
    "takings_28_first": lambda a, b, dock: takings(last_28(a, dock)),
    "takings_28_mean": lambda a, b, dock: mean(takings(last_28(d, dock)) for d in days(a, b)),
    "mean_fare_28": lambda a, b, dock: mean(ride.fare for ride in last_28(b, dock)),
    "middle_fare_28": lambda a, b, dock: median(ride.fare for ride in last_28(b, dock)),
    "yield_28": lambda a, b, dock: takings(last_28(b, dock)) / riders(last_28(b, dock)),
    "mau": lambda a, b, dock: riders(last_28(b, dock)),
    "riders_ever": lambda a, b, dock: riders(rides(date.min, b, dock)),
    "riders_qtd": lambda a, b, dock: riders(rides(quarter_of(b), b, dock)),
    "dau": lambda a, b, dock: mean(riders(rides(d, d, dock)) for d in days(a, b)),
    "riders_back": lambda a, b, dock: riders(rides(a - DAY * 10, b - DAY * 10, dock)),
    "ever_at_start": lambda a, b, dock: takings(rides(date.min, b.replace(day=1), dock)),
    "mau_back": lambda a, b, dock: riders(last_28(b - DAY * 10, dock)),
}


@pytest.mark.parametrize("metric", EXPECTED)
def test_each_kind_at_each_grain(ask, metric):
    first, figure = date(2024, 3, 20), EXPECTED[metric]
    by_day = ask.rows(query(metric, first, TODAY, grain="day"))
    assert figures(by_day) == figures((str(d), figure(d, d, None)) for d in days(first, TODAY))
    by_month = ask.rows(query(metric, first, TODAY, grain="month", groups=[{"name": "dock"}]))
    assert figures(by_month) == figures(
        (name, dock, figure(a, b, dock))
        for name, a, b in periods(first, TODAY, "month")
        for dock in "NS"
    )
    north = [{"field": {"name": "dock"}, "values": ["N"]}]
    whole = ask.rows(query(metric, first, date(2024, 4, 30), filters=north))
    assert figures(whole) == figures([(figure(first, date(2024, 4, 30), "N"),)])


def test_a_window_ends_today_and_compares_with_an_earlier_one(ask):
    assert ask.rows("mau") == [(riders(last_28(TODAY)),)]
    assert ask.rows(query("mau", date(2024, 6, 1), date(2024, 6, 30))) == ask.rows("mau")
    now, before, *_ = ask.rows("mau in May 2024 vs April 2024")[0]
    assert (now, before) == (riders(last_28(date(2024, 5, 31))), riders(last_28(date(2024, 4, 30))))
    assert figures(ask.rows("riders ever by week")) == figures(
        (name, riders(rides(date.min, b))) for name, _, b in periods(BEGINS, TODAY, "week")
    )


def test_an_average_leaves_out_time_before_the_data_and_after_today(ask):
    def dau(first, last):
        return figures([(EXPECTED["dau"](first, last, None),)])

    answer = ask("dau in 2023")
    assert figures(answer.evidence[0].rows) == dau(BEGINS, date(2023, 12, 31))
    assert any("The data begins on" in notice for notice in answer.notices)
    june = query("dau", date(2024, 6, 1), date(2024, 6, 30))
    assert figures(ask.rows(june)) == dau(date(2024, 6, 1), TODAY)
    whole_months = takings(rides(date(2024, 1, 1), date(2024, 5, 31))) / 5
    assert ask.rows("takings a month this year") == [(whole_months,)]
    assert "by month" in ask(query("takings_a_month", grain="week")).text


def test_dau_over_mau_with_no_period_takes_the_windows_days(ask):
    def stickiness(first, last):
        return EXPECTED["dau"](first, last, None) / riders(last_28(last))

    assert figures(ask.rows("stickiness")) == figures([(stickiness(TODAY - DAY * 27, TODAY),)])
    assert figures(ask.rows("stickiness by month this year")) == figures(
        (name, stickiness(a, b)) for name, a, b in periods(date(2024, 1, 1), TODAY, "month")
    )


def test_offsets_of_a_flow(ask):
    def month(number, last=None):
        first = date(2024, number, 1)
        return takings(rides(first, first.replace(day=last) if last else first + MONTH - DAY))

    assert ask.rows("prior takings by month this quarter") == [
        ("2024-04-01", month(3)),
        ("2024-05-01", month(4)),
        ("2024-06-01", month(5, last=12)),
    ]
    assert ask.rows("prior takings in April 2024") == [(month(3),)]
    assert ask.rows("takings back twice in April 2024") == [(month(2),)]
    assert ask.rows("first takings by month this quarter") == [
        (f"2024-0{number}-01", month(4)) for number in (4, 5, 6)
    ]
    first, last = date(2024, 3, 25), date(2024, 5, 5)
    assert figures(ask.rows(query("takings_back", first, last, grain="day"))) == figures(
        (str(day), takings(rides(day - MONTH, day - MONTH))) for day in days(first, last)
    )
    assert figures(ask.rows(query("takings_back", first, last, grain="week"))) == figures(
        (name, takings(rides(a - MONTH, b + DAY - MONTH - DAY)))
        for name, a, b in periods(first, last, "week")
    )


def test_churn_is_over_the_close_of_the_period_before(ask):
    assert ask.rows("churn rate by month this quarter") == [
        ("2024-04-01", 1 / 4),
        ("2024-05-01", 1 / 4),
        ("2024-06-01", 1 / 4),
    ]
    assert ask.rows("churn rate this quarter") == [(3 / 4,)]
    assert ask.rows("opening membership this month") == [(4,)]
    assert ask.rows("opening membership in March 2024") == [(3,)]
    assert ask.rows("churn rate in February 2024") == [(1 / 2,)]
    answer = ask("churn rate")
    assert "May 2024" in answer.text and answer.evidence[0].rows[0][0] == 1 / 4


def firsts(among=RIDES):
    found = {}
    for ride in sorted(among, key=lambda ride: (ride.at, ride.id)):
        found.setdefault(ride.rider, ride)
    return list(found.values())


def test_a_first_row_is_the_first_ever_and_only_one(ask):
    since = [ride for ride in firsts() if ride.at.year == 2024]
    assert ask.rows("newcomers") == ask.rows("newcomers ever") == [(riders(RIDES),)]
    assert ask.rows("newcomers this year") == [(len(since),)]
    assert ask.rows("first fares this year") == [(takings(since),)]
    assert figures(ask.rows("newcomers by month and dock this year")) == figures(
        (name, dock, sum(ride in since for ride in rides(a, b, dock)))
        for name, a, b in periods(date(2024, 1, 1), TODAY, "month")
        for dock in "NS"
    )
    assert ask.rows("northern newcomers") == [(sum(ride.dock == "N" for ride in firsts()),)]
    assert ask.rows("new to north") == [(riders(rides(date.min, TODAY, "N")),)]


def test_a_later_event_goes_to_its_closest_opportunity(ask):
    first, last, credited = date(2024, 2, 1), date(2024, 4, 30), {}
    for sale in PASSES:
        near = [
            ride
            for ride in rides(first, last)
            if ride.rider == sale.rider and sale.at - DAY * 7 < ride.at <= sale.at
        ]
        if near:
            ride = min(near, key=lambda ride: (sale.at - ride.at, ride.dock))
            key = (str(ride.at.date().replace(day=1)), ride.dock)
            credited[key] = credited.get(key, 0) + sale.price
    asked = query("upsold", first, last, grain="month", groups=[{"name": "dock"}])
    assert figures(ask.rows(asked)) == credited


def test_fill_and_a_part_that_is_all_null(ask):
    assert set(ask.rows("upkeep by shop")) == {("Mill", 16), ("Quay", 4), ("Yard", None)}
    assert set(ask.rows("usual wage by shop")) == {("Mill", 10), ("Quay", 3), ("Yard", 3)}
    assert set(ask.rows("quote by shop")) == {("Mill", 16), ("Quay", 7), ("Yard", 3)}


def test_a_moving_average_reads_earlier_periods_and_counts_empty_ones(ask):
    first, last = date(2024, 4, 1), date(2024, 4, 30)
    week = {"metric": "takings", "moving_average": {"unit": "day", "count": 7}}
    assert figures(ask.rows(query(week, first, last, grain="day"))) == figures(
        (str(day), takings(rides(day - DAY * 6, day)) / 7) for day in days(first, last)
    )
    assert figures(ask.rows(query(week, first, last))) == figures(
        [(takings(rides(last - DAY * 6, last)) / 7,)]
    )
    ratio = {"metric": "takings_per_rider", "moving_average": {"unit": "month", "count": 3}}
    months = [rides(a, b) for _, a, b in periods(date(2024, 2, 1), last, "month")]
    assert figures(ask.rows(query(ratio, first, last, grain="month"))) == figures(
        [("2024-04-01", mean(takings(month) / riders(month) for month in months))]
    )


@pytest.mark.parametrize(
    "asker, words",
    [
        ("north", "newcomers"),  # an earlier ride from the other dock is hidden
        ("few", "upsold"),
        ("recent", "mau by day in March 2024"),
        ("recent", "takings ever"),
        ("recent", "prior takings in March 2024"),
        ("recent", "dau in Q1 2024"),
        ("counter", "mau by day in March 2024"),
        ("counter", "dau in March 2024"),
        ("counter", "newcomers by month"),
    ],
)
def test_hidden_rows_are_not_taken_for_none(ask, asker, words):
    answer = ask(words, asker=asker)
    assert answer.status == "refused" and not answer.evidence, answer.text


def test_a_restricted_person_gets_what_their_rows_settle(ask):
    assert ask.rows("mau", asker="north") == [(riders(last_28(TODAY, "N")),)]
    assert ask.rows("mau", asker="recent") == ask.rows("mau", asker="counter") == ask.rows("mau")
    own = [ride for ride in firsts() if ride.rider < 10 and ride.at.year == 2023]
    assert ask.rows("newcomers in 2023", asker="few") == [(len(own),)]


def test_a_change_is_unknown_where_the_data_has_no_such_period(ask):
    gains = {
        (month[5:7], site): gain for month, site, gain in ask.rows("fleet gain by month and site")
    }
    assert gains == {
        ("03", "A"): None,
        ("04", "A"): 4,
        ("04", "B"): 3,
        ("05", "A"): -14,
        ("05", "B"): 5,
        ("06", "B"): None,
    }
    assert ask.rows("fleet gain in May 2024") == [(-9,)]
    assert ask.rows("earlier fleet") == [(17,)]  # a month before the latest snapshot
    assert ask.rows("takings gain by month")[0] == ("2023-11-01", None)


WEEK, FOUR_WEEKS = {"unit": "day", "count": 7}, {"unit": "day", "count": 28}


@pytest.mark.parametrize(
    "words, measures, grain",
    [
        ("7-day moving average of takings", [{"moving_average": WEEK}], "day"),
        ("takings, seven day rolling average, by week", [{"moving_average": WEEK}], "week"),
        ("takings的7天移动平均", [{"moving_average": WEEK}], "day"),
        ("takings by day with a 7-day moving average", [{}, {"moving_average": WEEK}], "day"),
        ("takings by day | as a 7 day moving average", [{"moving_average": WEEK}], "day"),
        ("7-day moving average of riders | what about takings", [{"moving_average": WEEK}], "day"),
        ("trailing 28 days takings by day", [{"trailing": FOUR_WEEKS}], "day"),
        ("rolling 28-day takings", [{"trailing": FOUR_WEEKS}], None),
        ("takings trailing 28 days by day", [{}], "day"),
        ("monthly takings by dock", [{}], "month"),
        ("average daily takings by month", [{"average_per": "day"}], "month"),
        ("average takings per day by month", [{"average_per": "day"}], "month"),
    ],
)
def test_words_for_an_average_or_a_window(ask, words, measures, grain):
    answer = ask(*words.split(" | "))
    assert answer.status == "answered", answer.text
    asked = Query.model_validate(answer.task)
    assert asked.measures == tuple(Measure(metric="takings", **each) for each in measures)
    assert asked.grain == grain


@pytest.mark.parametrize(
    "words",
    [
        "moving average of takings",
        "riders and 7-day moving average of takings",
        "rolling 7 day membership",
        "share of mau by month",
    ],
)
def test_what_has_no_certain_figure_is_asked_back(ask, words):
    assert ask(words).status == "clarify"


def test_an_answer_says_how_its_figure_is_taken(ask):
    assert "over the 28 days up to the period's last day" in " ".join(ask("stickiness").notices)
    assert "pass sales that followed for the same rider" in " ".join(ask("upsold").notices)


def test_an_empty_window_is_zero_in_a_series(ask):
    week = {"metric": "spares", "trailing": WEEK}
    rows = ask.rows(query(week, date(2024, 1, 10), date(2024, 1, 13), grain="day"))
    assert [figure for _, figure in rows] == [4, 4, 0, 0]


def test_every_engine_gives_the_same_figures(engine, tmp_path):
    init_project(tmp_path / "project", engine.url)
    (tmp_path / "project" / "catalog" / "orders.yaml").write_text(ORDERS)
    fortnight = {"metric": "spend", "moving_average": {"unit": "day", "count": 14}}
    winter, days_in_february = ("2024-01-01", "2024-02-29"), ("2024-02-05", "2024-02-06")
    expected = [
        ("spend_2m", winter, "month", [10.1, 935.3 / 4]),
        ("buyers_week", days_in_february, "day", [1, 2]),
        ("buyers_week", ("2024-02-05", "2024-02-13"), "week", [3, 1]),
        ("buyers_ytd", winter, "month", [1, 3]),
        ("buyers_each_day", winter, "month", [1 / 27, 3 / 7]),
        ("buyers_week", ("2024-01-01", "2024-02-06"), "month", [2]),
        ("spend_back", winter, "month", [10.1]),
        ("spend_back", winter, "week", [10.1]),
        ("spend_back", winter, "day", [10.1]),
        ("debut", winter, "month", [10.1, 905]),
        ("traded_up", winter, "month", [20.2]),
        (fortnight, days_in_february, "day", [20.2 / 14, 25.2 / 14]),
    ]
    with Business(tmp_path / "project", "2024-03-10") as ask:
        for measure, period, grain, values in expected:
            rows = ask.rows(query(measure, *period, grain=grain))
            found = [value for _, value in rows if value]
            assert found == pytest.approx(values, abs=1e-4), (measure, grain)


def test_an_asked_window_a_month_ago_ends_on_that_day(ask):
    expected = takings(last_28(TODAY - MONTH))
    assert figures(ask.rows("rolling 28-day takings a month ago")) == figures([(expected,)])
