"""dbt's filters as SQL over a semantic model's table and the tables that its entities reach."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from steward.knowledge_ingest.dbt.calls import Call, checked_unit, read_call, with_slots
from steward.knowledge_ingest.dbt.keys import key_columns
from steward.knowledge_ingest.dbt.manifest import Node
from steward.knowledge_ingest.dbt.semantic import Link, Model, Semantics, grain_of
from steward.knowledge_ingest.imported import Imported, Untranslatable, reference

MAX_HOPS = 2  # as in MetricFlow
_DATE_PARTS = ("year", "quarter", "month", "day", "doy")


@dataclass(frozen=True)
class Rows:
    """What a measure aggregates. `time` is the dimension that `metric_time` stands for."""

    model: Model
    time: str | None

    def is_dated_by(self, call: Call) -> bool:
        is_own = call.name == self.time and all(map(self.model.is_known_by, call.path))
        return call.kind in ("Dimension", "TimeDimension") and (
            call.name == "metric_time" or is_own
        )


class Filters:
    def __init__(
        self, into: Imported, semantics: Semantics, rows_of: Callable[[str], list[Rows]]
    ) -> None:
        """`rows_of` imports a metric that a filter tests, and returns what it aggregates."""
        self._into, self._semantics, self._rows_of = into, semantics, rows_of

    def condition(self, rows: Rows, template: str) -> exp.Expr:
        sql, calls = with_slots(template)

        def filled(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            if node.name not in calls:
                return reference(rows.model.table, node.name)
            tree = self.value(rows, read_call(calls[node.name]))
            return (
                exp.paren(tree) if isinstance(tree, exp.Binary | exp.Predicate | exp.Not) else tree
            )

        return self._into.parse(sql).transform(filled)

    def value(self, rows: Rows, call: Call) -> exp.Expr:
        if call.kind == "Metric":
            return self._metric(rows.model, call)
        section = "entities" if call.kind == "Entity" else "dimensions"
        name = (rows.time or "") if call.name == "metric_time" else call.name
        links, model, part = self._reached(rows.model, call.path, section, name)
        tree = self._semantics.joined_expression(model, part)
        if links and not self._is_the_only_way(links):
            # Steward finds the way to the first role by itself, if there is just one.
            is_led_there = len(links) > 1 and self._is_the_only_way(links[:1])
            is_role = self._semantics.is_role(links[-1])
            tree = self._semantics.along(links[1:] if is_led_there and is_role else links, tree)
        if part["type"] != "time":
            return tree
        unit = checked_unit(call.grain or grain_of(part))
        tree = exp.TimestampTrunc(this=tree, unit=exp.var(unit.upper()))
        return _date_part(tree, call.date_part) if call.date_part else tree

    def shared_key(self, every: list[Rows], call: Call) -> exp.Expr:
        """Returns an entity as the model that it names has it, which all of these rows reach."""
        links = [
            link for link in self._semantics.links if link.entity == call.name == link.one.primary
        ]
        owners = {link.one for link in links}
        reaching = {link.many for link in links if self._is_the_only_way([link])} | owners
        if len(owners) == 1 and not call.path and all(rows.model in reaching for rows in every):
            return self.value(Rows(owners.pop(), None), call)
        raise Untranslatable(f"Steward cannot split all of its metrics by {call}")

    def _reached(
        self, home: Model, path: tuple[str, ...], section: str, name: str
    ) -> tuple[list[Link], Model, Node]:
        """Returns the links that the entities stand for, and the part at their end."""
        model = home
        links: list[Link] = []
        wanted = [*(("entities", entity) for entity in path[1:]), (section, name)]
        for entity, following in zip(path, wanted, strict=False):
            if model.is_known_by(entity) and model.part(*following):
                continue
            ways = [
                link
                for link in self._semantics.links
                if link.many is model and link.entity == entity and link.one.part(*following)
            ]
            if len(ways) != 1 or len(links) == MAX_HOPS:
                raise Untranslatable(f"{entity}__{name} leads to no single table here")
            model, links = ways[0].one, [*links, ways[0]]
        if not (part := model.part(section, name)):
            raise Untranslatable(f"{model.node['name']} has no {name}")
        return links, model, part

    def _is_the_only_way(self, links: list[Link]) -> bool:
        """Whether Steward takes these joins when it is told only the table at their end."""
        if any(map(self._semantics.is_role, links)):
            return False
        ways = self._into.ways_between(links[0].many.table, links[-1].one.table)
        direct = [way for way in ways if len(way) == 1]
        return (direct or ways) == [[link.join for link in links]]

    def _metric(self, home: Model, call: Call) -> exp.Expr:
        entity = home.part("entities", call.path[0]) if len(call.path) == 1 else None
        if entity is None:
            raise Untranslatable(f"it tests {call.name} by something other than its own entity")
        names = key_columns(self._semantics.expression(home, entity))
        links = [link for link in self._semantics.links if link.entity == entity["name"]]
        is_shared = all(
            rows.model.part("entities", call.path[0]) for rows in self._rows_of(call.name)
        )
        if len(names) != 1 or not is_shared or any(map(self._semantics.is_role, links)):
            raise Untranslatable(f"it tests {call.name} by a role, or by more than one column")
        arguments = [exp.Literal.string(call.name), reference(home.table, names[0])]
        return exp.Anonymous(this="metric", expressions=arguments)


def _date_part(time: exp.Expr, part: str) -> exp.Expr:
    if part == "dow":  # from Monday, which is 1
        monday = exp.cast(exp.Literal.string("1900-01-01"), "date")
        days = exp.DateDiff(this=exp.cast(time, "date"), expression=monday, unit=exp.var("DAY"))
        return exp.Add(
            this=exp.Mod(this=exp.paren(days), expression=exp.convert(7)), expression=exp.convert(1)
        )
    if checked_unit(part, _DATE_PARTS) == "doy":
        return exp.DayOfYear(this=time)
    return exp.Extract(this=exp.var(part.upper()), expression=time)
