"""Reads "weekly cohorts" and "day 7 retention" into a cohort task."""

import re
from collections.abc import Iterator
from typing import Any

from steward.agent.analyses.cohort.present import present
from steward.agent.analyses.cohort.run import entity_and_activity, run
from steward.agent.analyses.cohort.task import MAX_AGE, Cohort
from steward.agent.analyses.entity_events.dates import dates_called
from steward.agent.analyses.entity_events.entities import entity_name
from steward.agent.analyses.entity_events.mentions import CUES as SHARED
from steward.agent.analyses.entity_events.mentions import (
    Length,
    events_in,
    has_unknown,
    just_after,
    just_before,
    lengths_in,
    measure_tokens,
    mentions,
    pick_date,
    read_follow_up,
    read_rest,
    take_all,
    take_entity,
    take_measure,
    take_opening_and_closing,
    take_span,
    whole_number,
)
from steward.agent.analyses.entity_events.steps import Step, step_measure, step_name
from steward.agent.analyses.entity_events.wording import describe_with
from steward.agent.analyses.handler import Analysis
from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Message
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.task import Last
from steward.agent.wording.wording import Wording

CUES = Cues(__file__)
_WEEK_NUMBER = re.compile(r"week ?(\d\d?)", re.IGNORECASE)
_UNITS = ("day", "week", "month")
_DAY_NUMBER = re.compile(r"[dD](\d{1,3})")  # as in "D7"


def read(message: Message, last: Last) -> Cohort | None:
    task = _read_request(message.copy())
    if task is None and isinstance(last.subject, Cohort):
        return read_follow_up(message, last.subject, _take_age(message), _first_rows)
    return task


def describe(task: Cohort, wording: Wording) -> str:
    name = wording.say("cohort_reading", who=entity_name(wording, task.entity)).strip()
    parts = []
    if task.unit:
        parts.append(wording.say(f"cohort_{task.unit}", age=task.age))
    elif task.age > 1:
        parts.append(wording.say("cohort_reading_age", age=task.age))
    if task.start:
        parts.append(wording.say("cohort_reading_start", name=step_name(wording, task.start)))
    if task.activity:
        parts.append(wording.say("cohort_reading_activity", name=step_name(wording, task.activity)))
    return describe_with(wording, name, parts, task.query)


def _read_request(message: Message) -> Cohort | None:
    names = CUES["retention"] | CUES["cohort"]
    # Where the catalog knows every word, even as part of a name, its meaning wins.
    if not (message.find(names | CUES["repurchase"]) and has_unknown(message)):
        return None
    whole = message.copy()
    age = _take_age(message)
    cues = take_all(message, names | CUES["repurchase"] if age else names)
    if not cues:
        return None
    take_opening_and_closing(message)
    for cue in cues:  # "by cohort" and "by monthly cohort" ask for no further split
        unit = just_before(message, cue.start, CUES["periodic"])
        if lead := just_before(message, unit.start if unit else cue.start, SHARED["split"]):
            message.remove(lead.start, lead.end)
    entity = take_entity(message, cues)
    if entity:  # everyone in a cohort is new in it
        take_span(message, entity.start, entity.end, CUES["new"])
    start = _take_start(message, whole)
    task = Cohort(
        entity=entity.meanings[0] if entity else "",
        start=start,
        activity=_take_activity(message),
        **age,
    )
    query = read_rest(message, lambda: _first_rows(task, message.wording))
    return task.model_copy(update={"query": query})


def _first_rows(task: Cohort, wording: Wording) -> Measure:
    return step_measure(wording, task.start or entity_and_activity(task, wording)[1])


def _take_age(message: Message) -> dict[str, Any]:
    """Returns the task's `age` and `unit`, if the message gives them."""
    for age in _ages_in(message):
        if not 0 < age.size <= MAX_AGE:
            raise AskBack(message.wording.say("cohort_bad_age", limit=MAX_AGE))
        take_span(message, age.start, age.end, CUES["before_age"])
        return {"age": age.size, "unit": age.unit}
    return {}


def _ages_in(message: Message) -> Iterator[Length]:
    """Yields each phrase such as "day 7", "D7", "7-day retention" or "after 3 months"."""
    for token in message.tokens():
        if short := _DAY_NUMBER.fullmatch(token.text):
            yield Length(token.start, token.end, int(short[1]), "day")
        if week := _WEEK_NUMBER.fullmatch(token.text):  # elsewhere, that is a week of the year
            yield Length(token.start, token.end, int(week[1]), "week")
        if (size := whole_number(token)) is not None:
            for unit in _UNITS:
                if word := just_before(message, token.start, SHARED[unit]):
                    yield Length(word.start, token.end, size, unit)
    lengths = list(lengths_in(message, _UNITS))
    for unit in _UNITS:
        if cue := message.find(CUES[f"next_{unit}"]):
            lengths.append(Length(cue.start, cue.end, 1, unit))
    for length in lengths:
        leads_name = just_after(message, length.end, CUES["retention"] | CUES["repurchase"])
        if leads_name or just_before(message, length.start, CUES["after_an_age"]):
            yield length


def _take_start(message: Message, whole: Message) -> Step | None:
    """Takes out the start in "by signup month", "signup cohorts" or "since signup"."""

    def take(start: int, end: int) -> bool:
        is_followed = just_after(whole, end, CUES["after_start"])
        if not (is_followed or just_before(message, start, CUES["before_start"])):
            return False
        take_span(message, start, end, CUES["before_start"])
        return True

    usual = message.find(CUES["first_activity"])
    if usual and take(usual.start, usual.end):
        return None
    for start, end, names in events_in(message):
        if take(start, end):
            return Step(event=names[0])
    for mention in mentions(message, dates_called(message.wording.scope)):
        if take(mention.start, mention.end):
            return Step(date=pick_date(message, mention))
    return None


def _take_activity(message: Message) -> Step | None:
    """Takes out an event, a measure or a table whose rows count as being active."""
    wording, meanings = message.wording, message.parser.meanings
    for start, end, names in events_in(message):
        take_span(message, start, end, SHARED["based_on"], CUES["before_activity"])
        return Step(event=names[0])
    for token in measure_tokens(message):
        is_basis = just_before(message, token.start, SHARED["based_on"])
        measure = take_measure(message, token)
        metric = wording.definitions.metric(measure)
        is_count = wording.definitions.function(metric) in ("count", "distinct")
        # "Revenue retention" asks how much was kept, which no head count answers.
        if metric.formula or not (is_basis or is_count):
            raise NotUnderstood(wording.say("cohort_counts_people", name=wording.measure(measure)))
        return Step(rows=measure)
    for token in message.tokens():
        tables = meanings.tables(token) if meanings.names_table(token) else []
        is_dated = len(tables) == 1 and wording.definitions.table(tables[0]).time
        if is_dated and not just_before(message, token.start, SHARED["split"]):
            take_span(message, token.start, token.end, SHARED["based_on"])
            return Step(rows=Measure(rows_of=tables[0]))
    return None


COHORT = Analysis(Cohort, read, describe, run, present)
