"""Finds the steps that a question names: catalog events, date columns, or values of a column."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from steward.agent.analyses.entity_events.activity import Activity
from steward.agent.analyses.entity_events.dates import date_steps, dates_called, pick_date
from steward.agent.analyses.entity_events.phrase import Mention, Phrase, called, pattern, words
from steward.agent.analyses.entity_events.reading import Reading
from steward.agent.analyses.entity_events.subjects import time_table
from steward.agent.parse.fields import narrowed
from steward.agent.queries.queries import Queries
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Field, Filter, Measure, Scalar
from steward.agent.wording.wording import Wording
from steward.catalog.words import spoken

T = TypeVar("T")


class Chain(NamedTuple):
    steps: list[Activity]
    events: tuple[str, ...] = ()  # their names in the catalog
    is_span: bool = False  # "from a to b", which may have steps in between


def take_chain(reading: Reading) -> Chain | None:
    """The longest list of steps of any one kind."""
    queries, phrase = reading.queries, reading.phrase
    wording = queries.wording
    by_name = called(((event.name, *event.synonyms), event) for event in queries.view.events())
    events = _linked(phrase, phrase.mentions(by_name))
    dates = _linked(phrase, phrase.mentions(dates_called(queries.scope)))
    field, values = _values(reading)
    longest = max(len(events), len(dates), len(values))
    if longest < 2:
        return None
    if len(events) == longest:
        found = [mention.meanings[0] for mention in events]
        steps = [Activity.of_event(queries, event) for event in found]
        return Chain(steps, tuple(event.name for event in found), _take(phrase, events))
    if (
        field
        and len(values) == longest
        and (len(dates) < longest or holds_steps(queries.scope, field))
    ):
        if not holds_steps(queries.scope, field):
            _confirm_steps(wording, field)
        _take(phrase, values)
        return Chain([value_step(queries, field, tuple(mention.meanings)) for mention in values])
    shared = set.intersection(*({field.table for field in m.meanings} for m in dates))
    fields = [
        pick_date(wording, phrase, mention, narrowed(mention.meanings, lambda f: f.table in shared))
        for mention in dates
    ]
    return Chain(date_steps(wording, fields), (), _take(phrase, dates))


def holds_steps(scope: Scope, field: Field) -> bool:
    """By its own name; or by its table's, where it is called something like "type"."""
    name, table = spoken(field.name), spoken(scope.definitions.home(field))
    is_plain = pattern("plain_column").fullmatch(name)
    return bool(pattern("step_column").search(table if is_plain else name))


def value_step(queries: Queries, field: Field, values: tuple[Scalar, ...]) -> Activity:
    rows = Activity.of_measure(queries, Measure(rows_of=queries.definitions.home(field)))
    queries.wording.field(field)  # its values are about to be shown
    return replace(rows.limited((Filter(field=field, values=values),)), name=str(values[0]))


def _confirm_steps(wording: Wording, field: Field) -> None:
    """A status holds where a row is now, and says nothing of where it has been."""
    text = wording.say("funnel_confirm_column", name=wording.field(field))
    wording.choices.pick(
        "funnel:column", text, {wording.say("funnel_yes_steps"): True}, confirm=True
    )


def _values(reading: Reading) -> tuple[Field | None, list[Mention[Scalar]]]:
    queries, phrase = reading.queries, reading.phrase
    by_field: dict[Field, list[Mention[Scalar]]] = {}
    for token in reading.parser.tokens(phrase.rest):
        for value in token.values:
            mention = Mention(token.start, token.end, list(value.values))
            by_field.setdefault(value.field, []).append(mention)
    chains = {
        # "For web and app" is a condition, unless the column is one of steps.
        field: _linked(phrase, found, in_lists=holds_steps(queries.scope, field))
        for field, found in by_field.items()
        if time_table(
            queries.wording,
            queries.definitions.metric(Measure(rows_of=queries.definitions.home(field))),
        )
    }
    field = max(chains, key=lambda f: (len(chains[f]), holds_steps(queries.scope, f)), default=None)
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
