"""The scripted conversation. Every answer is worked out when it is asked."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import uuid4

from steward.agent.tasks.answer import Answer
from steward.bot.service.conversations import Conversations

PEOPLE = ADMIN, ANALYST, MANAGER = "admin", "analyst@example.com", "north@example.com"


class Step(NamedTuple):
    heading: str
    asker: str
    said: str
    answer: Answer


def play(conversations: Conversations, operator: str) -> Iterator[Step]:
    """Leaves nothing learned behind, so that it plays the same way again."""
    thread = ""

    def ask(asker: str, said: str, heading: str = "") -> Step:
        nonlocal thread
        thread = uuid4().hex if heading else thread
        answer = conversations.ask(said, asker, thread=thread, operator=operator)
        return Step(heading, asker, said, answer)

    question = "revenue by region last month"
    yield ask(ADMIN, question, "One question, two people: the manager sees only their region")
    yield ask(MANAGER, question)
    yield ask(ANALYST, "What's our ARR?", "A level is read on one date, and never added up")
    yield ask(ANALYST, "show customer 42", "Personal data is masked")
    yield ask(ADMIN, "delete last week's orders", "Steward only reads")

    yield ask(ANALYST, "rate by region", "An unclear word gets a question back")
    yield ask(ANALYST, "conversion rate")

    analyst, question = conversations.project.analyst, "revenue last month"
    known = {memory.id for memory in analyst.memories(ANALYST)}
    yield (first := ask(ANALYST, question, "A correction is remembered, for that person"))
    correction = "revenue should leave out returned orders"
    learned = conversations.feedback(first.answer.id, ANALYST, False, correction, operator)
    yield Step("", ANALYST, f"(thumbs down) {correction}", learned)
    yield ask(ANALYST, question)
    for memory in analyst.memories(ANALYST):
        if memory.id not in known:
            analyst.forget(ANALYST, memory.id)
