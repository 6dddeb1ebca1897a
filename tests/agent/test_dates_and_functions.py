"""A date's verb is not counted, a period keeps its date, and a function reaches a whole list."""

import duckdb
import pytest

from steward.bot.service.setup import init_project
from tests.support import hotels

PARCELS = """
CREATE TABLE senders (sender_id INT PRIMARY KEY, town TEXT, enrolled_on DATE);
CREATE TABLE parcels (
    parcel_id INT PRIMARY KEY, sender_id INT REFERENCES senders, carrier TEXT, size TEXT,
    posted_on DATE, delivered_at DATE, returned DATE, sent_date DATE, weight INT, fee INT);
INSERT INTO senders VALUES (1, 'Ely', '2023-05-01'), (2, 'Rye', '2024-05-01');
INSERT INTO parcels VALUES
    (1, 1, 'van', 'big', '2024-06-01', '2024-06-05', NULL, '2024-06-02', 1, 10),
    (2, 1, 'van', 'big', '2025-01-30', '2025-02-03', '2025-02-09', '2025-02-01', 2, 20),
    (3, 2, 'van', 'tiny', '2025-02-01', '2025-02-03', '2025-02-09', '2025-02-01', 3, 30),
    (4, 2, 'bike', 'tiny', '2025-02-01', NULL, NULL, NULL, 10, 100);
"""
CATALOG = """
tables:
  parcels: {time: posted_on}
  senders: {time: enrolled_on}
metrics:
  postage: {table: parcels, sql: sum(fee), time: posted_on}
  load: {table: parcels, sql: avg(weight), time: posted_on, synonyms: [average load, 平均载重]}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    root = tmp_path_factory.mktemp("parcels") / "project"
    source = root.with_suffix(".duckdb")
    with duckdb.connect(source) as database:
        database.execute(PARCELS)
    init_project(root, source)
    (root / "catalog" / "parcels.yaml").write_text(CATALOG)
    with hotels.Chat(root) as chat:
        yield lambda thread: chat(*thread.split(" > "))


@pytest.mark.parametrize(
    ("thread", "expected"),
    [
        ("number of parcels delivered by van last month", [2]),
        ("how many parcels returned last month", [2]),
        ("last month, how many parcels delivered", [2]),
        ("how many parcels posted on 1 February", [2]),
        ("number of distinct posted_on", [3]),
        ("postage from senders who enrolled in 2024", [130]),
        ("postage from senders who enrolled in 2024 > only van", [30]),
        ("postage from senders who enrolled in 2024 > enrolled in 2023", [30]),
        ("how many parcels delivered last month > what about June 2024", [1]),
        ("median weight and fee", [2.5, 25]),
        ("max weight and fee last month", [10, 100]),
        ("average weight vs fee", [4, 40]),
        ("平均weight和fee", [4, 40]),
        ("weight和fee的平均值", [4, 40]),
        ("average weight and total fee", [4, 160]),
        ("average weight and postage", [4, 160]),
        ("average weight and fee over 25", [6.5]),
        ("postage with weight over 1 and not between 2 and 3", [100]),
    ],
)
def test_it_reads_rightly(ask, thread, expected):
    answer = ask(thread)
    assert answer.status == "answered", answer.text
    assert [list(row) for row in answer.evidence[0].rows] == [expected]


@pytest.mark.parametrize(
    "thread",
    [
        "how many parcels delivered",
        "how many parcels returned",
        "how many parcels sent",
        "how many returned",
        "number of parcels delivered in Ely",
        "number of parcels posted and delivered last month",
        "list parcels returned in Ely",
        "postage from parcels delivered in Ely",
        "how many parcels will be posted in April",
        "every Monday send me number of parcels delivered",
        "how many parcels delivered last month > and posted?",
        "how many parcels delivered last month > and returned?",
    ],
)
def test_a_verb_does_not_ask_for_its_dates(ask, thread):
    assert ask(thread).status == "clarify"


@pytest.mark.parametrize(
    "thread",
    [
        "postage in 2024 by enrolled year",
        "postage by enrolled year in 2024",
        "postage in 2024 from senders who enrolled",
        "postage last month from parcels delivered",
        "postage in 2024 > by enrolled year",
        "postage by enrolled year > in 2024",
        "postage from senders who enrolled in 2024 > only last month",
        "postage from senders who enrolled in 2024 > by month",
        "postage from senders who enrolled in 2024 > delivered last month",
        "how many senders enrolled in 2024 > what about postage",
        "how many parcels delivered last month > by posted week",
    ],
)
def test_a_period_does_not_move_to_another_date(ask, thread):
    *earlier, _ = thread.split(" > ")
    assert all(ask(question).status == "answered" for question in earlier)
    assert ask(thread).status == "clarify"


@pytest.mark.parametrize(
    "thread",
    [
        "average load and weight",
        "平均载重和weight",
        "the max weight and the fee",
        "highest fee and weight",
        "max fee, postage and weight",
        "max fee and posted_on",
        "max fee and",
        "number of carriers and sizes",
        "average fee > and weight too",
    ],
)
def test_it_stops_where_a_function_may_reach_further(ask, thread):
    assert ask(thread).status == "clarify"
