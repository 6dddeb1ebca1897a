"""The SQL that reads one step's rows."""

from collections.abc import Mapping

from sqlglot import exp

from steward.agent.analyses.entity_events.entities import Entity
from steward.agent.compile.aggregate import ordered
from steward.agent.compile.blocks import Block, Rows
from steward.agent.compile.clock import Clock
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.statements import own_sql
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.intent import Field, Intent
from steward.catalog.model import Join, Metric


class Stream:
    """Dated rows in SQL. With no entity, each row stands for itself."""

    def __init__(
        self, compilation: Compilation, rows: Rows, entity: Entity | None, zone: str | None
    ) -> None:
        self._block = Block(compilation, Intent(zone=zone), rows, ())
        self.source = self._block.source
        self.clock = Clock(self.source, rows.time or "", zone)
        self._key = entity.key_from(compilation.wording.scope, rows.table) if entity else None
        if entity and not self._key:
            raise UnknownName

    def aggregate(self, metric: Metric) -> exp.Expr:
        return self._block.aggregate(metric)

    def entity(self) -> exp.Expr:
        return self.source.field(self._key, "identity") if self._key else exp.null()

    def match(self, other: "Stream") -> None:
        """Records that each of its entities is looked for in `other`, for the access checks.

        The figures are right only if both ids are masked alike, and no row there is hidden.
        """
        self.source.compilation.matches.append((self.source.selection, other.source.selection))
        one, two = self._key, other._key
        if one and two and one != two:
            join = Join(
                many=one.table, many_columns=(one.name,), one=two.table, one_columns=(two.name,)
            )
            self.source.compilation.joins.add(join)

    def select(self, columns: Mapping[str, exp.Expr]) -> exp.Select:
        """Selects from the rows that have a date and an id."""
        known = [self.clock.time(), self.entity()] if self._key else [self.clock.time()]
        named = [node.as_(name) for name, node in columns.items()]
        return self._block.select(*named).where(*(exp.not_(n.is_(exp.null())) for n in known))

    def by_entity(self, aggregates: Mapping[str, exp.Expr]) -> exp.Select:
        return self.select({"entity": self.entity(), **aggregates}).group_by(self.entity())

    def first_rows(self, times: Mapping[str, exp.Expr], split: Field | None) -> exp.Select:
        """Selects, for each entity, the earliest of each time and the segment it had then."""
        if split is None:
            return self.by_entity({name: exp.Min(this=time) for name, time in times.items()})
        segment = self.source.field(split, "label")
        order = exp.Order(expressions=[ordered(self.clock.time()), ordered(segment.copy())])
        place = exp.Window(this=exp.RowNumber(), partition_by=[self.entity()], order=order)
        columns = {"entity": self.entity(), **times, "segment": segment}
        numbered = self.select({**columns, "row_place": place}).subquery("numbered")
        return exp.select(*columns).from_(numbered).where(own_sql("row_place = 1"))
