"""Judges an alert's finished periods, and explains the latest that meets its condition."""

import operator
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from steward.agent.analyses.attribution.answer import attribution_answer
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.present.sentence import during, finished
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.intents import run_intent
from steward.agent.queries.queries import Queries
from steward.agent.queries.sanity.warnings import warn_of_oddities
from steward.agent.saved.schedule.condition import RELATIVE, describe
from steward.agent.saved.schedule.spec import Watch
from steward.agent.tasks.answer import Answer, Evidence
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Intent, Period, Span
from steward.agent.tasks.periods import DAY, start_of, starting, step
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

MOST_CAUGHT_UP = 7  # periods, after a time in which nothing ran
_COMPARISONS = {
    "below": operator.lt,
    "at_most": operator.le,
    "above": operator.gt,
    "at_least": operator.ge,
}


class Reading(NamedTuple):
    start: date
    value: float | None
    before: float | None
    has_rows: bool


@dataclass(frozen=True)
class Readings:
    each: list[Reading]
    evidence: Evidence
    form: str
    scope: str


def check(inquiry: Inquiry, watch: Watch, judged_until: date | None) -> Answer:
    """Its `analysis` says whether it `fired`, and the day that it has now `judged_until`."""
    queries = inquiry.queries
    wording = queries.wording
    starts = finished_periods(wording, watch, judged_until)
    if not starts:
        return _verdict(wording.answer(wording.say("schedule_quiet")), judged_until, [])
    until = starts[-1] + step(watch.unit) - DAY
    intent = inquiry.prepared(watch.intent)
    if watch.test == "unusual":
        from steward.agent.analyses.anomaly.answer import anomaly_answer  # it loads NumPy

        judged = {"period": Period(start=starts[0], end=until), "grain": watch.unit}
        answer = anomaly_answer(queries, intent.model_copy(update=judged))
        inquiry.intent = watch.intent.model_copy(update={"period": judged["period"]})
        return _verdict(answer, until, (answer.analysis or {})["points"])
    found = read(queries, watch, intent, starts)
    hits = [reading for reading in found.each if _meets(watch, reading)]
    points = [{"time": hit.start.isoformat(), "value": hit.value} for hit in hits]
    if not hits:
        quiet = wording.answer(wording.say("schedule_quiet"), evidence=(found.evidence,))
        return _verdict(quiet, until, points)
    period = starting(hits[-1].start, watch.unit)
    compared = {"period": period, "compare": Span(unit=watch.unit, count=watch.lag)}
    inquiry.intent = watch.intent.model_copy(update=compared)
    try:
        why = attribution_answer(queries, intent.model_copy(update=compared))
    except (AskBack, Declined) as error:  # the alert matters more than its explanation
        why = wording.answer(str(error), evidence=(found.evidence,))
    lines = [
        wording.say("schedule_met", condition=describe(wording, watch, found.form)),
        *(told(wording, watch, found, hit) for hit in hits),
        why.text,
    ]
    evidence = tuple({each.audit_id: each for each in (*why.evidence, found.evidence)}.values())
    answer = why.model_copy(update={"text": "\n".join(lines), "evidence": evidence})
    return _verdict(answer, until, points)


def finished_periods(wording: Wording, watch: Watch, judged_until: date | None) -> list[date]:
    """Their first days. Today's own is never among them."""
    running = start_of(
        wording.today(watch.intent.zone), watch.unit, wording.view.conventions.week_start
    )
    starts = [running - step(watch.unit, back) for back in range(MOST_CAUGHT_UP, 0, -1)]
    return [start for start in starts if start > judged_until] if judged_until else starts[-1:]


def read(queries: Queries, watch: Watch, intent: Intent, starts: list[date]) -> Readings:
    """`intent` is the watch's, prepared."""
    lag = step(watch.unit, watch.lag if watch.test in RELATIVE else 0)
    period = Period(start=starts[0] - lag, end=starts[-1] + step(watch.unit) - DAY)
    intent = intent.model_copy(update={"period": period, "grain": watch.unit})
    plan, result, evidence = run_intent(queries, intent)
    if evidence.truncated:
        raise Declined("row_cap", queries.wording.say("schedule_row_cap"))
    warn_of_oddities(queries, intent, plan, evidence)
    position = plan.positions("value")[0]
    values = {date.fromisoformat(str(row[0])[:10]): row[position] for row in evidence.rows}
    # No rows make an amount zero, unless the policy may have left them out for being few.
    is_amount = queries.definitions.is_amount(queries.definitions.metric(intent.measures[0]))
    absent = 0 if is_amount and not queries.suppresses(intent) else None
    each = [
        Reading(start, values.get(start, absent), values.get(start - lag, absent), start in values)
        for start in starts
    ]
    return Readings(
        each, evidence, plan.outputs[position].format, scope_of(queries.wording, result)
    )


def told(wording: Wording, watch: Watch, found: Readings, reading: Reading) -> str:
    name, language = wording.measure(watch.intent.measures[0]), wording.language
    value = format_cell(reading.value, found.form, language)
    if watch.test in RELATIVE:
        before = format_cell(reading.before, found.form, language)
        value = wording.say("schedule_against", value=value, before=before)
    body = wording.say("was" if reading.has_rows else "schedule_no_rows", name=name, value=value)
    when = during(wording, starting(reading.start, watch.unit))
    return finished(wording, body, list(filter(None, [when, found.scope])))


def _meets(watch: Watch, reading: Reading) -> bool:
    if reading.value is None:
        return False
    if watch.test in _COMPARISONS:
        return bool(_COMPARISONS[watch.test](reading.value, watch.limit))
    if not reading.before:
        return False
    growth = round((reading.value - reading.before) / abs(reading.before), 12)
    return {"falls": -growth, "rises": growth}.get(watch.test, abs(growth)) >= watch.limit


def _verdict(answer: Answer, until: date | None, points: list[dict[str, Any]]) -> Answer:
    analysis = {
        "kind": "alert",
        "fired": bool(points),
        "judged_until": until and until.isoformat(),
        "points": points,
        "explanation": answer.analysis,
    }
    return answer.model_copy(update={"analysis": analysis})
