"""What holds for funnels, cohorts and tiers alike."""

import shutil

import pytest

from steward.agent.present.chart_image import render_png
from steward.core.errors import ConfigError
from tests.support import bikes
from tests.support.hotels import Chat

QUESTIONS = ["funnel", "retention", "tiers"]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize(
    ("asker", "reason"),
    [("counter", "only as totals"), ("redacted", "masked for you"), ("yearly", "masked for you")],
)
def test_refuses_what_the_policy_would_make_wrong(ask_duckdb, question, asker, reason):
    answer = ask_duckdb(question, asker=asker)
    assert (answer.status, answer.evidence) == ("refused", ())
    assert reason in answer.text


def test_events_on_a_hidden_column_are_unknown(ask_duckdb):
    for question in ("funnel", "funnel from open map to pay"):
        answer = ask_duckdb(question, asker="no_actions")
        assert answer.status == "clarify"
        assert not any(word in answer.model_dump_json() for word in ("pick", "action"))


@pytest.mark.parametrize(
    "question",
    [
        "漏斗",
        "funnel by device",
        "funnel by month",
        "留存率",
        "retention by zone",
        "骑手分层",
        "tiers by zone",
        "trips by tier by month",
    ],
)
def test_charts_draw_and_name_the_scope(ask_duckdb, question):
    chart = ask_duckdb(question, asker="east").chart
    assert "zones: East" in chart["title"]["subtitle"][0]
    assert render_png(chart).startswith(b"\x89PNG")


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_cited_sql_gives_the_same_rows(ask_duckdb, question):
    [evidence, *_] = ask_duckdb(question, asker="east").evidence
    assert ask_duckdb(evidence.sql, asker="east").evidence[0].rows == evidence.rows


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_new_question_is_no_edit(ask_duckdb, question):
    answer = ask_duckdb(question, "takings by zone")
    assert (answer.analysis, answer.evidence[0].columns) == (None, ("zone", "takings"))


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_period_without_rows_gives_no_figure(ask_duckdb, question):
    answer = ask_duckdb(f"{question} in 2020")
    assert "I found no riders" in answer.text
    assert "The data you can see runs from" in answer.text


@pytest.fixture
def edited(bike_root, tmp_path):
    def edit(old, new):
        root = bikes.curated(shutil.copytree(bike_root, tmp_path / "project"))
        assert old in bikes.CATALOG
        (root / "catalog" / "bikes.yaml").write_text(bikes.CATALOG.replace(old, new, 1), "utf-8")
        return root

    return edit


def test_the_catalogs_own_names_win(edited):
    with Chat(edited("[区域]", "[tier, cohort]")) as ask:
        for question in ("trips by tier", "trips by cohort"):
            assert ask(question).evidence[0].columns == ("zone", "trips")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("pick_bike, pay]", "pick_bik, pay]", "entities.rider.funnel: unknown event.*pick_bike"),
        ("[open_map, pick_bike, pay]", "pay", "two or more events"),
        ("metric: takings", "metric: taking", "entities.rider.metric: unknown metric"),
        ("2 days", "2 moons", "entities.rider.window"),
        ("[hires.rider_id, taps.rider_id]", "hires.rider_id", "leads to it from taps"),
        ("action = 'pay'", "hires.dock = 'Pier'", "events.pay: no many-to-one join"),
    ],
)
def test_catalog_mistakes_name_their_place(edited, old, new, message):
    with pytest.raises(ConfigError, match=message):
        Chat(edited(old, new))
