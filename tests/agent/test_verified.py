"""Confirmed SQL is reused with no model, and memories age, clash and can be edited."""

from datetime import date

import pytest

from steward.agent.memory.validity import conflicts, staleness
from steward.agent.tasks.answer import Question
from steward.audit.entry import Entry
from steward.core.errors import ConfigError
from tests.support import hotels
from tests.support.model import GIVE_UP, finish, query, run

TAUGHT = "busiest weekday for web in March 2024"
OTHER = "busiest weekday for phone in June 2023"


def by_weekday(channel, start, after):
    return (
        "SELECT dayname(booked_at) AS day, count(*) AS n FROM stays "
        f"WHERE channel = '{channel}' AND booked_at >= '{start}' AND booked_at < '{after}' "
        "GROUP BY 1"
    )


def confirm(chat, model, question, sql, *, shared=False):
    model.replies = [query(sql), finish()]
    answer = chat(question)
    assert answer.basis == "model_sql", answer.text
    [memory_id] = chat.conversations.feedback(answer.id, "admin", True).trace.learned
    if shared:
        chat.project.analyst.memory.approve(memory_id, Entry("", "admin"))
    model.requests.clear()
    model.replies = [GIVE_UP, GIVE_UP]
    return memory_id


@pytest.fixture
def taught(chat, model):
    return confirm(chat, model, TAUGHT, by_weekday("web", "2024-03-01", "2024-04-01"))


def test_confirmed_sql_is_reused_with_new_dates_and_values(chat, taught, matches):
    answer = chat(OTHER)
    matches(answer, by_weekday("phone", "2023-06-01", "2023-07-01"))
    assert (answer.basis, answer.model_calls) == ("verified", 0)
    assert answer.trace.memories == [taught]
    assert (answer.task["kind"], bool(answer.reading)) == ("sql", True)
    since = chat("busiest weekday for web since March 2024")
    matches(since, by_weekday("web", "2024-03-01", "2025-03-13"))


@pytest.mark.parametrize(
    "question",
    [
        "quietest weekday for web in March 2024",
        "busiest weekday for web",
        "busiest weekday excluding web in March 2024",
        "busiest weekday for spa in March 2024",  # a value of another column
    ],
)
def test_another_question_is_not_answered_from_it(chat, taught, question):
    assert chat(question).basis != "verified"


def test_it_is_another_persons_only_once_approved_and_then_within_their_rows(chat, taught, matches):
    assert chat(OTHER, asker="north").status == "clarify"
    chat.project.analyst.memory.approve(taught, Entry("", "admin"))
    sql = by_weekday("phone", "2023-06-01", "2023-07-01")
    matches(chat(OTHER, asker="north"), sql.replace("WHERE", "WHERE hotel_id < 3 AND"))


def test_shared_sql_never_shows_a_value_from_outside_the_askers_rows(chat, model):
    sql = (
        "SELECT count(*) AS n FROM stays JOIN hotels ON hotels.id = hotel_id "
        "WHERE hotels.town IN ('Faro', 'Porto')"
    )
    confirm(chat, model, "how is the seaside doing", sql, shared=True)
    assert chat("how is the seaside doing", asker="second").basis == "verified"
    answer = chat("how is the seaside doing", asker="north")
    assert answer.status == "clarify"
    assert "Faro" not in answer.model_dump_json() + model.prompts


def test_a_date_that_the_question_does_not_give_is_never_carried_over(chat, model):
    sql = "SELECT count(*) AS n FROM stays WHERE booked_at >= '2025-02-01'"
    confirm(chat, model, "how brisk is trade lately", sql)
    assert chat("how brisk is trade lately").basis != "verified"


def confirm_task(chat, model, question, **parts):
    model.replies = [run({"kind": "query", "measures": [{"metric": "takings"}], **parts})]
    [memory_id] = chat.conversations.feedback(chat(question).id, "admin", True).trace.learned
    model.replies = [GIVE_UP]
    return memory_id


def test_a_confirmed_task_is_reused_and_its_period_moves(chat, model, matches):
    question = "quanto faturamos no mês passado"
    confirm_task(chat, model, question, period={"unit": "month", "offset": -1})
    answer = chat.project.analyst.answer(Question(question, "admin", today=date(2024, 8, 5)))
    assert (answer.basis, answer.model_calls) == ("verified", 0)
    matches(answer, "SELECT sum(amount) FROM paid WHERE month = '2024-07-01'")


def test_a_task_whose_dates_were_not_typed_is_not_reused(chat, model):
    question = "quanto faturamos no mês passado"
    confirm_task(chat, model, question, period={"start": "2025-02-01", "end": "2025-02-28"})
    assert chat(question).basis != "verified"


def test_a_shared_task_never_shows_a_value_from_outside_the_askers_rows(chat, model):
    filters = [{"field": {"name": "hotel_town"}, "values": ["Faro", "Porto"]}]
    memory_id = confirm_task(chat, model, "how is the seaside doing", filters=filters)
    chat.project.analyst.memory.approve(memory_id, Entry("", "admin"))
    assert chat("how is the seaside doing", asker="second").basis == "verified"
    answer = chat("how is the seaside doing", asker="north")
    assert answer.status == "clarify"
    assert "Faro" not in answer.model_dump_json()


def test_an_example_stored_with_other_phrases_still_matches(chat, model):
    """Earlier releases cut "how is" as one phrase, and made a singular of it."""
    memory = chat.project.analyst.memory
    sql = "SELECT count(*) AS n FROM hotels"
    lesson = memory.get(confirm(chat, model, "how is the seaside doing", sql)).lesson
    template = lesson.template.model_copy(update={"wording": ("how i", "seaside", "doing")})
    memory.forget(1, Entry("", "admin"))
    memory.add(lesson.model_copy(update={"template": template}), "", "old", Entry("", "admin"))
    assert chat("How is the seaside doing?").basis == "verified"


def test_thumbs_down_ends_its_reuse(chat, taught):
    chat.conversations.feedback(chat(OTHER).id, "admin", False)
    assert chat.project.analyst.memory.every() == []


def test_an_example_goes_stale_with_the_definition_that_it_copied(chat_with, model, own_root):
    chat = chat_with(voting="never")
    sql = (
        "SELECT dayname(booked_at) AS day, count(*) AS n FROM stays "
        "WHERE status <> 'void' GROUP BY 1"
    )
    question = "when in the week do bookings tend to come in"
    memory = chat.project.analyst.memory.get(confirm(chat, model, question, sql))
    assert chat(question).basis == "verified"
    changed = hotels.CATALOG.replace("<> 'void'", "= 'settled'")
    (own_root / "catalog" / "hotels.yaml").write_text(changed)
    assert chat(question).basis != "verified"
    assert sql not in model.prompts
    assert "definition has changed" in staleness(chat.project.catalogs.current(), memory.lesson)


@pytest.mark.parametrize(
    ("one", "other", "clash"),
    [
        ("by coast I mean Faro", "by coast I mean Braga", True),
        ("by coast I mean Faro", "by Coast I mean Faro", False),
        ("takings should leave out spa", "takings should only include spa", True),
        ("takings should leave out spa", "takings should leave out room", False),
    ],
)
def test_a_memory_conflicts_with_a_shared_one_that_says_otherwise(chat, one, other, clash):
    store = chat.project.analyst.memory
    chat(one)
    chat(other, asker="second")
    first, second = store.every()
    assert conflicts(second, store.every()) == []
    store.approve(first.id, Entry("", "admin"))
    assert bool(conflicts(second, store.every())) == clash


def test_an_edit_replaces_a_memory_and_needs_approval_again(chat, model, matches):
    analyst = chat.project.analyst
    chat("takings should leave out spa")
    [old] = analyst.memory.every()
    analyst.memory.approve(old.id, Entry("", "admin"))
    with pytest.raises(ConfigError):
        analyst.reteach(old.id, "mumble", "root")
    analyst.reteach(old.id, "takings should leave out room", "root")
    matches(chat("takings"), "SELECT sum(amount) FROM paid WHERE kind <> 'room'")
    matches(chat("takings", asker="second"), "SELECT sum(amount) FROM paid")
