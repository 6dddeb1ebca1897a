"""What is asked of a level, and the parts that every way of reading one shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.clock import Clock
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.compile.spelling import column, identifier, named
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks import periods
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.agent.tasks.periods import Period, Unit
from steward.catalog.model import Metric
from steward.catalog.timing import Level


@dataclass(frozen=True)
class LevelRequest:
    compilation: Compilation
    intent: Intent
    level: Level
    rows: Rows  # without the level. Their period is set only if it is of another date than `time`.
    groups: Sequence[Group]
    aggregates: Mapping[str, Metric]
    time: str  # the date on which a row gives the level
    start: date | None
    end: date  # never after today
    series: Group | None  # the group whose periods each get their own reading
    row_grain: Unit | None  # what each row stands for
    is_compared: bool  # it gives the earlier figure of a comparison

    @property
    def today(self) -> date:
        return self.compilation.wording.scope.today(self.intent.zone)

    @property
    def period(self) -> Period:
        return Period(start=self.start, end=self.end)

    @property
    def other_groups(self) -> list[Group]:
        return [group for group in self.groups if group != self.series]

    @property
    def adds_up(self) -> bool:
        """Whether each aggregate is the sum of its value over any split of the rows."""
        return all(map(self.compilation.definitions.is_additive, self.aggregates.values()))

    def block(self, as_of: str | None = None) -> Block:
        """Returns the rows that pass the filters, on every date, by all groups but the series.

        `as_of` is SQL for when they take their version of another table, if not at their own date.
        """
        rows = replace(self.rows, as_of=as_of or self.time) if self.rows.as_of else self.rows
        return Block(self.compilation, self.intent, rows, self.other_groups)

    def all_rows(self) -> Source:
        """Returns the table with no filter, since a filter must not move the level's date."""
        return Source(self.compilation, self.rows.table)

    def clock(self, source: Source, time: str | None = None) -> Clock:
        return Clock(source, time or self.time, self.intent.zone)

    def bucket(self, clock: Clock) -> exp.Expr:
        """Returns the first day of each row's period in the series."""
        return clock.bucket(self.intent.grain or "day", fiscal=self.intent.fiscal)

    def start_of_row(self, day: date) -> date:
        """Returns the first day of the period for which a row of that date stands."""
        week_start = self.compilation.definitions.view.conventions.week_start
        return periods.start_of(day, self.row_grain or "day", week_start)

    def ungrouped(self) -> "LevelRequest":
        return replace(self, groups=(), series=None)

    def with_level(self, **changes: object) -> "LevelRequest":
        return replace(self, level=self.level.model_copy(update=changes))

    def within(self, period: Period) -> "LevelRequest":
        """A row that stands for a month may bear any of its days, so its month is taken whole."""
        if period.start and period.start > self.today:
            return self.on(period.start, self.today)
        last_row = self.start_of_row(min(period.end or self.today, self.today))
        end = periods.starting(last_row, self.row_grain or "day").end or last_row
        return self.on(period.start and self.start_of_row(period.start), end)

    def start_of_period(self, day: date) -> date:
        """Returns the first day of the period of the series that holds the day."""
        conventions, grain = self.compilation.definitions.view.conventions, self.intent.grain
        is_fiscal = self.intent.fiscal and grain in ("quarter", "year")
        shift = periods.step("month", (conventions.fiscal_year_start or 1) - 1 if is_fiscal else 0)
        return periods.start_of(day - shift, grain or "day", conventions.week_start) + shift

    def on(self, start: date | None, end: date) -> "LevelRequest":
        return replace(self, start=start, end=end)

    def fetch(self, query: exp.Query) -> Sequence[Sequence[Any]]:
        assert self.compilation.fetch, "this compilation cannot run a query"
        return self.compilation.fetch(query.sql(self.compilation.dialect))

    def columns(self, nodes: Mapping[str, exp.Expr]) -> list[exp.Expr]:
        dialect = self.compilation.dialect
        return [named(node.copy(), alias, dialect) for alias, node in nodes.items()]

    def column(self, name: str, table: str | None = None) -> exp.Column:
        return column(name, table, self.compilation.dialect)

    def table(self, name: str) -> exp.Table:
        return exp.Table(this=identifier(name, self.compilation.dialect))

    def with_steps(self, query: exp.Select, steps: Mapping[str, exp.Query]) -> exp.Select:
        """Returns the query with these CTEs before its own, and each after those that it has."""
        own = query.args["with_"].pop().expressions if query.ctes else []
        for name, step in steps.items():
            for inner in step.args["with_"].pop().expressions if step.ctes else ():
                query.with_(inner.args["alias"], inner.this, copy=False)
            query.with_(identifier(name, self.compilation.dialect), step, copy=False)
        for cte in own:
            query.with_(cte.args["alias"], cte.this, copy=False)
        return query

    def spare(self, wish: str) -> str:
        """Returns a column name that no group or aggregate has."""
        taken = {name.lower() for name in (*self.aggregates, *(g.alias for g in self.groups))}
        return self.spare(f"{wish}_") if wish in taken else wish

    def note(self, key: str, /, **parts: object) -> None:
        """Adds a notice. `{name}` is what is measured, and dates are put into words."""
        wording = self.compilation.wording
        said = {k: wording.day(v) if isinstance(v, date) else v for k, v in parts.items()}
        self.compilation.note(key, name=self._name(), **said)

    def things(self, entities: Sequence[str]) -> str:
        """Names the columns that these fragments read."""
        wording, definitions = self.compilation.wording, self.compilation.definitions
        nodes = (node for sql in entities for node in own_columns(definitions.tree(sql)))
        return wording.listed(wording.field(Field(table=n.table, name=n.name)) for n in nodes)

    def refusal(self, key: str) -> NotUnderstood:
        return NotUnderstood(self.compilation.wording.say(key, name=self._name()))

    def _name(self) -> str:
        """Returns the asked measures that rest on these aggregates, or else the aggregates."""
        wording, definitions = self.compilation.wording, self.compilation.definitions
        own = {metric.name for metric in self.aggregates.values()}
        names = [
            wording.measure(measure)
            for measure in self.intent.measures
            if own.issuperset(part.name for part in definitions.aggregates(measure))
        ]
        parts = (found for name in sorted(own) if (found := definitions.view.metric(name)))
        names = names or [wording.measure(Measure(metric=p.name)) for p in parts]
        return wording.listed(dict.fromkeys(names)) if names else wording.table(self.rows.table)


def day_node(day: date) -> exp.Expr:
    return exp.cast(exp.convert(day.isoformat()), "date")


def as_day(cell: object) -> date:
    return date.fromisoformat(str(cell)[:10])
