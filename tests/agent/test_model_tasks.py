"""A model reads a message into a task, and code checks and runs it. The model is scripted."""

import json

import pytest

from steward.agent.llm.loop.manual import manual_of
from steward.agent.tasks.answer import Question
from steward.agent.tasks.query import Query, Sql
from steward.agent.turn.handlers import TASKS
from tests.support.hotels import TODAY
from tests.support.model import GIVE_UP, call, finish, query, run

WORDY = "how well did each territory fare"
TAKINGS = {"kind": "query", "measures": [{"metric": "takings"}]}
BY_REGION = TAKINGS | {"groups": [{"name": "region"}]}
BOOKINGS = {"kind": "query", "measures": [{"metric": "bookings"}]}
JULY = {"period": {"start": "2024-07-01", "end": "2024-07-31"}}
REGIONS = "SELECT region, sum(amount) FROM paid GROUP BY 1"


def only(name, *values, table=""):
    return {"filters": [{"field": {"name": name, "table": table}, "values": list(values)}]}


def last_told(model):
    return model.requests[-1]["messages"][-1]["content"]


def test_a_task_takes_one_call_and_runs_again(chat, model, matches):
    model.replies = [run(BY_REGION)]
    answer = chat(WORDY)
    matches(answer, REGIONS)
    assert (answer.model_calls, answer.basis, answer.reading) == (
        1,
        "model_intent",
        "takings by region",
    )
    assert answer.text == chat("takings by region").text
    task = TASKS.validate_python(answer.task)
    matches(chat.project.analyst.run(Question("", "admin", today=TODAY), task), REGIONS)


def test_the_models_dates_stand_and_its_text_is_filled_in_its_language(chat, model, reference):
    text = "Em julho de 2024, {result_1.region[1]} liderou com {result_1.takings[1]}."
    model.replies = [run(BY_REGION | JULY, text=text, language="pt-BR")]
    answer = chat("quanto vendemos em julho de 2024 por zona?")
    region, amount = reference.execute(
        "SELECT region, sum(amount) FROM paid WHERE month = '2024-07-01' GROUP BY 1 ORDER BY 2 DESC"
    ).fetchone()
    written = f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))
    assert answer.text == f"Em julho de 2024, {region} liderou com €\xa0{written}."
    assert answer.model_calls == 1


def test_a_follow_up_edits_the_models_task_at_no_cost(chat, model, matches):
    model.replies = [run(BY_REGION)]
    answer = chat(WORDY, "only web")
    matches(answer, "SELECT region, sum(amount) FROM paid WHERE channel = 'web' GROUP BY 1")
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ({"kind": "query", "measures": [{"metric": "takngs"}]}, "takings"),
        (TAKINGS | {"grain": "fortnight"}, "grain"),
        (TAKINGS | only("region", "Mars"), "Mars"),
        ({"kind": "sql", "sql": "SELECT 4242"}, "no valid task"),
    ],
)
def test_a_wrong_task_goes_back_with_its_reason(chat, model, matches, wrong, reason):
    model.replies = [run(wrong), run(BY_REGION)]
    matches(chat(WORDY), REGIONS)
    assert reason in last_told(model)


def test_a_failure_says_what_failed(chat, model):
    model.replies = [run({"kind": "query", "measures": [{"metric": "profit"}]})] * 2
    answer = chat(WORDY)
    assert (answer.status, answer.evidence) == ("clarify", ())
    assert "profit" in answer.text and "territory" not in answer.text


def test_a_hidden_name_is_an_unknown_one(chat, model):
    told = []
    for name in ("guests", "guesty"):
        model.replies = [run({"kind": "query", "measures": [{"rows_of": name}]}), GIVE_UP]
        chat(WORDY, asker="north")
        told.append(last_told(model).replace(name, ""))
    assert told[0] == told[1]


def test_a_refusal_is_final(chat, model):
    model.replies = [run(BOOKINGS | only("channel", "web")), run(BOOKINGS)]
    assert (chat(WORDY, asker="desk").status, len(model.replies)) == ("refused", 1)


def test_a_choice_goes_to_the_person_and_needs_no_second_call(chat, model):
    task = BOOKINGS | {"measures": [{"metric": "nights_sold"}], "groups": [{"name": "charge_kind"}]}
    model.replies = [run(TAKINGS, also=[task])] * 4  # it is told of the choice, and insists
    asked = chat(WORDY)
    assert (asked.status, bool(asked.options)) == ("clarify", True)
    answer = chat(WORDY, asked.options[0])
    assert (answer.status, answer.model_calls, len(answer.evidence)) == ("answered", 0, 2)


def test_one_answer_holds_several_results(chat, model, matches, reference):
    text = "{result_2.bookings} bookings brought in {result_1.takings}."
    model.replies = [run(TAKINGS, also=[BOOKINGS], text=text)]
    answer = chat(WORDY)
    matches(answer, "SELECT sum(amount) FROM paid")
    [(count,)] = reference.execute("SELECT count(*) FROM kept").fetchall()
    assert answer.evidence[1].rows == ((count,),)
    assert answer.text == f"{count} bookings brought in €{answer.evidence[0].rows[0][0]:,.2f}."
    assert answer.reading == "takings; bookings"


def test_a_model_that_looks_sees_head_tail_and_size(chat, model):
    model.replies = [run(BOOKINGS | {"grain": "day"}, look=True), finish()]
    rows = chat(WORDY).evidence[0].rows
    told = last_told(model)
    assert f"has {len(rows)} row(s)" in told
    assert (
        f"\n1: {json.dumps(rows[0])}" in told and f"\n{len(rows)}: {json.dumps(rows[-1])}" in told
    )
    assert f"\n100: {json.dumps(rows[99])}" not in told


def test_the_askers_scope_stays_under_the_models_text(chat, model):
    model.replies = [run(BOOKINGS, text="Tivemos {result_1.bookings} reservas.", language="pt")]
    text = chat(WORDY, asker="north").text
    assert text.startswith("Tivemos") and "your access (regions: N)" in text


def test_an_empty_result_keeps_stewards_own_explanation(chat, model):
    task = BY_REGION | {"period": {"start": "2001-01-01", "end": "2001-12-31"}}
    model.replies = [run(task, text="All regions did well.")]
    assert "did well" not in chat(WORDY).text


@pytest.mark.parametrize(
    "text",
    [
        "The best took 4,242.",
        "The best took {result_1.profit[1]}.",
        "The best took {result_1.takings[99]}.",
        "The best took {result_1.takings}.",
        "The best took {result_7.takings[1]}.",
        "Phone took {result_1.takings[1]}.",
        "Over nine hundred.",
        "See https://example.com",
    ],
)
def test_an_unfit_text_gives_way_to_stewards_own(chat, model, text):
    model.replies = [run(TAKINGS | {"groups": [{"name": "channel"}]}, text=text)]
    answer = chat(WORDY)
    assert (answer.text, answer.model_calls) == (chat("takings by channel").text, 1)


def test_an_unfit_text_in_another_language_is_sent_back_once(chat, model):
    wrong = run(BOOKINGS, text="Foram 4242.", language="pt")
    model.replies = [wrong, finish(text="Foram {result_1.1}.")]
    answer = chat(WORDY)
    assert answer.text == f"Foram {answer.evidence[0].rows[0][0]}."
    model.replies = [wrong, call("write_answer", result="1", text="São 4242.", language="pt")]
    assert chat(WORDY).text == chat("bookings").text


def test_the_questions_numbers_and_the_results_dates_may_be_written(chat, model):
    text = "From 1 to 31 July 2024, against a goal of 5,000 for 3 sites: {result_1.takings}."
    model.replies = [run(TAKINGS | JULY, text=text)]
    assert chat("did our 3 sites clear 5k last summer").text.startswith(text[:50])


def test_it_is_told_today_and_the_range_that_the_asker_sees(chat, model, reference):
    for asker, where in (("admin", "true"), ("north", "region = 'N'")):
        model.replies = [GIVE_UP]
        chat(WORDY, asker=asker)
        sql = f"SELECT min(day), max(day) FROM paid WHERE {where}"
        first, last = reference.execute(sql).fetchone()
        assert "Today is Wednesday, 2025-03-12" in last_told(model)
        assert f"rows from {first} to {last}" in last_told(model)


def test_it_is_told_the_last_task_without_personal_values(chat, model, matches):
    task = BOOKINGS | only("email", "<VALUE_1>", table="guests") | {"groups": [{"name": "channel"}]}
    model.replies = [run(task)]
    answer = chat("bookings for guest7@example.com", "and how does that shake out")
    matches(answer, "SELECT channel, count(*) FROM kept WHERE guest_id = 7 GROUP BY 1")
    assert '"metric": "bookings"' in last_told(model)
    assert "@example" not in model.prompts + answer.trace.model_dump_json()


def test_a_placeholder_goes_into_a_task_as_data(chat, model, matches):
    model.replies = [
        run(BOOKINGS | only("email", "<EMAIL_1>", table="guests"), look=True),
        finish(),
    ]
    answer = chat("how often did guest7@example.com drop by")
    matches(answer, "SELECT count(*) FROM kept WHERE guest_id = 7")
    assert "@example" not in model.prompts + answer.trace.model_dump_json()


def test_no_value_reaches_a_model_that_may_see_no_rows(chat_with, model):
    task = BOOKINGS | only("region", "<VALUE_1>") | {"groups": [{"name": "hotel_town"}]}
    model.replies = [run(task, look=True), finish(2, "{result_2.hotel_town[1]} leads.")]
    answer = chat_with(share_rows=False)("bookings in Norte", "and how does that shake out")
    assert answer.text == "Porto leads."
    assert not any(value in model.prompts for value in ("Porto", '\\"N\\"', "2023-01"))


def test_a_greeting_gets_a_reply(chat, model):
    model.replies = [call("reply", text="De nada!")]
    answer = chat("obrigado, amigo")
    assert (answer.status, answer.text, answer.evidence) == ("answered", "De nada!", ())


def test_it_may_say_what_the_data_lacks_and_its_names_are_cited(chat, model):
    text = "There are no costs, only visitors up to 12 March 2025."
    model.replies = [call("write_answer", result="", text=text)]
    answer = chat("how profitable are we")
    assert (answer.status, answer.text) == ("clarify", text)
    assert "guest_id" in answer.sources["stays"]


def test_a_models_sql_is_a_task_too(chat, model, matches):
    sql = "SELECT max(nights) AS longest FROM stays"
    model.replies = [query(sql, "the longest stay"), finish()]
    answer = chat(WORDY)
    assert (answer.task, answer.model_calls) == ({"kind": "sql", "sql": sql}, 2)
    assert answer.reading.endswith("the longest stay")


def test_the_manual_has_each_type_once_and_no_sql_task():
    manual = manual_of((Sql, Query))
    assert manual.count("\nFilter = {") == manual.count("\nWhen = ") == 1
    assert "period?: When" in manual and "Keeps the rows whose field" in manual
    assert "as_written" not in manual and "choices" not in manual


def test_the_schema_sent_is_not_strict_since_a_task_is_open(chat, model):
    model.replies = [run(BY_REGION)]
    chat(WORDY)
    sent = model.requests[0]["response_format"]["json_schema"]
    assert (sent["strict"], "Filter" in json.dumps(sent)) == (False, False)


def test_what_the_model_is_only_told_of_does_not_make_a_task_private(chat, model):
    model.replies = [run(BOOKINGS), run(BOOKINGS, text="Leeds sent {result_1.bookings}.")]
    assert "guests" not in chat(WORDY).sources
    assert "town" in chat(WORDY).sources["guests"]


def test_an_earlier_personal_value_in_its_sql_stays_out_of_the_trace(chat, model, matches):
    sql = "SELECT count(*) FROM guests WHERE email = '<VALUE_1>'"
    model.replies = [query(sql), finish()]
    answer = chat("bookings for guest7@example.com", "and how does that shake out")
    matches(answer, "SELECT 1")
    assert "@example" not in model.prompts + answer.trace.model_dump_json()
