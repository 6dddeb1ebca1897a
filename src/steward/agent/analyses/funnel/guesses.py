"""The steps of a funnel that neither the question nor the catalog lists, found in the data."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from sqlglot import exp

from steward.agent.analyses.funnel.chains import holds_steps, value_step
from steward.agent.analyses.journeys.activity import Activity, Stream
from steward.agent.analyses.journeys.dates import date_columns, date_steps, has_happened
from steward.agent.analyses.journeys.sql import Runs, Statement, parsed
from steward.agent.analyses.journeys.subjects import Subject, tables_of
from steward.agent.asking import AskBack
from steward.agent.compile.clock import Clock
from steward.agent.compile.source import Source
from steward.agent.intent import Field, Measure
from steward.agent.understand.meanings import Meanings
from steward.agent.work import Work

MAX_STEPS = 8


class Guess(NamedTuple):
    """A table's row of dates, or its column of steps."""

    table: str
    column: Field | None = None
    size: int = MAX_STEPS  # its steps, for offering the likelier first

    def label(self, work: Work) -> str:
        table = work.naming.table(self.table)
        if self.column:
            return work.say("funnel_in_column", table=table, name=work.naming.field(self.column))
        return work.say("funnel_in_dates", table=table)

    def names(self, work: Work) -> Iterator[str]:
        """Of its table, and of the metrics that count that table's rows."""
        definitions, table = work.definitions, work.definitions.table(self.table)
        yield from (table.path[-1], *table.synonyms)
        for metric in (metric for metric in work.view.metrics() if metric.table):
            counted = definitions.counted(metric)
            if counted and Meanings(work).root(counted) == (table.name, *table.key):
                yield from (name.rstrip("数量") for name in metric.synonyms)


def guesses_of(work: Work) -> Iterator[Guess]:
    for table in tables_of(work):
        if (size := len(_step_dates(work, table.name))) > 1:
            yield Guess(table.name, size=size)
        for column in table.columns if table.time else ():
            field = Field(table=table.name, name=column.name)
            if column.kind == "text" and column.role == "dimension" and holds_steps(work, field):
                yield Guess(table.name, field)


def dates_in_order(work: Work, runs: Runs, table: str) -> list[Activity]:
    """Each date comes after those that are earlier than it in most rows."""
    steps = date_steps(work, _step_dates(work, table)[:MAX_STEPS])
    statement = Statement(work.scope())
    source = Source(statement.scope, table)
    times = [Clock(source, step.rows.time or "", None).time() for step in steps]
    pairs = list(permutations(range(len(steps)), 2))
    counts = (
        exp.Count(this=exp.case().when(times[a] < times[b], exp.convert(1))) for a, b in pairs
    )
    earlier = dict(zip(pairs, runs.run(statement, source.select(*counts)).rows[0], strict=True))

    def place(step: int) -> int:
        return sum(earlier[a, b] > earlier[b, a] for a, b in pairs if b == step)

    return [steps[step] for step in sorted(range(len(steps)), key=place)]


def values_in_order(work: Work, runs: Runs, field: Field, subject: Subject) -> list[Activity]:
    """From the value that most reach to the one that fewest do. The person confirms it."""
    statement, rows = Statement(work.scope()), Measure(rows_of=field.table)
    stream = Stream(work, statement.scope, Activity.of_measure(work, rows), subject, None)
    value = stream.source.field(field)
    reached = exp.Count(this=exp.Distinct(expressions=[stream.entity()]))
    query = stream.select({"step": value, "reached": reached}).group_by(value.copy())
    query = query.where(exp.not_(value.is_(exp.null()))).order_by(parsed("2").desc(), "1")
    values = [row[0] for row in runs.run(statement, query.limit(MAX_STEPS + 1)).rows]
    name = work.naming.field(field)
    if not 1 < len(values) <= MAX_STEPS:
        raise AskBack(work.say("funnel_name_values", name=name, values=work.naming.listed(values)))
    steps = [value_step(work, field, (value,)) for value in values]
    text = work.say("funnel_confirm_order", name=name)
    return work.choices.pick("funnel:order", text, {arrows(steps): steps}, confirm=True)


def arrows(steps: Sequence[Activity]) -> str:
    return " → ".join(step.name for step in steps)


def _step_dates(work: Work, table: str) -> list[Field]:
    columns = date_columns(work.definitions.table(table))
    return [Field(table=table, name=c.name) for c in columns if has_happened(c.name) and not c.pii]
