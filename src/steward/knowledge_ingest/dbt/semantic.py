"""Semantic models: entities as keys and joins, dimensions, and the filters written over them."""

import re
from dataclasses import dataclass

from sqlglot import exp

from steward.catalog.model import Table
from steward.knowledge_ingest.dbt.manifest import Manifest, Node
from steward.knowledge_ingest.imported import Imported, Untranslatable

_CALL = re.compile(r"\{\{\s*(Dimension|TimeDimension|Entity)\(([^()]*)\)\s*\}\}")
_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")
_GRAINS = ("hour", "day", "week", "month", "quarter", "year")


@dataclass(frozen=True)
class Model:
    node: Node
    table: Table

    def part(self, section: str, name: str) -> Node | None:
        return next((each for each in self.node.get(section) or () if each["name"] == name), None)

    def is_known_by(self, entity: str) -> bool:
        """Whether it has one row for each of that entity."""
        kind = (self.part("entities", entity) or {}).get("type")
        return kind in ("primary", "unique") or self.node.get("primary_entity") == entity


class Semantics:
    def __init__(self, into: Imported, manifest: Manifest, tables: dict[str, Table]) -> None:
        self._into = into
        self.models = {
            node["name"]: Model(node, tables[key])
            for node in manifest.every("semantic_models")
            for key in node["depends_on"]["nodes"][:1]
            if key in tables
        }

    def add_all(self) -> None:
        for model in self.models.values():
            table, entry = model.table, self._into.table(model.table)
            entry["description"] = entry["description"] or words_of(model.node)["description"]
            for entity in model.node.get("entities") or ():
                with self._into.attempt(f"the entity {entity['name']} of {table.name}"):
                    self._add_entity(model, entity)
            for dimension in model.node.get("dimensions") or ():
                with self._into.attempt(f"the dimension {dimension['name']} of {table.name}"):
                    tree = self.expression(model, dimension)
                    self._into.add_dimension(table, dimension["name"], tree, words_of(dimension))
                    if dimension["name"] == default_time(model) and isinstance(tree, exp.Column):
                        entry.setdefault("time", tree.name)

    def expression(self, model: Model, part: Node) -> exp.Expr:
        return self._into.on(model.table, str(part.get("expr") or part["name"]))

    def condition(self, model: Model, template: str, time: str | None) -> exp.Expr:
        """`time` is the dimension that `metric_time` stands for."""

        def sql(call: re.Match[str]) -> str:
            name, *others = _QUOTED.findall(call[2])
            if others[1:] or "entity_path" in call[2] or "date_part" in call[2]:
                raise Untranslatable(f"its filter has options that Steward lacks: {call[0]}")
            *path, last = name.split("__")
            if path and last in _GRAINS:
                others, last = [last], path.pop()
            last = (time or "") if last == "metric_time" else last
            tree = self._reached(
                model, path, "entities" if call[1] == "Entity" else "dimensions", last, others
            )
            return (tree if isinstance(tree, exp.Column) else exp.paren(tree)).sql(
                self._into.dialect
            )

        written = _CALL.sub(sql, template)
        if "{{" in written or "{%" in written:
            raise Untranslatable("its filter uses another metric, or Jinja that only dbt can run")
        return self._into.parse(written)

    def _reached(
        self, home: Model, path: list[str], section: str, name: str, grains: list[str]
    ) -> exp.Expr:
        model, hops = home, 0
        for entity in path:
            if model.is_known_by(entity) and model.part(section, name):
                continue
            others = [m for m in self.models.values() if m is not model and m.is_known_by(entity)]
            others = [m for m in others if entity != path[-1] or m.part(section, name)]
            if len(others) != 1 or not model.part("entities", entity):
                raise Untranslatable(f"its filter's {entity}__{name} leads to no single table here")
            model, hops = others[0], hops + 1
        if not (part := model.part(section, name)):
            raise Untranslatable(f"{model.node['name']} has no {name}")
        if hops and (
            model.table == home.table
            or self._into.joins_between(home.table, model.table) != int(hops == 1)
        ):
            raise Untranslatable(f"Steward might take another way to {model.table.name}")
        tree = self.expression(model, part)
        if part["type"] != "time":
            return tree
        unit = grains[0].lower() if grains else grain_of(part)
        return exp.TimestampTrunc(this=tree, unit=exp.var(unit.upper()))

    def _add_entity(self, model: Model, entity: Node) -> None:
        if entity["type"] == "natural":
            raise Untranslatable("it joins by periods of validity")
        own = self._column(model, entity)
        if entity["type"] == "primary":
            self._into.add_key(model.table, own)
        for other in self.models.values():
            target = other.part("entities", entity["name"])
            if target and other is not model and other.is_known_by(entity["name"]):
                self._into.add_join(model.table, own, other.table, self._column(other, target))

    def _column(self, model: Model, entity: Node) -> list[str]:
        if not isinstance(tree := self.expression(model, entity), exp.Column):
            raise Untranslatable("Steward joins on columns, not on expressions")
        return [tree.name]


def words_of(node: Node) -> Node:
    label = (node.get("label") or "").replace("%", " percent ")
    synonyms = [" ".join(label.split())] if label.strip() else []
    return {"description": (node.get("description") or "").strip(), "synonyms": synonyms}


def default_time(model: Model) -> str | None:
    return (model.node.get("defaults") or {}).get("agg_time_dimension")


def grain_of(dimension: Node) -> str:
    return str((dimension.get("type_params") or {}).get("time_granularity") or "day").lower()
