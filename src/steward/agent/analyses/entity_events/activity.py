"""Dated rows that belong to somebody: a step of a funnel, or a sign of being active."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from steward.agent.analyses.entity_events.subjects import (
    Subject,
    in_language,
    tables_of,
    time_table,
)
from steward.agent.compile.aggregate import ordered
from steward.agent.compile.blocks import Block, Rows
from steward.agent.compile.clock import Clock, time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import parsed
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.intent import Field, Filter, Intent, Measure, Period
from steward.catalog.model import Event, Join


@dataclass(frozen=True)
class Activity:
    name: str
    rows: Rows

    @classmethod
    def of_event(cls, queries: Queries, event: Event) -> "Activity":
        for table, column in event.reads:
            queries.wording.cite(table, [column])
        name = in_language(queries.wording, (event.name, *event.synonyms))
        return cls(name, Rows(event.table, event.filter, event.time, (), (), None))

    @classmethod
    def of_measure(cls, queries: Queries, measure: Measure) -> "Activity":
        wording = queries.wording
        metric = queries.definitions.metric(measure)
        time = time_of(Compilation(wording), metric, None)
        rows = Rows(metric.table or "", metric.filter, time, measure.filters, measure.waived, None)
        is_table = bool(measure.rows_of)
        return cls(wording.table(rows.table) if is_table else wording.measure(measure), rows)

    def limited(self, filters: tuple[Filter, ...], period: Period | None = None) -> "Activity":
        rows = replace(self.rows, filters=(*self.rows.filters, *filters), period=period)
        return replace(self, rows=rows)


def dated_measures(queries: Queries, subject: Subject) -> list[Measure]:
    """The catalog's metrics, then the tables, in which the subject can have many dated rows."""
    measures = [Measure(metric=metric.name) for metric in queries.view.metrics() if metric.table]
    tables = sorted(
        tables_of(queries.scope), key=lambda t: (not t.time, len(queries.view.reachable(t.name)))
    )
    measures += [Measure(rows_of=table.name) for table in tables]

    def fits(measure: Measure) -> bool:
        metric = queries.definitions.metric(measure)
        dated, key = (
            time_table(queries.wording, metric),
            subject.key_from(queries, metric.table or ""),
        )
        return bool(
            dated
            and key
            and (key.table, key.name) != (dated, *queries.definitions.table(dated).key)
        )

    return list(filter(fits, measures))


class Stream:
    """An activity's rows in SQL. With no subject, each row stands for itself."""

    def __init__(
        self,
        queries: Queries,
        compilation: Compilation,
        activity: Activity,
        subject: Subject | None,
        zone: str | None,
    ) -> None:
        self._block = Block(compilation, Intent(zone=zone), activity.rows, ())
        self.source = self._block.source
        self.clock = Clock(self.source, activity.rows.time or "", zone)
        self._key = subject.key_from(queries, activity.rows.table) if subject else None
        if subject and not self._key:
            raise UnknownName

    def entity(self) -> exp.Expr:
        return self.source.field(self._key, "identity") if self._key else exp.null()

    def match(self, other: "Stream") -> None:
        """Each of its entities is looked for in `other`.

        That holds only if both ids are masked alike, and none of their rows there is hidden.
        """
        self.source.compilation.matches.append((self.source.selection, other.source.selection))
        one, two = self._key, other._key
        if one and two and one != two:
            join = Join(
                many=one.table, many_columns=(one.name,), one=two.table, one_columns=(two.name,)
            )
            self.source.compilation.joins.add(join)

    def select(self, columns: Mapping[str, exp.Expr]) -> exp.Select:
        known = [self.clock.time(), *([self.entity()] if self._key else [])]
        named = [node.as_(name) for name, node in columns.items()]
        return self._block.select(*named).where(*(exp.not_(n.is_(exp.null())) for n in known))

    def by_entity(self, aggregates: Mapping[str, exp.Expr]) -> exp.Select:
        return self.select({"entity": self.entity(), **aggregates}).group_by(self.entity())

    def first_rows(self, times: Mapping[str, exp.Expr], split: Field | None) -> exp.Select:
        """A row for each entity: the earliest of each time, and the segment that it had then."""
        if split is None:
            return self.by_entity({name: exp.Min(this=time) for name, time in times.items()})
        segment = self.source.field(split, "label")
        order = exp.Order(expressions=[ordered(self.clock.time()), ordered(segment.copy())])
        place = exp.Window(this=exp.RowNumber(), partition_by=[self.entity()], order=order)
        columns = {"entity": self.entity(), **times, "segment": segment}
        numbered = self.select({**columns, "row_place": place}).subquery("numbered")
        return exp.select(*columns).from_(numbered).where(parsed("row_place = 1"))
