"""An empty result is no zero: say what may have emptied it."""

from datetime import date

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.lookups import date_range_sql
from steward.agent.compile.plan import Plan
from steward.agent.present.sentence import Sentence
from steward.agent.queries.hidden_cells import BLANK
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import Definitions, UnknownName
from steward.agent.scope.over_time import has_lasting_rows
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.catalog.model import ColumnRef, Metric
from steward.policy.request import Result


def is_empty(plan: Plan, evidence: Evidence, definitions: Definitions | None = None) -> bool:
    """Without `definitions`, any zero from joined blocks is taken for no rows."""
    if not evidence.rows or plan.positions("time", "group"):
        return not evidence.rows
    cells = [(evidence.rows[0][i], plan.outputs[i].measure) for i in plan.positions("value")]
    # A single block with no rows returns none; joined blocks return NULL sums and zero counts.
    return all(
        cell is None or (cell == 0 and plan.is_joined and _zero_is_none(definitions, measure))
        for cell, measure in cells
    )


def _zero_is_none(definitions: Definitions | None, measure: Measure | None) -> bool:
    """A sum of zero had rows, a ratio of zero a denominator, and nothing active is a level too."""
    if not (definitions and measure):
        return True
    parts = definitions.aggregates(measure)
    trees = (definitions.tree(part.sql) for part in parts)
    return (
        definitions.is_amount(definitions.metric(measure))
        and all(tree.find(exp.Count, exp.CountIf, exp.Coalesce) for tree in trees)
        and not any(map(has_lasting_rows, parts))
    )


def explain_empty(queries: Queries, intent: Intent, sentence: Sentence, result: Result) -> str:
    wording = queries.wording
    parts = [part for m in intent.measures for part in queries.definitions.aggregates(m)]
    if masked := _masked(queries, intent, parts):
        text = wording.say("empty_masked", names=wording.listed(masked))
        return wording.say("gap").join([sentence.in_setting(wording.say("no_values")), text])
    # These go by today where no period is named, so they may be empty though the table is not.
    is_of_today = not all(part.timing.is_plain for part in parts)
    reasons = [_coverage(queries, intent)] if intent.period or is_of_today else []
    if not (intent.period or intent.grain) and any(part.timing.window for part in parts):
        reasons.insert(0, wording.say("empty_window", day=wording.day(wording.today(intent.zone))))
    defined = (p for m in intent.measures if m.metric for p in queries.definitions.aggregates(m))
    causes = {
        "empty_access": result.row_filters,
        "empty_suppressed": queries.suppresses(intent),
        "empty_conditions": intent.filters or intent.thresholds,
        "empty_definition": any(part.filter for part in defined),
    }
    reasons += [wording.say(cause) for cause, applies in causes.items() if applies]
    reasons = list(filter(None, reasons)) or [wording.say("empty_table")]
    return wording.say("gap").join([sentence.in_setting(wording.say("no_rows")), *reasons])


def _masked(queries: Queries, intent: Intent, parts: list[Metric]) -> list[str]:
    """Names the columns of the figure and its conditions that are masked in some of the rows."""
    definitions = queries.definitions
    fields = (definitions.dimension(condition.field) for condition in intent.filters)
    reads = [*(r for part in parts for r in part.reads), *(r for f in fields for r in f.reads)]
    return [
        queries.wording.field(Field(table=read.table, name=read.column))
        for read in dict.fromkeys(reads)
        if queries.view.column(*read) and _is_blanked(queries, read)
    ]


def _is_blanked(queries: Queries, column: ColumnRef) -> bool:
    table = queries.access.table(column.table)
    treatments = {grant.treatments.get(column.column) for grant in table.grants} if table else set()
    return bool(treatments & BLANK) and not queries.access.sees_clear(*column)


def _coverage(queries: Queries, intent: Intent) -> str:
    wording = queries.wording
    if intent.dated_by or not (intent.measures or intent.rows_of):
        return ""
    measure = intent.measures[0] if intent.measures else Measure(rows_of=intent.rows_of)
    try:
        sql = date_range_sql(Compilation(wording), measure)
    except UnknownName:
        return ""
    result = queries.run(sql) if sql else None
    if not (result and result.rows and result.rows[0][0]):
        return ""
    queries.cite(result)
    first, last = (wording.day(date.fromisoformat(str(day)[:10])) for day in result.rows[0])
    return wording.say("empty_dates", first=first, last=last)
