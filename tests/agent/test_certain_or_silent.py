"""The parser answers what it is certain of, edits the last query, and stops at all else."""

from datetime import date

import duckdb
import pytest

from steward.agent.tasks.answer import Question
from steward.agent.tasks.query import Query
from steward.bot.service.setup import init_project
from tests.support import hotels

BY_REGION = "takings by region last month"
JULY_2024 = {"start": "2024-07-01", "end": "2024-07-31", "length": {"unit": "month"}}


@pytest.mark.parametrize(
    ("thread", "period", "compare"),
    [
        ("takings last month", {"unit": "month", "offset": -1}, None),
        ("takings in the last 30 days", {"last": 30, "unit": "day"}, None),
        ("takings in July", {"month": 7}, None),
        ("takings in July 2024", JULY_2024, None),
        ("takings since March", {"since": {"month": 3}}, None),
        ("takings last fiscal year", {"unit": "year", "offset": -1, "fiscal": True}, None),
        ("takings last week vs previous period", {"unit": "week", "offset": -1}, "previous"),
        ("takings last month > by region", {"unit": "month", "offset": -1}, None),
        ("takings last month > previous period", {"unit": "month", "offset": -2}, None),
        ("takings last 9 days > previous period", {"last": 9, "unit": "day", "skip": 9}, None),
        ("takings last year > and in January", {"month": 1, "years_ago": 1}, None),
        ("takings in 2024 > and in July", JULY_2024, None),
        (
            "takings last month vs previous period > by week",
            {"unit": "month", "offset": -1},
            {"unit": "month"},
        ),
    ],
)
def test_a_period_is_relative_unless_it_has_a_year(ask, thread, period, compare):
    task = ask(*thread.split(" > ")).task
    assert (task["period"], task.get("compare")) == (period, compare)


def test_a_range_of_months_stays_in_order_on_any_day(ask, matches):
    task = Query.model_validate(ask("bookings from March to May").task)
    answer = ask.project.analyst.run(Question("", "admin", today=date(2024, 4, 1)), task)
    matches(answer, "SELECT count(*) FROM kept WHERE day BETWEEN '2023-03-01' AND '2023-05-31'")


@pytest.mark.parametrize(
    "question",
    [
        "what were our takings last month?",
        "what's last month's turnover",
        "could you tell me how much turnover we made last month",
        "how much turnover did we make last month",
        "I'd like to see the takings figures for last month, please",
        "帮我查一下上个月的营业额是多少",
    ],
)
def test_the_frames_of_a_question_need_no_model(ask, matches, question):
    matches(ask(question), "SELECT sum(amount) FROM paid WHERE month = '2025-02-01'")


@pytest.mark.parametrize(
    "question",
    [
        "takings will be in Q4",
        "takings next month",
        "churned guests",
        "guests placed",
        "bookings made web",
        "takings was in Norte",
        "takings by region vs",
        "takings missing",
        "same hotel takings",
        "takings this year last year",
        "guests with only web bookings",
        "top 3 hotels by latest takings",
    ],
)
def test_a_word_out_of_place_stops_the_question(ask, question):
    answer = ask(question)
    assert (answer.status, answer.evidence) == ("clarify", ())


def test_with_no_model_a_stop_says_how_the_rest_was_read(ask):
    assert "takings by region, in Feb 2025" in ask("loyal takings by region last month").text


@pytest.mark.parametrize(
    "question", ["rate by region", "takings on February 30", "takings vs previous period"]
)
def test_a_doubt_goes_to_the_model(chat, question):
    assert chat(question).model_calls > 0


def test_a_choice_between_two_fields_goes_to_the_person(chat):
    answer = chat("takings by town")
    assert (answer.model_calls, set(answer.options)) == (0, {"hotel town", "home town"})


@pytest.mark.parametrize(
    ("follow_up", "kept"),
    [
        ("excluding web bookings", "channel IS DISTINCT FROM 'web'"),
        ("without web stays", "channel IS DISTINCT FROM 'web'"),
        ("exclude stays that were settled", "status <> 'settled'"),
        ("without spa takings", "kind <> 'spa'"),
        ("only web bookings", "channel = 'web'"),
        ("settled stays only", "status = 'settled'"),
        ("excluding member guests", "NOT is_member"),
    ],
)
def test_a_follow_up_that_names_rows_keeps_the_query(ask, matches, follow_up, kept):
    sql = f"SELECT region, sum(amount) FROM paid WHERE month = '2025-02-01' AND {kept} GROUP BY 1"
    matches(ask(BY_REGION, follow_up), sql)


def test_a_question_that_opens_with_its_filter_is_still_new(ask, matches):
    sql = "SELECT count(*) FROM kept WHERE channel IS DISTINCT FROM 'web'"
    matches(ask(BY_REGION, "除了web以外的预订数"), sql)
    matches(ask(BY_REGION, "non-web bookings"), sql)


@pytest.mark.parametrize(
    "question",
    [
        "bookings and nights sold by region with nights sold under 900",
        "bookings by region with nights sold under 900",
    ],
)
def test_a_measure_before_a_tested_one_is_kept(ask, matches, question):
    sql = "SELECT region, count(*), sum(nights) FROM kept GROUP BY 1 HAVING sum(nights) < 900"
    matches(ask(question), sql)


def test_rows_from_a_table_are_those_that_have_a_row_there(ask, matches):
    matches(ask("takings from hotels"), "SELECT sum(amount) FROM paid WHERE hotel_id IS NOT NULL")


def test_a_column_of_text_is_not_totalled_by_counting_rows(tmp_path):
    with duckdb.connect(tmp_path / "tolls.duckdb") as database:
        database.execute(
            "CREATE TABLE tolls AS FROM (VALUES (1, 'USD 5.00'), (2, 'USD 7.00')) t(toll_id, toll)"
        )
    init_project(tmp_path / "project", tmp_path / "tolls.duckdb")
    with hotels.Chat(tmp_path / "project") as chat:
        for question in ("total toll", "sum of tolls"):
            answer = chat(question)
            assert answer.status == "clarify"
            assert "does not hold numbers" in answer.text
        assert chat("total toll", answer.options[0]).evidence[0].rows == ((2,),)
