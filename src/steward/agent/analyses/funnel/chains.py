"""Finds the steps that a question names: catalog events, date columns, or values of a column."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from steward.agent.analyses.journeys.activity import Activity
from steward.agent.analyses.journeys.dates import date_steps, dates_called, pick_date
from steward.agent.analyses.journeys.phrase import Mention, Phrase, called, pattern, words
from steward.agent.analyses.journeys.reading import Reading
from steward.agent.analyses.journeys.subjects import time_table
from steward.agent.intent import Field, Filter, Measure, Scalar
from steward.agent.understand.fields import narrowed
from steward.agent.work import Work
from steward.catalog.words import spoken

T = TypeVar("T")


class Chain(NamedTuple):
    steps: list[Activity]
    events: tuple[str, ...] = ()  # their names in the catalog
    is_span: bool = False  # "from a to b", which may have steps in between


def take_chain(reading: Reading) -> Chain | None:
    """The longest list of steps of any one kind."""
    work, phrase = reading.work, reading.phrase
    by_name = called(((event.name, *event.synonyms), event) for event in work.view.events())
    events = _linked(phrase, phrase.mentions(by_name))
    dates = _linked(phrase, phrase.mentions(dates_called(work)))
    field, values = _values(reading)
    longest = max(len(events), len(dates), len(values))
    if longest < 2:
        return None
    if len(events) == longest:
        found = [mention.meanings[0] for mention in events]
        steps = [Activity.of_event(work, event) for event in found]
        return Chain(steps, tuple(event.name for event in found), _take(phrase, events))
    if field and len(values) == longest and (len(dates) < longest or holds_steps(work, field)):
        if not holds_steps(work, field):
            _confirm_steps(work, field)
        _take(phrase, values)
        return Chain([value_step(work, field, tuple(mention.meanings)) for mention in values])
    shared = set.intersection(*({field.table for field in m.meanings} for m in dates))
    fields = [
        pick_date(work, phrase, mention, narrowed(mention.meanings, lambda f: f.table in shared))
        for mention in dates
    ]
    return Chain(date_steps(work, fields), (), _take(phrase, dates))


def holds_steps(work: Work, field: Field) -> bool:
    """By its own name; or by its table's, where it is called something like "type"."""
    name, table = spoken(field.name), spoken(work.definitions.home(field))
    is_plain = pattern("plain_column").fullmatch(name)
    return bool(pattern("step_column").search(table if is_plain else name))


def value_step(work: Work, field: Field, values: tuple[Scalar, ...]) -> Activity:
    rows = Activity.of_measure(work, Measure(rows_of=work.definitions.home(field)))
    work.naming.field(field)  # its values are about to be shown
    return replace(rows.limited((Filter(field=field, values=values),)), name=str(values[0]))


def _confirm_steps(work: Work, field: Field) -> None:
    """A status holds where a row is now, and says nothing of where it has been."""
    text = work.say("funnel_confirm_column", name=work.naming.field(field))
    work.choices.pick("funnel:column", text, {work.say("funnel_yes_steps"): True}, confirm=True)


def _values(reading: Reading) -> tuple[Field | None, list[Mention[Scalar]]]:
    work, phrase = reading.work, reading.phrase
    by_field: dict[Field, list[Mention[Scalar]]] = {}
    for token in reading.parser.tokens(phrase.rest):
        for value in token.values:
            mention = Mention(token.start, token.end, list(value.values))
            by_field.setdefault(value.field, []).append(mention)
    chains = {
        # "For web and app" is a condition, unless the column is one of steps.
        field: _linked(phrase, found, in_lists=holds_steps(work, field))
        for field, found in by_field.items()
        if time_table(work, work.definitions.metric(Measure(rows_of=work.definitions.home(field))))
    }
    field = max(chains, key=lambda f: (len(chains[f]), holds_steps(work, f)), default=None)
    return field, chains[field] if field else []


def _linked(
    phrase: Phrase, mentions: Sequence[Mention[T]], in_lists: bool = True
) -> list[Mention[T]]:
    link = words()["onward"] + (f"|{words()['joining']}" if in_lists else "")
    runs: list[list[Mention[T]]] = []
    for mention in mentions:
        between = phrase.rest[runs[-1][-1].end : mention.start] if runs else ""
        if not re.fullmatch(rf"(?:\s*(?:{link}))+\s*", between, re.IGNORECASE):
            runs.append([])
        runs[-1].append(mention)
    return max(runs, key=len, default=[])


def _take(phrase: Phrase, mentions: Sequence[Mention[T]]) -> bool:
    first, last = mentions[0], mentions[-1]
    is_span = len(mentions) == 2 and pattern("span").search(phrase.rest[first.end : last.start])
    phrase.take_lead("first_step", first.start)
    phrase.blank(first.start, last.end)
    return bool(is_span)
