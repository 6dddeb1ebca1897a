"""Dated rows that belong to somebody: a step of a funnel, or a sign of being active."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from steward.agent.analyses.journeys.sql import parsed
from steward.agent.analyses.journeys.subjects import Subject, in_language, tables_of, time_table
from steward.agent.compile.aggregate import ordered
from steward.agent.compile.blocks import Block, Rows
from steward.agent.compile.clock import Clock, time_of
from steward.agent.compile.scope import Scope
from steward.agent.definitions import UnknownName
from steward.agent.intent import Field, Filter, Intent, Measure, Period
from steward.agent.work import Work
from steward.catalog.model import Event, Join


@dataclass(frozen=True)
class Activity:
    name: str
    rows: Rows

    @classmethod
    def of_event(cls, work: Work, event: Event) -> "Activity":
        for table, column in event.reads:
            work.naming.cite(table, [column])
        name = in_language(work, (event.name, *event.synonyms))
        return cls(name, Rows(event.table, event.filter, event.time, (), (), None))

    @classmethod
    def of_measure(cls, work: Work, measure: Measure) -> "Activity":
        metric = work.definitions.metric(measure)
        time = time_of(work.scope(), metric, None)
        rows = Rows(metric.table or "", metric.filter, time, measure.filters, measure.waived, None)
        is_table = bool(measure.rows_of)
        return cls(
            work.naming.table(rows.table) if is_table else work.naming.measure(measure), rows
        )

    def limited(self, filters: tuple[Filter, ...], period: Period | None = None) -> "Activity":
        rows = replace(self.rows, filters=(*self.rows.filters, *filters), period=period)
        return replace(self, rows=rows)


def dated_measures(work: Work, subject: Subject) -> list[Measure]:
    """The catalog's metrics, then the tables, in which the subject can have many dated rows."""
    measures = [Measure(metric=metric.name) for metric in work.view.metrics() if metric.table]
    tables = sorted(tables_of(work), key=lambda t: (not t.time, len(work.view.reachable(t.name))))
    measures += [Measure(rows_of=table.name) for table in tables]

    def fits(measure: Measure) -> bool:
        metric = work.definitions.metric(measure)
        dated, key = time_table(work, metric), subject.key_from(work, metric.table or "")
        return bool(
            dated and key and (key.table, key.name) != (dated, *work.definitions.table(dated).key)
        )

    return list(filter(fits, measures))


class Stream:
    """An activity's rows in SQL. With no subject, each row stands for itself."""

    def __init__(
        self,
        work: Work,
        scope: Scope,
        activity: Activity,
        subject: Subject | None,
        zone: str | None,
    ) -> None:
        self._block = Block(scope, Intent(zone=zone), activity.rows, ())
        self.source = self._block.source
        self.clock = Clock(self.source, activity.rows.time or "", zone)
        self._key = subject.key_from(work, activity.rows.table) if subject else None
        if subject and not self._key:
            raise UnknownName

    def entity(self) -> exp.Expr:
        return self.source.field(self._key, "identity") if self._key else exp.null()

    def match(self, other: "Stream") -> None:
        """Each of its entities is looked for in `other`.

        That holds only if both ids are masked alike, and none of their rows there is hidden.
        """
        self.source.scope.matches.append((self.source.selection, other.source.selection))
        one, two = self._key, other._key
        if one and two and one != two:
            join = Join(
                many=one.table, many_columns=(one.name,), one=two.table, one_columns=(two.name,)
            )
            self.source.scope.joins.add(join)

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
