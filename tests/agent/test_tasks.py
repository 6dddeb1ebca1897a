"""Tasks that come as JSON: they mean what the words would, within the same access."""

from datetime import date

import pytest

from steward.agent.tasks.answer import Question
from steward.agent.turn.handlers import TASKS
from tests.support import hotels

BOOKINGS = {"kind": "query", "measures": [{"metric": "bookings"}]}


@pytest.fixture
def run(ask):
    def answer(task, asker="admin", today=hotels.TODAY):
        return ask.project.analyst.run(
            Question("", asker, today=today), TASKS.validate_python(task)
        )

    return answer


def where(name, *values, table="", **more):
    return {"filters": [{"field": {"name": name, "table": table}, "values": values, **more}]}


@pytest.mark.parametrize(
    "question",
    [
        "takings by region last month",
        "top 2 hotels by bookings in each region in 2024",
        "share of takings by channel excluding phone",
        "monthly bookings this year vs last year",
        "the 3 latest stays in Norte",
        "hotels with bookings over 50",
        "各地区的营业额",
        "SELECT count(*) FROM stays",
    ],
)
def test_an_answers_task_gives_the_answer_again(ask, run, question):
    first = ask(question)
    again = run(first.task)
    assert first.evidence[0].rows and again.evidence[0].rows == first.evidence[0].rows
    assert again.task == first.task and again.reading


@pytest.mark.parametrize(
    ("period", "start", "end"),
    [
        ({"unit": "month", "offset": -1}, "2025-02-01", "2025-02-28"),
        ({"unit": "month", "offset": -1, "count": 3}, "2024-12-01", "2025-02-28"),
        ({"unit": "week", "offset": 0}, "2025-03-10", "2025-03-12"),
        ({"unit": "year", "offset": -1, "fiscal": True}, "2023-04-01", "2024-03-31"),
        ({"last": 30, "unit": "day"}, "2025-02-11", "2025-03-12"),
        ({"month": 7}, "2024-07-01", "2024-07-31"),
        ({"month": 11, "last_month": 1}, "2024-11-01", "2025-01-31"),
        ({"month": 2, "years_ago": 1}, "2024-02-01", "2024-02-29"),
        ({"start": "2024-05-01", "length": {"unit": "week"}}, "2024-05-01", "2024-05-07"),
        ({"after": {"month": 1}}, "2025-02-01", "2025-03-12"),
        ({"start": "2024-11-29", "end": "2024-12-02"}, "2024-11-29", "2024-12-02"),
    ],
)
def test_a_period_gets_its_dates_when_the_task_runs(run, matches, period, start, end):
    answer = run(BOOKINGS | {"period": period})
    matches(answer, f"SELECT count(*) FROM kept WHERE day BETWEEN '{start}' AND '{end}'")


def test_a_relative_period_moves_with_today(ask, run, matches):
    answer = run(ask("bookings last month").task, today=date(2024, 6, 3))
    matches(answer, "SELECT count(*) FROM kept WHERE month = '2024-05-01'")


def test_names_and_values_are_taken_as_people_spell_them(run, matches):
    task = {"kind": "query", "measures": [{"metric": "Turnover"}]} | where("region", "norte")
    answer = run(task)
    matches(answer, "SELECT sum(amount) FROM paid WHERE region = 'N'")
    assert answer.reading == "takings, where region is N"
    matches(
        run(BOOKINGS | where("hotels.town", "evora")),
        "SELECT count(*) FROM kept WHERE hotel_town = 'Évora'",
    )


def test_two_things_with_one_name_stay_apart(run):
    answer = run(BOOKINGS | {"groups": [{"table": "hotels", "name": "name"}]})
    assert sum("Harbour Rooms" in row for row in answer.evidence[0].rows) == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"measures": [{"metric": "bokings"}]}, "The nearest is bookings"),
        ({"measures": [{"metric": "bookings", "rows_of": "stays"}]}, "one of these"),
        ({"measures": [{"function": "sum", "of": {"name": "channel"}}]}, "does not hold numbers"),
        ({"measures": []}, "needs measures"),
        ({"groups": [{"name": "colour"}]}, "no dimension"),
        ({"groups": [{"name": "region", "via": "x.y>z"}]}, "no join"),
        (where("region", "Atlantis"), "No row that you can see"),
        (where("region"), "number of values"),
        (where("channel", "m", test="gt"), "does not hold numbers"),
        (where("nights", "two", table="stays"), "does not hold text"),
        (where("booked_at", "2024-05-01", table="stays", test="lte"), "is a date"),
        ({"zone": "Mars/Olympus"}, "no time zone"),
        ({"groups": [{"name": "region"}], "ranking": {"on": "growth"}}, "ranking does not fit"),
        ({"period": {"unit": "year", "offset": -1}, "fiscal": True}, "put fiscal in the period"),
        ({"period": {"month": 1}, "compare": {"unit": "year", "count": -1}}, "from 1 to"),
        ({"period": {"month": 1}, "compare": {"unit": "year", "count": 5000}}, "date"),
        ({"compare": "previous"}, "period"),
        ({"compare": {"unit": "year"}}, "period"),
        ({"period": {"start": "2024-05-02", "end": "2024-05-01"}}, "ends before"),
        ({"period": {"month": 2, "day": 30}}, "date"),
    ],
)
def test_a_task_that_cannot_be_right_gives_its_cause_and_no_figure(run, change, cause):
    answer = run(BOOKINGS | change)
    assert (answer.status, answer.evidence) == ("clarify", ()), answer.text
    assert cause in answer.text


def test_what_is_hidden_looks_like_what_does_not_exist(run):
    def reply(change, name):
        answer = run(BOOKINGS | change, asker="north")
        return answer.status, answer.text.replace(name, "X")

    assert reply(where("hotel_town", "Faro"), "Faro") == reply(where("hotel_town", "Oz"), "Oz")
    hidden, absent = ({"groups": [{"table": name, "name": "town"}]} for name in ("guests", "zzzz"))
    assert reply(hidden, "guests") == reply(absent, "zzzz")
    assert "guests" not in reply({"groups": [{"table": "guest", "name": "town"}]}, "“guest”")[1]


def test_a_task_is_held_to_masks_and_to_the_least_group_size(run):
    assert run(BOOKINGS | where("channel", "web"), asker="desk").status == "refused"
    assert run({"kind": "query", "rows_of": "stays"}, asker="counter").status == "refused"
    assert run({"kind": "sql", "sql": "SELECT id FROM stays"}, asker="counter").status == "refused"
    one_stay = {"function": "sum", "of": {"table": "stays", "name": "nights"}}
    one_stay |= where("id", 5, table="stays")
    answer = run({"kind": "query", "measures": [{"rows_of": "stays"}, one_stay]}, asker="counter")
    assert all(row[1] is None for evidence in answer.evidence for row in evidence.rows)


def test_kept_sql_does_not_count_a_mask(run):
    task = {"kind": "sql", "sql": "SELECT count(*) FROM stays WHERE channel = 'web'"}
    assert run(task).evidence[0].rows[0][0] > 0
    assert run(task, asker="desk").status == "refused"


def test_a_choice_that_was_made_stays_in_the_task(ask, run):
    asked_back = ask("bookings where status is void")
    first = ask("bookings where status is void", asked_back.options[0])
    assert first.evidence[0].rows[0][0] > 0
    assert run(first.task).evidence[0].rows == first.evidence[0].rows


def test_certified_means_that_a_person_defined_every_part(own_root):
    questions = ("bookings by channel last month", "bookings by status", "bookings by region")
    with hotels.Chat(own_root) as chat:
        # The column `status` is no dimension, and the way to a region was only scouted.
        assert [chat(each).basis for each in questions] == ["certified", "catalog", "catalog"]
        joins = "joins: [{many: stays.hotel_id, one: hotels.id}]"
        (own_root / "catalog" / "joins.yaml").write_text(joins)
        assert chat("bookings by region").basis == "certified"
