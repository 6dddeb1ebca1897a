"""Tables that the catalog does not call snapshots, and SQL that adds up their dates."""

import random
from datetime import date, timedelta

import duckdb
import pytest

from steward.bot.service.setup import init_project
from steward.catalog.levels import is_level
from steward.catalog.model import Column, Table
from tests.support.metrics import Business
from tests.support.model import GIVE_UP, finish, query, scripted_model

_random = random.Random(3)
DAYS = [date(2025, 1, 1) + timedelta(days=n) for n in range(60)]


def tank_rows():
    """`litres` wanders, `valves` seldom changes, and `pumped` is a steady flow."""
    for tank in (1, 2, 3):
        litres, valves = 900 * tank, 10 * tank
        for day in DAYS:
            litres += _random.randint(-30, 30)
            valves += _random.random() < 0.1
            yield str(day), tank, litres, valves, 500 * tank + _random.randint(-9, 9)


TANKS = list(tank_rows())
SETUP = f"""
CREATE TABLE tanks (day DATE, tank_id INT, litres INT, valves INT, pumped INT);
INSERT INTO tanks VALUES {", ".join(map(str, TANKS))};
CREATE TABLE bin_snapshots (taken_on DATE, bin TEXT, crates INT, crates_received INT);
INSERT INTO bin_snapshots VALUES ('2025-01-31', 'Upper', 5, 1), ('2025-01-31', 'Lower', 7, 2),
    ('2025-02-27', 'Upper', 4, 3), ('2025-02-27', 'Lower', 9, 4), ('2025-03-31', 'Upper', 3, 5);
CREATE TABLE licence_months (month DATE, client_id INT, mrr INT, fees INT);
INSERT INTO licence_months VALUES ('2025-01-01', 1, 10, 1), ('2025-01-01', 2, 20, 2),
    ('2025-02-01', 1, 15, 3), ('2025-02-01', 2, 25, 4);
CREATE TABLE purse_balances (day DATE, purse_id INT, balance INT);
INSERT INTO purse_balances VALUES ('2025-01-01', 1, 10), ('2025-01-01', 2, 20),
    ('2025-01-03', 3, 5), ('2025-02-01', 1, 15), ('2025-03-01', 2, 25);
CREATE TABLE queue_snapshots (taken_at TIMESTAMP, queue TEXT, backlog INT);
INSERT INTO queue_snapshots VALUES ('2025-03-01 08:00:01', 'a', 1), ('2025-03-01 08:00:02', 'b', 2),
    ('2025-03-01 20:00:01', 'a', 10), ('2025-03-01 20:00:03', 'b', 20);
CREATE TABLE inventory (id INT, item_id INT, day DATE, stock INT);
INSERT INTO inventory VALUES (1, 7, '2025-01-01', 4), (2, 8, '2025-02-01', 6);
"""
CATALOG = """
metrics:
  mrr: {table: licence_months, sql: sum(mrr), time: month}
  arr: {formula: mrr * 12}
  earned: {table: licence_months, sql: sum(mrr * 2), time: month, over_time: sum}
  clients: {table: licence_months, sql: count(distinct client_id), time: month}
  fees: {table: licence_months, sql: sum(fees), time: month}
  recent_fees: {of: fees, window: 2 months}
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snapshots")
    with duckdb.connect(folder / "data.duckdb") as database:
        database.execute(SETUP)
    init_project(folder / "project", folder / "data.duckdb", admin="admin")
    (folder / "project" / "catalog" / "metrics.yaml").write_text(CATALOG)
    return folder / "project"


@pytest.fixture(scope="module")
def ask(root):
    with Business(root, "2025-04-10") as chat:
        yield chat


def last_total(position):
    return sum(row[position] for row in TANKS if row[0] == str(DAYS[-1]))


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("total litres", last_total(2)),
        ("total valves", last_total(3)),
        ("total pumped", sum(row[4] for row in TANKS)),
        ("total crates", 3),
        ("total crates in February", 13),
        ("total crates received", 15),
        ("how many bin snapshots in February", 2),
        ("arr", 480),
        ("clients", 2),
        ("earned", 140),
        ("fees", 10),
        ("total backlog", 30),
        ("total stock", 10),
    ],
)
def test_a_snapshot_is_not_summed_and_a_flow_is(ask, question, figure):
    assert ask.rows(question) == [(figure,)]


def test_the_answer_says_so_and_offers_the_sum(ask):
    answer = ask("total crates")
    assert answer.text.startswith("As of 31 Mar 2025")
    assert any("did not add" in notice for notice in answer.notices)
    assert ask.rows("total crates", answer.suggestions[0]) == [(28,)]
    assert ask.rows({"measures": [{"metric": "arr", "over_time": "sum"}]}) == [(840,)]


def test_rows_that_are_written_on_change_are_asked_about(ask):
    assert ask("total balance").status == "clarify"
    assert ask.rows("total balance", "1") == [(45,)]
    assert ask.rows("total balance", "2") == [(25,)]


def test_the_latest_snapshot_is_compared_with_the_nearest_one(ask):
    [(now, before, *_)] = ask.rows("total crates vs last month")
    assert (now, before) == (3, 13)


@pytest.mark.parametrize(
    ("described", "level"),
    [
        ("stock_daily: day, sku | quantity", True),
        ("account_balances: *id, account_id, date | amount", True),
        ("pipeline: as_of_date, deal_id | amount", True),
        ("usage: *month, *team_id | seats", True),
        ("usage: *month, *team_id | seats_added", False),
        ("daily_sales: *day, *shop | takings", False),
        ("targets: *month, *region | mrr", False),
        ("subscriptions: *id, started_at | mrr", False),
        ("bookings: *id, date | seats", False),
        ("stock_movements: day, sku | quantity", False),
        ("inventory: *product_id, date | stock", False),
        ("orders_snapshot: *id, ordered_at | amount", False),
    ],
)
def test_names_alone_tell_a_level(described, level):
    """Each is a table, its columns with a star for the key, and the column in question."""
    name, others, figure = described.replace(" | ", ": ").split(": ")
    others = others.split(", ")
    dates = ("day", "date", "month", "_at")
    columns = [
        Column(name=each.lstrip("*"), type="", kind="date" if each.endswith(dates) else "text")
        for each in others
    ]
    columns.append(Column(name=figure, type="", kind="integer"))
    key = tuple(each[1:] for each in others if each.startswith("*"))
    table = Table(name=name, path=(name,), columns=tuple(columns), key=key)
    assert is_level(table, columns[-1]) == level


BY_MONTH = "SELECT month, sum(mrr) AS m FROM licence_months GROUP BY 1"
LATEST = "SELECT *, row_number() OVER (PARTITION BY purse_id ORDER BY day DESC) AS n"
REVIEWED = {
    "SELECT sum(mrr) * 12 FROM licence_months": "summed_level",
    "SELECT year(month), sum(l.mrr) FROM licence_months l GROUP BY 1": "summed_level",
    "SELECT count(*) FROM bin_snapshots": "summed_level",
    f"WITH t AS ({BY_MONTH}) SELECT sum(m) FROM t": "summed_level",
    "SELECT month, sum(sum(mrr)) OVER (ORDER BY month) FROM licence_months GROUP BY 1": (
        "summed_level"
    ),
    f"SELECT sum(balance) FROM ({LATEST} FROM purse_balances) t": "summed_level",
    f"SELECT sum(balance) FROM ({LATEST} FROM purse_balances) t WHERE n = 1": None,
    BY_MONTH: None,
    f"WITH t AS ({BY_MONTH}) SELECT avg(m) FROM t": None,
    "SELECT sum(mrr) FROM licence_months WHERE month = (SELECT max(month) FROM licence_months)": (
        None
    ),
    "SELECT sum(CASE WHEN month = '2025-02-01' THEN mrr ELSE 0 END) FROM licence_months": None,
    "SELECT sum(mrr) / count(DISTINCT month) FROM licence_months": None,
    "SELECT sum(mrr) AS mrr_over_dates FROM licence_months": None,
    "SELECT sum(fees) FROM licence_months": None,
    "SELECT sum(fees) AS recent_fees FROM licence_months": "timed_metric",
}


def test_the_review_finds_a_level_that_is_summed_over_dates(root):
    with scripted_model() as model:
        settings = (root / "steward.yaml").read_text()
        added = f"\nmodel: {{name: scripted, base_url: '{model.url}', voting: never}}"
        (root / "steward.yaml").write_text(settings + added)
        with Business(root, "2025-04-10") as chat:
            (root / "steward.yaml").write_text(settings)
            for sql, expected in REVIEWED.items():
                model.replies = [query(sql), finish(), GIVE_UP, GIVE_UP]
                answer = chat("ponder 12")
                found = {step.name for step in answer.trace.steps if step.kind == "check"}
                assert found - {"unchecked"} == ({expected} if expected else set()), sql
                assert bool(answer.evidence) == (expected != "summed_level"), sql
