"""Reads a saved question as whoever is asking now."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from steward.agent.analyses.dispatch import analyse
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.queries import Queries
from steward.agent.saved.spec import SavedQuestion
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Choices
from steward.agent.tasks.intent import Intent
from steward.agent.wording.wording import Wording
from steward.audit.entry import Entry

MADE_FROM = "made_from"  # in an audit record's details
# They change what is stored, or wait for approval.
_NEVER_SAVED = ("dashboard", "schedule", "deep", "recipe")


def question_of(wording: Wording, *messages: str) -> SavedQuestion:
    return SavedQuestion(messages=messages, chosen=wording.choices.made, language=wording.language)


def last_question(inquiry: Inquiry) -> SavedQuestion:
    """What "this" means: the question answered before, with its follow-ups."""
    queries, before = inquiry.queries, inquiry.before
    wording = queries.wording
    if before.has_pii:
        raise AskBack(wording.say("saved_personal"))
    if not (before.asked and before.logged) or before.analysis in _NEVER_SAVED:
        raise AskBack(wording.say("saved_nothing_before"))
    chosen = before.asked.chosen | wording.choices.made
    messages = tuple(before.logged.split("; "))
    return SavedQuestion(messages=messages, chosen=chosen, language=before.language)


def saving_entry(inquiry: Inquiry, is_of_last: bool) -> Entry:
    """Who saves, for the audit log. It names the answer that "this" meant, for an erasure."""
    details = {MADE_FROM: inquiry.before.answer_id} if is_of_last else {}
    return replace(inquiry.queries.entry(), details=details)


def replay(inquiry: Inquiry, question: SavedQuestion) -> Intent | Answer:
    """An ordinary question's intent, not yet prepared, or an analysis's answer. No model reads it,
    since a second reading could differ from the one that its author saw."""
    queries = inquiry.queries
    queries.wording.choices = Choices(question.chosen | queries.wording.choices.made)
    found: Intent | Answer = Intent()
    last = None
    for text in question.messages:
        nested = replace(inquiry, text=text, last=last, model=None, state={}, intent=None)
        with reading_part(inquiry, text):
            if analysed := analyse(nested, "", skipping=_NEVER_SAVED):
                found, last = analysed[1], nested.intent
            else:
                found = last = _parsed(inquiry, text, last, question)
    if isinstance(found, Answer) and found.status != "answered":
        raise AskBack(found.text)
    return found


def has_dates(inquiry: Inquiry, question: SavedQuestion) -> bool:
    tokens = (inquiry.parser.tokens(text, search=False) for text in question.messages)
    return any(each.of_kind("date") for each in tokens)


def is_dated(wording: Wording, intent: Intent) -> bool:
    """Whether it has figures, all of which a period can limit."""
    parts = [
        part for measure in intent.measures for part in wording.definitions.aggregates(measure)
    ]
    return bool(parts) and (
        bool(intent.dated_by) or all(own_time(Compilation(wording), part) for part in parts)
    )


def refuse_personal(queries: Queries) -> None:
    """Call it after the questions have run, when every personal value in them is known."""
    if queries.request.placeholders:
        raise AskBack(queries.wording.say("saved_personal"))


@contextmanager
def reading_part(inquiry: Inquiry, part: str) -> Iterator[None]:
    """What is asked back about a part of the message is put as a question about all of it.

    It is no longer `NotUnderstood`, or a model would answer the part and save nothing.
    """
    wording, whole = inquiry.queries.wording, inquiry.text
    typed, wording.typed = wording.typed, part
    try:
        yield
    except AskBack as back:
        others = back.questions if part and part in whole else {}
        questions = {label: other.join(whole.rsplit(part, 1)) for label, other in others.items()}
        raise AskBack(back.text, key=back.key, choices=back.choices, questions=questions) from None
    finally:
        wording.typed = typed


def _parsed(inquiry: Inquiry, text: str, last: Intent | None, question: SavedQuestion) -> Intent:
    """Choices are kept by their labels, which are in the author's language."""
    wording = inquiry.queries.wording
    language = wording.language
    wording.language = question.language if question.chosen else language
    try:
        return inquiry.parser.intent(text, last)
    finally:
        wording.language = language
