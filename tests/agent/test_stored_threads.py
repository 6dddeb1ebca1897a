"""Threads that were open before they held tasks go on as they would have.

Each line of the file was written by that release: a thread's stored context, the next message, and
the start of the table that this message got.
"""

import json
from datetime import date
from pathlib import Path

import pytest

from steward.agent.tasks.answer import Question
from tests.support import hotels

LINES = Path(__file__).with_name("threads_before_tasks.jsonl").read_text(encoding="utf-8")
THREADS = [json.loads(line) for line in LINES.splitlines()]


@pytest.mark.parametrize("thread", THREADS, ids=lambda thread: thread["messages"][-1])
def test_the_next_message_gets_what_it_got(ask, thread):
    question = Question(thread["next"], "admin", today=hotels.TODAY, context=thread["context"])
    answer = ask.project.analyst.answer(question)
    assert answer.status == "answered", answer.text
    assert (answer.analysis or {}).get("kind") == thread["analysis"]
    assert len(answer.evidence) == thread["statements"]
    assert [list(row) for row in answer.evidence[0].rows[:5]] == thread["rows"]


def test_its_dates_stay_although_the_month_has_turned(ask):
    def reading(today):
        question = Question("only Norte", "admin", today=today, context=THREADS[0]["context"])
        answer = ask.project.analyst.answer(question)
        return answer.reading, answer.task["period"]

    assert reading(hotels.TODAY)[1] == {"unit": "month", "offset": -1}
    assert "Feb 2025" in reading(date(2025, 4, 2))[0]


def test_a_dashboard_is_still_the_one_in_the_thread(own_root):
    with hotels.Chat(own_root) as chat:
        made = chat("make a dashboard of takings called cash")
        context = {"analysis": "dashboard", "state": {"id": made.analysis["id"]}}
        question = Question("rename it to till", "admin", today=hotels.TODAY, context=context)
        assert chat.project.analyst.answer(question).analysis["name"] == "till"


def test_an_option_that_was_offered_then_still_leads_to_its_answer(ask, matches):
    def reply(text, **pending):
        context = {"language": "en", "pending": {"asked": {"text": text}, **pending}}
        return ask.project.analyst.answer(Question("1", "admin", context=context))

    left_out = {"Leave out “sell”": "How many nights sold did we ?"}
    matches(
        reply("How many nights sold did we sell?", questions=left_out),
        "SELECT sum(nights) FROM kept",
    )
    matches(
        reply("nights sold by charge kind", key="instead:nights sold", choices=["takings"]),
        "SELECT kind, sum(amount) FROM paid GROUP BY kind",
    )
