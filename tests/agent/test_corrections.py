"""A correction is the change to the task of the answer that was corrected."""

import pytest

from steward.agent.tasks.answer import Question
from steward.agent.turn.handlers import TASKS
from steward.audit.entry import Entry
from steward.bot.service.quality.reviews import Reviews
from tests.support import hotels

ALL = "SELECT sum(amount) FROM paid"
NOT_WEB = f"{ALL} WHERE channel IS DISTINCT FROM 'web'"
IN_2024 = "year(day) = 2024"


@pytest.fixture
def chat(own_root):
    with hotels.Chat(own_root) as opened:
        yield opened


def say(chat, text, asker="admin"):
    return chat.conversations.ask(text, asker, thread="t", today=hotels.TODAY)


def correct(chat, question, correction):
    return chat.conversations.feedback(say(chat, question).id, "admin", False, correction)


def remembered(chat):
    return [memory.text for memory in chat.project.analyst.memory.every()]


def run(chat, task, after=None, **how):
    question = Question("", "admin", today=hotels.TODAY, context=after and after.context, **how)
    return chat.project.analyst.run(question, TASKS.validate_python(task))


def test_a_correction_changes_the_metric_of_the_answer_and_no_other(chat, matches):
    """The rows are named as "bookings" and "stays", which are also a metric and a table."""
    for correction in [
        "it should not include web bookings",
        "exclude web bookings",
        "web stays should be excluded",
        "web bookings shouldn't count",
        "that's wrong, don't count web",
        "excluding web",
        "it should not be from web",
    ]:
        redone = correct(chat, "takings in 2024", correction)
        matches(redone, f"{NOT_WEB} AND {IN_2024}")
        assert remembered(chat) == ["takings counts only rows where channel is not web"], correction
        matches(chat("takings"), NOT_WEB)
        matches(chat("bookings"), "SELECT count(*) FROM kept")
        assert say(chat, "just this once").status == "answered"


@pytest.mark.parametrize(
    "correction", ["only count settled stays", "only settled should count", "只算settled"]
)
def test_a_correction_may_say_which_rows_count(chat, matches, correction):
    correct(chat, "nights sold by region", correction)
    matches(chat("nights sold"), "SELECT sum(nights) FROM kept WHERE status = 'settled'")


def test_a_thumb_on_an_older_answer_corrects_that_one(chat, matches):
    older = say(chat, "takings")
    say(chat, "nights sold")
    chat.conversations.feedback(older.id, "admin", False)
    matches(say(chat, "exclude web"), NOT_WEB)
    matches(chat("nights sold"), "SELECT sum(nights) FROM kept")


def test_an_analysis_is_corrected_and_done_again(chat, matches):
    redone = correct(chat, "forecast takings", "it should not include web bookings")
    assert redone.analysis["kind"] == redone.task["kind"] == "forecast"
    assert redone.analysis == chat("forecast takings excluding web", asker="second").analysis
    matches(chat("takings"), NOT_WEB)


@pytest.mark.parametrize(
    ("correction", "condition"),
    [
        ("I meant 2023", "year(day) = 2023"),
        ("I meant web", f"channel = 'web' AND {IN_2024}"),
        ("exclude spa, just this once", f"kind <> 'spa' AND {IN_2024}"),
    ],
)
def test_what_is_no_rule_is_applied_once_and_said_to_be(chat, matches, correction, condition):
    redone = correct(chat, "takings in 2024", correction)
    matches(redone, f"{ALL} WHERE {condition}")
    assert "this answer only" in redone.text
    assert remembered(chat) == []


def test_a_swap_is_a_name_for_the_word_that_was_used(chat, matches):
    correct(chat, "turnover in 2024", "use nights sold instead of turnover")
    matches(chat("turnover"), "SELECT sum(nights) FROM kept")
    matches(chat("takings"), ALL)


def test_a_metric_keeps_its_own_name(chat, matches):
    matches(correct(chat, "takings", "I meant nights sold"), "SELECT sum(nights) FROM kept")
    assert remembered(chat) == []


@pytest.mark.parametrize(
    ("question", "correction"),
    [
        ("takings", "bookings should leave out web"),
        ("takings from web", "it should leave out web"),
        ("takings", "by coast I mean Faro"),
    ],
)
def test_a_lesson_that_misses_the_answer_says_so(chat, question, correction):
    said = correct(chat, question, correction)
    assert "does not apply to the last answer" in said.text
    assert not said.evidence


def test_just_this_once_forgets_and_the_thread_goes_on(chat, matches):
    redone = correct(chat, "takings", "exclude web")
    assert redone.status == "answered"
    assert say(chat, redone.suggestions[0]).status == "answered"
    assert remembered(chat) == []
    matches(say(chat, "in 2024"), f"{NOT_WEB} AND {IN_2024}")
    matches(chat("takings"), ALL)
    assert say(chat, "just this once").status == "clarify"


def test_just_this_once_restores_what_was_replaced(chat, matches):
    chat("coast means Faro")
    say(chat, "coast means Aveiro")
    say(chat, "just this once")
    matches(chat("takings on the coast"), f"{ALL} WHERE hotel_id = 3")


def test_a_proposal_waits_for_approval(chat, matches):
    redone = correct(chat, "takings", "exclude web")
    assert say(chat, redone.suggestions[1]).status == "answered"
    [(memory, stage)] = Reviews(chat.project, Entry("", "admin")).staged()
    assert stage == "proposed"
    matches(chat("takings", asker="second"), ALL)
    chat.project.analyst.memory.approve(memory.id, Entry("", "admin"))
    matches(chat("takings", asker="second"), NOT_WEB)


def test_a_rerun_applies_a_correction_and_learns_nothing(chat, matches):
    question = Question("", "second", today=hotels.TODAY)
    turn = chat.conversations.rerun(question, None, ["takings", "it should leave out web"])
    matches(turn.answer, NOT_WEB)
    assert remembered(chat) == []


def test_a_personal_value_is_applied_and_not_kept(chat, matches):
    redone = correct(chat, "takings", "exclude guest7@example.com")
    matches(redone, f"{ALL} WHERE guest_id <> 7")
    assert remembered(chat) == []
    assert "guest7@" not in repr(list(chat.project.audit.records()))


def test_a_corrected_task_keeps_its_filter_and_not_its_period(chat, matches):
    first = say(chat, "takings in 2023")
    task = chat("takings in 2024 excluding web").task
    redone = run(chat, {"kind": "correction", "task": task}, first)
    matches(redone, f"{NOT_WEB} AND {IN_2024}")
    assert "for this answer only" in redone.text
    matches(chat("takings"), NOT_WEB)
    assert run(chat, redone.task).evidence[0].rows == redone.evidence[0].rows


@pytest.mark.parametrize(
    "task",
    [
        {"kind": "correction"},
        {"kind": "correction", "filters": [{"field": {"name": "channel"}, "values": ["web"]}]},
        {"kind": "definition", "name": "coast"},
        {"kind": "definition", "name": "the", "measure": {"metric": "takings"}},
    ],
)
def test_a_lesson_that_is_not_whole_saves_nothing(chat, task):
    assert run(chat, task).status == "clarify"
    assert remembered(chat) == []


def test_small_talk_gets_a_short_reply_and_leaves_the_thread(chat, matches):
    assert "Hello" in say(chat, "hello").text
    say(chat, "takings")
    thanked = say(chat, "thanks!")
    assert (thanked.status, thanked.text) == ("answered", "You're welcome.")
    matches(say(chat, "in 2024"), f"{ALL} WHERE {IN_2024}")


def test_only_what_is_meant_for_steward_needs_no_mention(chat):
    context = correct(chat, "takings", "exclude web").context
    meant = {
        "by region": True,
        "just this once": True,
        "why?": True,
        "it should leave out phone": True,
        "thanks!": False,
        "what do you mean by that?": False,
        "where can I find the stapler": False,
        "we should get lunch": False,
        "send me takings every Monday": False,
    }
    understands = chat.project.analyst.understands
    assert {text: understands(Question(text, "admin", context=context)) for text in meant} == meant
