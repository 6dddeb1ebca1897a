"""Completes an experiment task from the catalog and the data: its unit, outcomes and period."""

from dataclasses import dataclass

from sqlglot import exp

from steward.agent.analyses.experiment.analysis import Experiment
from steward.agent.analyses.experiment.variants import find_test
from steward.agent.analyses.outcomes.outcome import Outcome, measure_of, outcome_of
from steward.agent.analyses.parts import FIGURE, other_parts, unfit_kind, with_settled_sets
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.queries.checks import check_access
from steward.agent.queries.dates import intent_of
from steward.agent.queries.intents import applied, mended
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import AskBack, Declined, NotUnderstood
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.agent.tasks.periods import Period
from steward.catalog.model import Experiment as Test
from steward.catalog.words import name_words

MOST_OUTCOMES = 8
MOST_UNITS_TRIED = 4
LEAST_UNITS = 60
MOSTLY = 0.95


@dataclass(frozen=True)
class Design:
    task: Experiment  # with the test and the outcomes that the person chose
    table: str  # it says who got which variant
    variant: Field
    outcomes: tuple[Outcome, ...]
    intent: Intent  # the filters and the period
    unit: Field | None  # None where each row was randomised
    filter: str | None
    control: str | None
    arms: tuple[str, ...]  # those asked about; default: all
    split: dict[str, float]


def design_of(task: Experiment, queries: Queries) -> Design:
    wording = queries.wording
    if other_parts(task.outcomes, FIGURE):
        raise NotUnderstood(wording.say("experiment_one_segment"))
    if len(task.outcomes.measures) > MOST_OUTCOMES:
        raise AskBack(wording.say("experiment_too_many_outcomes", limit=MOST_OUTCOMES))
    queries.protect_values(task.outcomes.filters)
    name, variant = find_test(wording, task.name, task.variant)
    test = next((each for each in queries.view.experiments() if each.name == name), None)
    table = queries.definitions.home(variant)

    intent = intent_of(wording, task.outcomes).model_copy(update={"measures": ()})
    if test and not task.outcomes.period and (test.start or test.end):
        intent = intent.model_copy(update={"period": Period(start=test.start, end=test.end)})
    intent = with_settled_sets(wording, intent)
    # A filter that cannot choose among the units has to apply to every outcome's rows.
    filters = tuple(f for f in intent.filters if not queries.definitions.reaches(table, f.field))
    is_named = bool(task.outcomes.measures)
    checked = [
        mended(queries, intent.model_copy(update={"measures": (measure,), "filters": filters}))
        for measure in task.outcomes.measures or _usual_measures(queries, test, table, variant)
    ]
    outcomes = _testable(queries, checked, is_named)

    condition = test.filter if test else None
    if test and test.unit:
        unit: Field | None = Field(table=test.unit.table, name=test.unit.column)
    else:
        unit = _find_unit(queries, table, variant, condition)
    named = tuple(each.measures[0] for each in checked) if is_named else ()
    chosen = {
        "name": name,
        "variant": None if name else variant,
        "outcomes": task.outcomes.model_copy(update={"measures": named}),
    }
    arms = task.variants
    if arms and task.control is not None and task.control not in arms:
        arms = (*arms, task.control)
    return Design(
        task=task.model_copy(update=chosen),
        table=table,
        variant=variant,
        outcomes=outcomes,
        intent=intent,
        unit=unit,
        filter=condition,
        control=test.control if test and task.control is None else task.control,
        arms=arms,
        split=test.split if test else {},
    )


def _usual_measures(
    queries: Queries, test: Test | None, table: str, variant: Field
) -> list[Measure]:
    """Returns the test's metrics; else those of its table; else that table's own figures."""
    if test and test.metrics:
        return [Measure(metric=name) for name in test.metrics]
    definitions = queries.definitions
    queries.wording.note("experiment_all_outcomes")
    metrics = (Measure(metric=metric.name) for metric in queries.view.metrics())
    if own := [measure for measure in metrics if table in definitions.tables(measure)]:
        return own
    columns = (
        measure_of(queries.scope, Field(table=table, name=column.name))
        for column in definitions.table(table).columns
        if queries.access.sees_clear(table, column.name)
        if definitions.dimension(variant).column != (table, column.name)
    )
    return [measure for measure in columns if measure]


def _testable(queries: Queries, intents: list[Intent], is_named: bool) -> tuple[Outcome, ...]:
    """Returns the outcomes that can be tested. It stops at any other that was asked for by name."""
    wording, outcomes = queries.wording, []
    for intent in intents:
        limited = with_settled_sets(wording, applied(queries, intent))
        # What keeps the rows to one currency holds for this outcome alone.
        own = [each for each in limited.filters if each in queries.scope.currencies.chosen]
        measure = limited.measures[0]
        measure = measure.model_copy(update={"filters": (*measure.filters, *own)})
        outcome = outcome_of(wording, measure)
        if outcome.fraction and not outcome.measure.waived:
            outcomes.append(outcome)
            continue
        reason = unfit_kind(wording, outcome.measure)
        reason = reason or wording.say("experiment_not_a_mean", name=outcome.name)
        if is_named:
            raise AskBack(reason)
        wording.notices.append(reason)
    if not outcomes:
        raise AskBack(wording.say("experiment_which_outcome"))
    if len(outcomes) > MOST_OUTCOMES:
        wording.note("experiment_many_outcomes", limit=MOST_OUTCOMES)
    return tuple(outcomes[:MOST_OUTCOMES])


def _find_unit(queries: Queries, table: str, variant: Field, condition: str | None) -> Field | None:
    """The coarsest id whose rows stay within one variant, else the table's key.

    Taking one person's many rows as independent would make chance look significant.
    """
    found = queries.definitions.table(table)
    ids = [
        Field(table=table, name=column.name)
        for column in found.columns
        if column.role == "key" or name_words(column.name)[-1:] == ["id"]
        if found.key != (column.name,) and column.name != variant.name
    ]
    if ids and queries.suppresses(Intent(measures=(Measure(rows_of=table),))):
        raise Declined("metrics_only", queries.wording.say("experiment_needs_units"))
    nested = {}
    for candidate in ids[:MOST_UNITS_TRIED]:
        units, single = _count(queries, table, candidate, variant, condition)
        if units >= LEAST_UNITS and single >= MOSTLY * units:
            nested[candidate] = units
    if nested:
        return min(nested, key=nested.__getitem__)
    return Field(table=table, name=found.key[0]) if len(found.key) == 1 else None


def _count(
    queries: Queries, table: str, unit: Field, variant: Field, condition: str | None
) -> tuple[int, int]:
    """Its values, and those of them that have one variant."""
    compilation = Compilation(queries.wording)
    source = Source(compilation, table)
    key, arm = source.field(unit, "identity"), source.field(variant)
    conditions: list[exp.Expr] = [exp.not_(key.copy().is_(exp.null()))]
    conditions += [source.fragment(condition)] if condition else []
    arms = exp.Count(this=exp.Distinct(expressions=[arm])).as_("variants")
    each = source.select(arms).where(*conditions).group_by(key)
    query = exp.select("COUNT(*)", "COUNT(CASE WHEN variants <= 1 THEN 1 END)")
    check_access(queries.wording, compilation)
    result = queries.run(query.from_(each.subquery("each_unit")).sql(compilation.dialect))
    queries.cite(result)
    units, single = result.rows[0]
    return units, single
