"""What a task says of dated rows, such as a funnel's step, and the checks that it must pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import StringConstraints, model_validator
from sqlglot import exp

from steward.agent.analyses.entity_events.dates import date_name
from steward.agent.analyses.entity_events.entities import Entity, in_language
from steward.agent.analyses.outcomes.outcome import is_flag
from steward.agent.analyses.parts import check_plain, with_settled_sets
from steward.agent.compile.blocks import Rows
from steward.agent.compile.clock import time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.spelling import grouped
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.validation import InvalidTask
from steward.agent.queries.dates import intent_of
from steward.agent.queries.intents import prepared_step
from steward.agent.queries.queries import Queries
from steward.agent.scope.known import known_fields
from steward.agent.scope.over_time import has_moving_sets, has_own_rows
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack, NotUnderstood
from steward.agent.tasks.frozen import Frozen
from steward.agent.tasks.intent import Field, Filter, Intent, Measure
from steward.agent.tasks.periods import Period
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef, Event, Metric
from steward.catalog.words import identifier_key

Name = Annotated[str, StringConstraints(max_length=300)]
# The parts of a query that every one of these analyses honours.
QUERY_PARTS = ("period", "zone", "filters", "groups", "grain", "fiscal")


class Step(Frozen):
    """Dated rows, given one way: a catalog event, a date column, or the rows that a measure reads.

    For one value in a log, give rows with rows_of and a filter.
    """

    event: Name = ""
    date: Field | None = None
    rows: Measure | None = None

    @model_validator(mode="after")
    def _is_given_one_way(self) -> Self:
        if sum(map(bool, (self.event, self.date, self.rows))) != 1:
            raise ValueError("give exactly one of event, date and rows")
        return self

    @property
    def logged_value(self) -> Filter | None:
        """Its filter, if it is a table's rows that have some value."""
        if not (self.rows and self.rows.rows_of and len(self.rows.filters) == 1):
            return None
        [condition] = self.rows.filters
        return condition if condition.test == "in" and not condition.negated else None


@dataclass(frozen=True)
class Activity:
    """A step as the SQL needs it."""

    name: str
    rows: Rows

    def limited(self, filters: tuple[Filter, ...], period: Period | None = None) -> "Activity":
        rows = replace(self.rows, filters=(*self.rows.filters, *filters), period=period)
        return replace(self, rows=rows)


def event_called(wording: Wording, name: str) -> Event:
    """Returns the catalog's event. One that is hidden from the asker does not exist."""
    events = wording.view.events()
    found = [event for event in events if event.name == name] or [
        event
        for event in events
        if identifier_key(name) in map(identifier_key, (event.name, *event.synonyms))
    ]
    if len(found) == 1:
        return found[0]
    text = wording.say("journey_no_event", name=name)
    if others := [_event_name(wording, event) for event in events[:MAX_OPTIONS]]:
        text += wording.say("journey_can_use", names=wording.listed(others, "or"))
    raise InvalidTask(text)


def step_table(wording: Wording, step: Step) -> str:
    """Returns the table whose rows the step is."""
    if step.date:
        if not Meanings(wording.scope).is_time(step.date):
            raise InvalidTask(wording.say("journey_not_a_date", name=wording.field(step.date)))
        return wording.definitions.home(step.date)
    if step.rows:
        table = wording.definitions.metric(step.rows).table
        if not table:
            raise InvalidTask(wording.say("journey_no_rows", name=wording.measure(step.rows)))
        return table
    return event_called(wording, step.event).table


def step_name(wording: Wording, step: Step, among: Sequence[Step] = ()) -> str:
    if step.date:
        return date_name(wording, step.date, [other.date for other in among if other.date])
    if condition := step.logged_value:
        wording.field(condition.field)  # to show its values is to cite it
        return str(condition.values[0]) if _is_one_value(condition) else wording.filter(condition)
    if step.rows:
        is_table = step.rows == Measure(rows_of=step.rows.rows_of)
        return wording.table(step.rows.rows_of) if is_table else wording.measure(step.rows)
    return _event_name(wording, event_called(wording, step.event))


def step_measure(wording: Wording, step: Step) -> Measure:
    """Returns a measure of the step's table, on which a query's fields are looked for."""
    table = step_table(wording, step)
    return step.rows or Measure(rows_of=table)


def activity_of(
    queries: Queries,
    entity: Entity | None,
    step: Step,
    query: Query,
    among: Sequence[Step] = (),
) -> tuple[Activity, Intent]:
    """Returns the step's rows within the query's filters, and the query checked against them.

    The asker's own corrections apply. The period does not, since each analysis has its own use
    for it.
    """
    wording = queries.wording
    name, measure = step_name(wording, step, among), step_measure(wording, step)
    table = step_table(wording, step)
    _check_reach(wording, table, name, query, measure)
    queries.protect_values(measure.filters)
    intent = intent_of(wording, query.model_copy(update={"measures": (measure,)}))
    # A funnel is about rows that stop short, so canceled ones enter it and keep their dates. A
    # failed row of a later table is another matter: it may not mean that the step was reached.
    keeps_void = bool(among) and (step == among[0] or step.date is not None)
    intent = prepared_step(queries, intent, keeps_void=keeps_void)
    # Here a period says when the entities began, which may not be when the set is meant.
    if (intent.period or intent.grain) and has_moving_sets(wording.definitions, intent):
        raise AskBack(wording.say("analysis_set_needs_period"))
    intent = with_settled_sets(wording, intent)
    [measure] = intent.measures
    if step.date:
        condition = measure.kept.sql if measure.kept else None
        time = wording.definitions.dimension(step.date).sql
    elif step.event:
        event = event_called(wording, step.event)
        condition, time = event.filter, event.time
    else:
        [metric] = wording.definitions.aggregates(measure)
        if not has_own_rows(metric):
            check_plain(wording, measure)
        condition = _counted_rows(wording.scope, metric, entity)
        time = time_of(Compilation(wording), metric, None)
    if not step.rows:  # the table's row count would be said to go by the table's own date
        intent = intent.model_copy(update={"measures": ()})
    rows = Rows(table, condition, time, measure.filters, measure.waived, None, as_of=time)
    return Activity(name, rows).limited(intent.filters), intent


def check_one_split(wording: Wording, query: Query | Intent) -> None:
    if len(query.groups) + bool(query.grain) > 1:
        raise NotUnderstood(wording.say("journey_one_split"))


def _counted_rows(scope: Scope, metric: Metric, entity: Entity | None) -> str | None:
    """Returns the SQL that keeps the rows which the metric counts.

    Besides its filter, its aggregates may choose rows, as count(*) FILTER (WHERE paid) does.
    """
    tree = scope.definitions.tree(metric.sql)
    calls = [call for call in tree.find_all(exp.AggFunc) if not call.find_ancestor(exp.Select)]
    tests = [list(_tests_in(scope, call, entity)) for call in calls]
    if not (tests and all(tests)):
        return metric.filter
    counted = exp.or_(*(exp.and_(*each) for each in tests))
    own = scope.definitions.tree(metric.filter) if metric.filter else None
    return exp.and_(own, counted).sql(scope.view.dialect)


def _tests_in(scope: Scope, call: exp.AggFunc, entity: Entity | None) -> Iterator[exp.Expr]:
    """Yields what must hold of a row for it to add anything to this aggregate."""
    if isinstance(call.parent, exp.Filter):
        yield call.parent.expression.this
    argument = call.this.expressions[0] if isinstance(call.this, exp.Distinct) else call.this
    if argument is None:
        return
    is_conditional = argument.find(exp.Case, exp.If, exp.Nullif, exp.Predicate) is not None
    is_optional = is_yes_or_no = False
    if isinstance(argument, exp.Column):
        column = ColumnRef(argument.table, argument.name)
        is_row_key = scope.definitions.table(column.table).key == (column.column,)
        is_optional = not (is_row_key or (entity and column in entity.keys))
        is_yes_or_no = is_flag(scope.definitions.column_at(column))
    if isinstance(call, exp.CountIf):
        yield argument
    elif isinstance(call, exp.Sum) and (is_conditional or is_yes_or_no):
        yield grouped(argument.copy()).neq(0)
    elif is_conditional or (isinstance(call, exp.Count) and is_optional):
        yield exp.not_(grouped(argument.copy()).is_(exp.null()))


def _check_reach(wording: Wording, table: str, name: str, query: Query, measure: Measure) -> None:
    """Asks back for a field that the rows cannot reach, before another measure is offered."""
    reaches = wording.definitions.reaches
    for field in (*query.groups, *(each.field for each in (*query.filters, *measure.filters))):
        if not reaches(table, field):
            text = wording.cannot_split(name, [table], field)
            able = [other for other in known_fields(wording.view) if reaches(table, other)]
            if names := [wording.field(other) for other in able[:MAX_OPTIONS]]:
                text += wording.say("journey_can_use", names=wording.listed(names, "or"))
            raise AskBack(text)


def _is_one_value(condition: Filter) -> bool:
    """Whether its values differ only in how they are spelt."""
    return len({identifier_key(str(value)) for value in condition.values}) == 1


def _event_name(wording: Wording, event: Event) -> str:
    for table, column in event.reads:
        wording.cite(table, [column])
    return in_language(wording, (event.name, *event.synonyms))
