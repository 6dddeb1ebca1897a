"""An empty result is no zero: say what may have emptied it."""

from datetime import date

from steward.agent.answer import Evidence
from steward.agent.compile.lookups import date_range_sql
from steward.agent.compile.plan import Plan
from steward.agent.definitions import UnknownName
from steward.agent.intent import Intent, Measure
from steward.agent.reply.sentence import Sentence
from steward.agent.work import Work
from steward.policy.request import Result


def is_empty(plan: Plan, evidence: Evidence) -> bool:
    if not evidence.rows or plan.positions("time", "group"):
        return not evidence.rows
    cells = [evidence.rows[0][position] for position in plan.positions("value")]
    # A single block with no rows returns none; joined blocks return NULL sums and zero counts.
    return all(cell is None or (cell == 0 and plan.is_joined) for cell in cells)


def explain_empty(work: Work, intent: Intent, sentence: Sentence, result: Result) -> str:
    reasons = [_coverage(work, intent)] if intent.period else []
    parts = [part for m in intent.measures for part in work.definitions.aggregates(m)]
    causes = {
        "empty_access": result.row_filters,
        "empty_suppressed": work.suppresses(intent),
        "empty_conditions": intent.filters or intent.thresholds,
        "empty_definition": any(part.filter for part in parts),
    }
    reasons += [work.say(cause) for cause, applies in causes.items() if applies]
    reasons = list(filter(None, reasons)) or [work.say("empty_table")]
    return work.say("gap").join([sentence.in_setting(work.say("no_rows")), *reasons])


def _coverage(work: Work, intent: Intent) -> str:
    if intent.dated_by or not (intent.measures or intent.rows_of):
        return ""
    measure = intent.measures[0] if intent.measures else Measure(rows_of=intent.rows_of)
    try:
        sql = date_range_sql(work.scope(), measure)
    except UnknownName:
        return ""
    result = work.run(sql) if sql else None
    if not (result and result.rows and result.rows[0][0]):
        return ""
    work.cite(result)
    first, last = (work.naming.day(date.fromisoformat(str(day)[:10])) for day in result.rows[0])
    return work.say("empty_dates", first=first, last=last)
