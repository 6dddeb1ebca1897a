"""Reads a question into a funnel: its steps, who goes through them, and how long they have."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.entity_events.activity import Activity
from steward.agent.analyses.entity_events.dates import dates_called
from steward.agent.analyses.entity_events.phrase import (
    Mention,
    Phrase,
    called,
    count_and_unit,
    pattern,
)
from steward.agent.analyses.entity_events.reading import Reading
from steward.agent.analyses.entity_events.subjects import (
    Subject,
    pick_subject,
    subjects_of,
    take_subject,
)
from steward.agent.analyses.funnel.chains import Chain, take_chain
from steward.agent.analyses.funnel.guesses import (
    MAX_STEPS,
    arrows,
    dates_in_order,
    guesses_of,
    values_in_order,
)
from steward.agent.parse.fields import narrowed
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Runs
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.terms import Fit


class Window(NamedTuple):
    size: int
    unit: str  # minute, hour, day or week


@dataclass(frozen=True)
class Funnel:
    steps: list[Activity]
    subject: Subject | None  # None where the steps are dates of one row
    intent: Intent  # its period, conditions and split are about the first step
    window: Window | None
    is_ordered: bool
    is_declared: bool


def read_funnel(reading: Reading, runs: Runs) -> Funnel | None:
    queries, phrase = reading.queries, reading.phrase
    wording = queries.wording
    said, is_ordered = reading.option("window"), not reading.option("any_order")
    anchors = phrase.take("funnel")
    is_whole = any(pattern("funnel_itself").search(anchor[0]) for anchor in anchors)
    chain, subjects = take_chain(reading), subjects_of(wording)
    if chain is None and not _wants_funnel(reading):
        return None
    starts = [anchor.start() for anchor in anchors]
    is_exact = phrase.mentions(called((subject.names, subject) for subject in subjects))
    named = take_subject(phrase, subjects, starts)
    if named and not is_exact:  # "users" may be loose talk for whatever the catalog's funnel counts
        named = list(dict.fromkeys([*(s for s in subjects if s.funnel), *named]))
    chain = chain or _declared(queries, phrase, subjects, named)
    if chain is None:
        chain = _guessed(reading, runs, subjects, named, starts)
    elif chain.is_span and is_whole:
        chain = _filled(queries, runs, chain, subjects)
    if len(chain.steps) > MAX_STEPS:
        raise AskBack(wording.say("funnel_too_long", limit=MAX_STEPS))
    subject = _subject(queries, phrase, chain, subjects, named)

    first, *others = chain.steps
    rows = Measure(rows_of=first.rows.table)
    intent = reading.checked(reading.intent(rows), rows, first.name)
    if intent.groups and intent.grain:
        raise NotUnderstood(wording.say("journey_too_much"))
    first = first.limited((*intent.filters, *intent.measures[0].filters), intent.period)
    is_declared = bool(subject and chain.events and set(chain.events) <= set(subject.funnel))
    window = _window(wording, said, subject if is_declared else None)
    return Funnel([first, *others], subject, intent, window, is_ordered, is_declared)


def _wants_funnel(reading: Reading) -> bool:
    """With no steps named. A name in the catalog wins, but a mere part of a name does not."""
    inquiry, text = reading.inquiry, reading.phrase.typed
    tokens = inquiry.parser.tokens(text, search=False).of_kind("name")
    parts = [t for t in tokens if inquiry.parser.meanings.fit(t) > Fit.WHOLE]
    is_part = any(pattern("funnel_itself").fullmatch(token.text) for token in parts)
    is_asked = any(found[:2] == ("funnel", "funnel") for found in requests_in(text))
    return is_asked and (is_part or not reading.is_ordinary())


def _events(queries: Queries, names: tuple[str, ...]) -> Chain:
    events = {event.name: event for event in queries.view.events()}
    return Chain([Activity.of_event(queries, events[name]) for name in names], names)


def _declared(
    queries: Queries, phrase: Phrase, subjects: list[Subject], named: list[Subject] | None
) -> Chain | None:
    owners = narrowed([s for s in subjects if s.funnel], lambda s: s in (named or ()))
    funnels = list(dict.fromkeys(owner.funnel for owner in owners))
    by_name = called(((event.name, *event.synonyms), event.name) for event in queries.view.events())
    for start, end, events in phrase.mentions(by_name)[:1]:  # "the checkout funnel"
        if holding := [funnel for funnel in funnels if events[0] in funnel]:
            funnels = holding
            phrase.blank(start, end)
    chains = {arrows(chain.steps): chain for chain in (_events(queries, f) for f in funnels)}
    return (
        queries.wording.choices.pick("funnel:which", queries.wording.say("funnel_which"), chains)
        if chains
        else None
    )


def _guessed(
    reading: Reading,
    runs: Runs,
    subjects: list[Subject],
    named: list[Subject] | None,
    anchors: list[int],
) -> Chain:
    queries, phrase = reading.queries, reading.phrase
    wording = queries.wording
    guesses = sorted(guesses_of(queries.scope), key=lambda guess: -guess.size)
    if not guesses:
        raise NotUnderstood(wording.say("funnel_no_steps"))
    by_name, by_date = (
        called((guess.names(queries), guess) for guess in guesses),
        dates_called(queries.scope),
    )
    for start, end, meant in phrase.mentions(by_name) or [
        Mention(
            start, end, [guess for guess in guesses if guess.table in {f.table for f in fields}]
        )
        for start, end, fields in phrase.mentions(by_date)
        if end + 1 in anchors
    ]:
        if meant and not phrase.lead("split", start):
            guesses = meant
            phrase.blank(start, end)
    reading.require_known()
    guesses = narrowed(guesses, lambda guess: _is_row_of(queries.scope, named, guess.table))
    options = {guess.label(queries): guess for guess in guesses}
    guess = wording.choices.pick("funnel:which", wording.say("funnel_which"), options)
    if guess.column is None:
        wording.note("funnel_guessed", table=wording.table(guess.table))
        return Chain(dates_in_order(wording, runs, guess.table))
    subject = pick_subject(
        queries, named, [s for s in subjects if s.key_from(queries, guess.table)]
    )
    return Chain(values_in_order(queries, runs, guess.column, subject))


def _filled(queries: Queries, runs: Runs, chain: Chain, subjects: list[Subject]) -> Chain:
    """A funnel "from a to c" goes through b."""
    first, last = chain.steps
    if chain.events:
        start, end = chain.events
        for funnel in (s.funnel for s in subjects if start in s.funnel):
            if end in funnel[funnel.index(start) + 1 :]:
                return _events(queries, funnel[funnel.index(start) : funnel.index(end) + 1])
    elif _is_one_row(chain) and any(g.table == first.rows.table for g in guesses_of(queries.scope)):
        steps = dates_in_order(queries.wording, runs, first.rows.table)
        if first in steps and last in steps[steps.index(first) + 1 :]:
            return Chain(steps[steps.index(first) : steps.index(last) + 1])
    return chain


def _is_one_row(chain: Chain) -> bool:
    rows = [step.rows for step in chain.steps]
    return len({r.table for r in rows}) == 1 and len({r.time for r in rows}) == len(rows)


def _is_row_of(scope: Scope, named: list[Subject] | None, table: str) -> bool:
    key = (table, *scope.definitions.table(table).key)
    return any(key in subject.keys for subject in named or ())


def _subject(
    queries: Queries,
    phrase: Phrase,
    chain: Chain,
    subjects: list[Subject],
    named: list[Subject] | None,
) -> Subject | None:
    able = [
        s for s in subjects if all(s.key_from(queries, step.rows.table) for step in chain.steps)
    ]
    owners = [s for s in able if chain.events and set(chain.events) <= set(s.funnel)]
    is_row = named is None or _is_row_of(queries.scope, named, chain.steps[0].rows.table)
    if owners or not (is_row and _is_one_row(chain)):
        return pick_subject(queries, owners or None if named is None else named, able)
    table = queries.definitions.table(chain.steps[0].rows.table)
    for start, end, _ in phrase.mentions(called([((table.path[-1], *table.synonyms), table)])):
        if not phrase.lead("split", start):
            phrase.blank(start, end)
    return None


def _window(wording: Wording, said: re.Match[str] | None, subject: Subject | None) -> Window | None:
    if said is None:
        size, _, unit = (subject.window or "" if subject else "").partition(" ")
        return Window(int(size), unit.removesuffix("s")) if unit else None
    found = count_and_unit(said)
    if found and not 0 < found[0] < 10_000:
        raise AskBack(wording.say("funnel_bad_window"))
    return Window(*found) if found else None
