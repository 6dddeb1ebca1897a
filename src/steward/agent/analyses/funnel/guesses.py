"""The steps of a funnel that neither the question nor the catalog lists, found in the data."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from sqlglot import exp

from steward.agent.analyses.entity_events.activity import Activity, Stream
from steward.agent.analyses.entity_events.dates import date_columns, date_steps, has_happened
from steward.agent.analyses.entity_events.subjects import Subject, tables_of
from steward.agent.analyses.funnel.chains import holds_steps, value_step
from steward.agent.compile.clock import Clock
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.parse.meanings import Meanings
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Runs, Statement, parsed
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Measure
from steward.agent.wording.wording import Wording

MAX_STEPS = 8


class Guess(NamedTuple):
    """A table's row of dates, or its column of steps."""

    table: str
    column: Field | None = None
    size: int = MAX_STEPS  # its steps, for offering the likelier first

    def label(self, queries: Queries) -> str:
        wording = queries.wording
        table = wording.table(self.table)
        if self.column:
            return wording.say("funnel_in_column", table=table, name=wording.field(self.column))
        return wording.say("funnel_in_dates", table=table)

    def names(self, queries: Queries) -> Iterator[str]:
        """Of its table, and of the metrics that count that table's rows."""
        definitions, table = queries.definitions, queries.definitions.table(self.table)
        yield from (table.path[-1], *table.synonyms)
        for metric in (metric for metric in queries.view.metrics() if metric.table):
            counted = definitions.counted(metric)
            if counted and Meanings(queries.scope).root(counted) == (table.name, *table.key):
                yield from (name.rstrip("数量") for name in metric.synonyms)


def guesses_of(scope: Scope) -> Iterator[Guess]:
    for table in tables_of(scope):
        if (size := len(_step_dates(scope, table.name))) > 1:
            yield Guess(table.name, size=size)
        for column in table.columns if table.time else ():
            field = Field(table=table.name, name=column.name)
            if column.kind == "text" and column.role == "dimension" and holds_steps(scope, field):
                yield Guess(table.name, field)


def dates_in_order(wording: Wording, runs: Runs, table: str) -> list[Activity]:
    """Each date comes after those that are earlier than it in most rows."""
    steps = date_steps(wording, _step_dates(wording.scope, table)[:MAX_STEPS])
    statement = Statement(Compilation(wording))
    source = Source(statement.compilation, table)
    times = [Clock(source, step.rows.time or "", None).time() for step in steps]
    pairs = list(permutations(range(len(steps)), 2))
    counts = (
        exp.Count(this=exp.case().when(times[a] < times[b], exp.convert(1))) for a, b in pairs
    )
    earlier = dict(zip(pairs, runs.run(statement, source.select(*counts)).rows[0], strict=True))

    def place(step: int) -> int:
        return sum(earlier[a, b] > earlier[b, a] for a, b in pairs if b == step)

    return [steps[step] for step in sorted(range(len(steps)), key=place)]


def values_in_order(queries: Queries, runs: Runs, field: Field, subject: Subject) -> list[Activity]:
    """From the value that most reach to the one that fewest do. The person confirms it."""
    wording = queries.wording
    statement, rows = Statement(Compilation(wording)), Measure(rows_of=field.table)
    stream = Stream(
        queries, statement.compilation, Activity.of_measure(queries, rows), subject, None
    )
    value = stream.source.field(field)
    reached = exp.Count(this=exp.Distinct(expressions=[stream.entity()]))
    query = stream.select({"step": value, "reached": reached}).group_by(value.copy())
    query = query.where(exp.not_(value.is_(exp.null()))).order_by(parsed("2").desc(), "1")
    values = [row[0] for row in runs.run(statement, query.limit(MAX_STEPS + 1)).rows]
    name = wording.field(field)
    if not 1 < len(values) <= MAX_STEPS:
        raise AskBack(wording.say("funnel_name_values", name=name, values=wording.listed(values)))
    steps = [value_step(queries, field, (value,)) for value in values]
    text = wording.say("funnel_confirm_order", name=name)
    return wording.choices.pick("funnel:order", text, {arrows(steps): steps}, confirm=True)


def arrows(steps: Sequence[Activity]) -> str:
    return " → ".join(step.name for step in steps)


def _step_dates(scope: Scope, table: str) -> list[Field]:
    columns = date_columns(scope.definitions.table(table))
    return [Field(table=table, name=c.name) for c in columns if has_happened(c.name) and not c.pii]
