"""A word by which a reader knows its request is no filter, even where the data has that word."""

import duckdb
import pytest

from steward.bot.service.setup import init_project
from tests.support import hotels

WORDS = (
    "open new show view copy download delete remove pin create build stop cancel run use save post "
    "daily weekly ignore drop"
).split()
CATALOG = """
metrics:
  effort: {table: tickets, sql: sum(tickets.minutes), time: tickets.raised_on}
dimensions:
  state: {sql: tickets.state}
  team: {sql: tickets.team}
"""
ALL = 10 * 2 * len(WORDS)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    root = tmp_path_factory.mktemp("cues") / "p"
    with duckdb.connect(root.with_suffix(".duckdb")) as database:
        database.execute(
            "CREATE TABLE tickets AS SELECT state, team, 10 AS minutes, DATE '2025-03-10' "
            "AS raised_on FROM unnest(?) a(state), unnest(['Red', 'Blue']) b(team)",
            [WORDS],
        )
    init_project(root, root.with_suffix(".duckdb"))
    (root / "catalog" / "desk.yaml").write_text(CATALOG)
    with hotels.Chat(root) as chat:
        assert total(chat("a dashboard for effort called Desk")) == ALL
        yield chat


def total(answer):
    assert answer.status == "answered", answer.text
    tiles = (answer.analysis or {}).get("tiles")
    return answer.evidence[tiles[0]["evidence"][0] if tiles else 0].rows[0][0]


@pytest.mark.parametrize("verb", ["open", "show", "view"])
def test_opening_a_dashboard_filters_nothing(desk, verb):
    assert total(desk(f"{verb} the Desk dashboard")) == ALL
    assert total(desk(f"{verb} the Desk dashboard for Red")) == ALL / 2


def test_the_same_word_can_still_filter(desk):
    assert total(desk("open the Desk dashboard for open")) == 20


def test_dashboards_are_made_changed_and_deleted(desk):
    for number, opening in enumerate(["create", "build a", "new", "make a new"]):
        made = f"{opening} dashboard for effort called Spare {number}"
        assert total(desk(made)) == ALL
    changed = desk("pin effort by team to the Spare 0 dashboard", "remove the second tile")
    assert (total(changed), changed.task["remove"]) == (ALL, [2])
    assert desk("open the Spare 0 dashboard", "download").task["kind"] == "show_dashboard"
    assert desk("delete the Spare 0 dashboard").task["kind"] == "delete_dashboard"


def test_a_word_that_could_be_either_is_asked_about(desk):
    assert desk("open the Desk dashboard", "pin effort by team").status == "clarify"
    asked = "make a new effort dashboard"
    assert desk(asked).options == ("A new dashboard", "new effort")
    assert (total(desk(asked, "1")), total(desk(asked, "2"))) == (ALL, 20)


def test_digests_are_set_and_stopped(desk):
    for text in [
        "daily, send me effort",
        "set up a weekly digest of effort",
        "daily post effort here",
    ]:
        digest = desk(text).task
        assert (digest["kind"], digest["task"].get("filters")) == ("digest", None)
        assert "stopped" in desk(f"cancel digest {digest['saved_as']}").text


def test_recipes_are_saved_and_run(desk):
    desk("effort", "save this as a new recipe called sums")
    assert total(desk("run sums")) == total(desk("use recipe sums")) == ALL
    assert desk("delete recipe sums").task["kind"] == "delete_recipe"


def test_a_rule_is_read_by_its_verb(desk):
    assert total(desk("effort", "effort should ignore open", "just this once", "effort")) == ALL
    assert total(redone := desk("effort", "effort should drop Red, just this once")) == ALL / 2
    assert "state" not in redone.reading
