"""Dashboards and schedules that an earlier release stored as sentences mean what they meant.

`sentences.json` has the rows that such a release wrote for the hotels, and what each gave on LATER.
"""

import json
from datetime import UTC, date, datetime
from pathlib import Path

import duckdb
import pytest
import sqlalchemy as sa

from steward.agent.saved.dashboard.spec import key_of
from steward.agent.saved.dashboard.store import dashboards
from steward.agent.saved.schedule.store import schedules
from steward.bot.service.schedules import Schedules
from steward.bot.service.setup import init_project
from tests.support import hotels

STORED = json.loads(Path(__file__).with_name("sentences.json").read_text(encoding="utf-8"))
BOARDS = {each["spec"]["name"]: each for each in STORED["dashboards"]}
LATER = date(2025, 2, 4)
UNREADABLE = {"messages": ["takings of churned guests"]}


def insert(ask, table, spec, **row):
    with ask.project.state.begin() as connection:
        added = table.insert().values(spec=json.dumps(spec), **row).returning(table.c.id)
        return connection.scalar(added)


def store_board(ask, spec, owner="admin"):
    row = {"name_key": key_of(spec["name"]), "changed_at": datetime.now(UTC)}
    return insert(ask, dashboards, spec, owner=owner, **row)


def run_stored(ask, spec):
    row = {"owner": "admin", "surface": "cli", "due_at": datetime.now(UTC)}
    service = Schedules(ask.conversations)
    saved = service.store.get(insert(ask, schedules, spec, **row))
    [(_, answer)] = service.run_at_terminal(saved, LATER, "test")
    return answer


def row_of(ask, table):
    with ask.project.state.connect() as connection:
        return json.loads(connection.scalar(sa.select(table.c.spec)))


def opened(ask, name, asker="admin"):
    return ask.conversations.ask(f"open the {name} dashboard", asker, today=LATER)


def brief(evidence):
    rows = hotels.plain(evidence.rows)
    return {"rows": len(rows), "first": [list(row) for row in rows[:2]]}


def figures(answer):
    return [brief(answer.evidence[tile["evidence"][0]]) for tile in answer.analysis["tiles"]]


@pytest.mark.parametrize("name", BOARDS)
def test_a_dashboard_gives_the_figures_that_it_gave(ask, name):
    old = BOARDS[name]
    store_board(ask, old["spec"])
    assert figures(opened(ask, name)) == old["gave"]
    row = row_of(ask, dashboards)
    assert all("task" in tile for tile in row["tiles"] if "question" in tile)
    assert row["origins"] == old["spec"]["origins"]


@pytest.mark.parametrize("old", STORED["schedules"], ids=lambda each: each["spec"]["asked"])
def test_a_schedule_sends_the_figures_that_it_sent(ask, old):
    spec = dict(old["spec"])
    if "dashboard" in spec:
        spec["dashboard"] = store_board(ask, BOARDS["Plain"]["spec"])
    answer = run_stored(ask, spec)
    sent = answer.analysis["points"] if "watch" in spec else brief(answer.evidence[0])
    assert sent == old["gave"]
    assert ("task" in row_of(ask, schedules)) == ("question" in spec)


def test_it_is_read_once_and_its_periods_stay_relative(ask):
    own_id = store_board(ask, BOARDS["Chosen"]["spec"])
    assert "Jan 2025" in opened(ask, "Chosen").analysis["tiles"][0]["title"]
    later = ask("open the Chosen dashboard")
    assert later.analysis["tiles"][0]["title"] == "Takings by home town, in Feb 2025"
    assert later.analysis["left_out"] == 0
    changes = ask.project.audit.records(kind="dashboard_change")
    assert [r.details["action"] for r in changes if r.details["dashboard"] == own_id] == ["convert"]


def test_it_is_read_as_its_owner_whoever_opens_it_first(ask):
    asked = [{"messages": ["takings in Faro last month"]}, {"messages": ["takings last month"]}]
    store_board(ask, {"name": "Ops", "tiles": [{"question": each} for each in asked]})
    seen = opened(ask, "Ops", "north")
    assert seen.analysis["left_out"] == 1 and "Faro" not in seen.model_dump_json()
    assert "Faro" in json.dumps(row_of(ask, dashboards)["tiles"][0]["task"])


def test_a_tile_that_cannot_be_read_is_kept_and_only_its_owner_is_told_its_words(ask):
    tiles = [{"question": UNREADABLE}, *BOARDS["Plain"]["spec"]["tiles"]]
    store_board(ask, {"name": "Ops", "tiles": tiles})
    [told] = (line for line in opened(ask, "Ops").notices if "Tile 1" in line)
    assert "churned guests" in told and "remove tile 1" in told
    assert "churned" not in opened(ask, "Ops", "second").model_dump_json()
    assert "churned" not in ask("Ops dashboard", channel="slack:NORTH").model_dump_json()
    ask("add visitors to the Ops dashboard")
    assert row_of(ask, dashboards)["tiles"][0]["question"]["messages"] == UNREADABLE["messages"]
    assert ask("Ops dashboard", "remove tile 1").analysis["left_out"] == 0


def test_a_digest_that_cannot_be_read_is_kept_and_says_so(ask):
    answer = run_stored(ask, STORED["schedules"][0]["spec"] | {"question": UNREADABLE})
    assert answer.personal and not answer.evidence
    assert "churned guests" in answer.text and "set it up again" in answer.text
    assert row_of(ask, schedules)["question"] == UNREADABLE
    assert "set it up again" in ask("my digests").text


def test_a_period_that_cannot_be_read_is_not_guessed(ask):
    store_board(ask, BOARDS["Plain"]["spec"] | {"period": "the high season"})
    assert "period" in (answer := opened(ask, "Plain")).text and not answer.evidence
    assert ask("filter the Plain dashboard to last month").analysis["period"]["end"] == "2025-02-28"


def test_a_dashboard_outlives_its_owner(ask):
    store_board(ask, BOARDS["Plain"]["spec"], owner="someone who left")
    assert figures(opened(ask, "Plain")) == BOARDS["Plain"]["gave"]


def test_words_that_meant_nothing_then_do_not_become_dates_or_values(tmp_path):
    with duckdb.connect(tmp_path / "bids.duckdb") as database:
        database.execute(
            "CREATE TABLE bids AS SELECT ['placed', 'won', 'lost'][range % 3 + 1] AS status, "
            "['MY', 'SG'][range % 2 + 1] AS country, 10 AS amount, "
            "DATE '2025-02-03' AS settled_on, DATE '2025-01-10' AS placed_on FROM range(30)"
        )
    init_project(tmp_path / "p", tmp_path / "bids.duckdb")
    (tmp_path / "p" / "catalog" / "bids.yaml").write_text(
        "metrics: {stake: {table: bids, sql: sum(bids.amount), time: bids.settled_on}}"
    )
    with hotels.Chat(tmp_path / "p") as chat:
        for text, label, gave in [
            ("stake placed this month", None, 300),
            ("my stake", None, 300),
            ("stake in MY", None, 150),
            ("stake where status is placed", None, 100),
            ("stake of placed bids", "status is placed", 100),
            ("stake of placed bids", "Just an ordinary word", 300),
        ]:
            question = {"messages": [text], "chosen": {"word:placed": label} if label else {}}
            spec = {"asked": text, "language": "en", "cadence": {}, "question": question}
            assert hotels.plain(run_stored(chat, spec).evidence[0].rows) == [(gave,)], text
