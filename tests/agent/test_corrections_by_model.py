"""With a model, a correction in any wording becomes a change to the corrected task."""

import pytest

from tests.support.model import GIVE_UP, call, finish, query, run

ALL = "SELECT sum(amount) FROM paid"
SETTLED = {"field": {"table": "stays", "name": "status"}, "values": ["settled"]}
TAKINGS = {"kind": "query", "measures": [{"metric": "takings"}]}
IN_2023 = {"start": "2023-01-01", "end": "2023-12-31"}
WORDING = "só vale o que foi liquidado"


def correct(chat, model, *replies, question="takings"):
    answer = chat(question)
    model.replies = list(replies)
    return chat.conversations.feedback(answer.id, "admin", False, WORDING)


def kinds(chat):
    return [memory.lesson.kind for memory in chat.project.analyst.memory.every()]


@pytest.mark.parametrize(
    "task",
    [
        {"kind": "correction", "filters": [SETTLED]},
        {"kind": "correction", "task": TAKINGS | {"filters": [SETTLED]}},
        TAKINGS | {"filters": [SETTLED]},
    ],
)
def test_any_wording_becomes_a_rule_in_one_call(chat, model, matches, task):
    redone = correct(chat, model, run(task))
    matches(redone, f"{ALL} WHERE status = 'settled'")
    assert (redone.model_calls, redone.task["kind"], kinds(chat)) == (1, "query", ["rule"])
    assert "just this once" in redone.suggestions
    matches(chat("takings"), f"{ALL} WHERE status = 'settled'")


@pytest.mark.parametrize(
    "task",
    [
        {"kind": "correction", "filters": [SETTLED], "once": True},
        TAKINGS | {"period": IN_2023},
        TAKINGS | {"period": IN_2023, "filters": [SETTLED]},  # as well a new question
    ],
)
def test_other_changes_are_for_one_answer(chat, model, task):
    redone = correct(chat, model, run(task))
    assert (redone.status, kinds(chat)) == ("answered", [])
    assert "this answer only" in redone.text


def test_a_word_that_a_model_misread_gets_its_meaning(chat, model, matches):
    model.replies = [run(TAKINGS)]
    answer = chat("our footfall")
    task = {"kind": "query", "measures": [{"metric": "visitors"}]}
    model.replies = [run({"kind": "correction", "task": task, "word": "footfall"})]
    chat.conversations.feedback(answer.id, "admin", False, "people, of course")
    matches(chat("footfall"), "SELECT count(DISTINCT guest_id) FROM every")


def test_a_model_cannot_teach_a_name_that_the_person_did_not_use(chat, model):
    task = {"kind": "definition", "name": "loot", "measure": {"metric": "takings"}}
    model.replies = [run(task), GIVE_UP]
    chat("call that something nicer")
    assert kinds(chat) == []


def test_a_correction_by_sql_is_a_note_and_no_rule(chat, model):
    redone = correct(chat, model, query("SELECT count(*) AS n FROM hotels"), finish(2))
    assert ("is not a rule" in redone.text, kinds(chat)) == (True, ["note"])


def test_a_note_that_changes_nothing_says_so(chat, model):
    said = correct(chat, model, call("write_answer", result="", text="The data does not say."))
    assert ("changes nothing" in said.text, kinds(chat)) == (True, ["note"])
