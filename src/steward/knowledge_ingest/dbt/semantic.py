"""Semantic models: their entities as keys, joins and roles, and their dimensions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp

from steward.catalog.model import Table
from steward.knowledge_ingest.dbt.keys import equal_columns, key_columns
from steward.knowledge_ingest.dbt.manifest import Manifest, Node
from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable, reference

# An expression of only these has no value when its columns have none.
_EMPTY_IF_EMPTY = (
    *(exp.Column, exp.Identifier, exp.Literal, exp.Var, exp.Paren, exp.Cast, exp.DataType),
    *(exp.Add, exp.Sub, exp.Mul, exp.Div, exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE),
    *(exp.Lower, exp.Upper, exp.Trim, exp.DPipe, exp.DateTrunc, exp.TimestampTrunc),
)


@dataclass(frozen=True, eq=False)
class Model:
    node: Node
    table: Table

    def parts(self, section: str) -> list[Node]:
        return list(self.node.get(section) or ())

    def part(self, section: str, name: str) -> Node | None:
        return next((p for p in self.parts(section) if p["name"].lower() == name.lower()), None)

    def is_known_by(self, entity: str) -> bool:
        """Whether it has one row for each of that entity, or one at a time."""
        kind = (self.part("entities", entity) or {}).get("type")
        return kind in ("primary", "unique", "natural") or self.node.get("primary_entity") == entity

    @property
    def primary(self) -> str | None:
        names = (each["name"] for each in self.parts("entities") if each["type"] == "primary")
        return next(names, None)

    @property
    def default_time(self) -> str | None:
        return (self.node.get("defaults") or {}).get("agg_time_dimension")


@dataclass(frozen=True, eq=False)
class Link:
    """The join from one semantic model to another by an entity that they share."""

    many: Model
    entity: str
    one: Model
    join: Entry


class Semantics:
    def __init__(self, into: Imported, manifest: Manifest, tables: dict[str, Table]) -> None:
        self._into = into
        self.models = {
            node["name"]: Model(node, tables[key])
            for node in manifest.every("semantic_models")
            for key in node["depends_on"]["nodes"][:1]
            if key in tables
        }
        self.links: list[Link] = []

    def add_all(self) -> None:
        for model in sorted(self.models.values(), key=lambda each: each is not self._main(each)):
            entry = self._into.table(model.table)
            entry["description"] = entry["description"] or words_of(model.node)["description"]
            for entity in model.parts("entities"):
                self._add_entity(model, entity)
        for model in self.models.values():
            for dimension in model.parts("dimensions"):
                words = words_of(dimension)
                about = self.columns_in(model, dimension)
                with self._into.attempt_named(
                    "dimension", dimension["name"], words["synonyms"], about
                ):
                    self._add_dimension(model, dimension, words)

    def expression(self, model: Model, part: Node) -> exp.Expr:
        return self._into.on(model.table, str(part.get("expr") or part["name"]))

    def joined_expression(self, model: Model, part: Node) -> exp.Expr:
        """Returns the expression such that a row which matches none of the model's has no value.

        dbt computes it before the join and Steward after, where an ELSE would label such rows.
        """
        tree = self.expression(model, part)
        link = next((each for each in self.links if each.one is model), None)
        if link is None or all(isinstance(node, _EMPTY_IF_EMPTY) for node in tree.walk()):
            return tree
        key = reference(model.table, link.join["one"][0].rpartition(".")[2])
        return exp.case().when(key.is_(exp.null()).not_(), tree)

    def columns_in(self, model: Model, part: Node) -> list[str]:
        """Returns the table and each `table.column` that a part may read, even if it is faulty."""
        text = str(part.get("expr") or part["name"])
        words = "".join(c if c.isalnum() or c == "_" else " " for c in text).split()
        columns = filter(None, map(model.table.column, words))
        return [model.table.name, *(f"{model.table.name}.{column.name}" for column in columns)]

    def is_role(self, link: Link) -> bool:
        """Whether the entity is one of several parts that the table plays, as an origin is."""
        table = link.one.table.name
        others = [
            each
            for each in self.links
            if each.one.table.name == table and each.entity != link.entity
        ]
        has_twin = any(each.many.table.name == link.many.table.name for each in others)
        is_own_name = link.entity == self._main(link.one).primary
        return link.many.table.name == table or has_twin or (bool(others) and not is_own_name)

    def along(self, links: Sequence[Link], tree: exp.Expr) -> exp.Expr:
        """Returns an expression of the last link's table, as reached by just these links."""
        for link in links:
            link.join.setdefault("as", link.entity)
        way = [links[0].many.table.name, *(link.join["as"] for link in links)]
        return tree.transform(
            lambda node: (
                exp.column(node.name, *reversed(way), quoted=True)
                if isinstance(node, exp.Column)
                else node
            )
        )

    def _main(self, model: Model) -> Model:
        """Returns the model that stands for the table itself. Others over it stand for roles."""
        alike = [each for each in self.models.values() if each.table.name == model.table.name]
        sections = ("measures", "entities", "dimensions")
        return max(alike, key=lambda each: [len(each.parts(section)) for section in sections])

    def _add_entity(self, model: Model, entity: Node) -> None:
        name, table = entity["name"], model.table
        if entity["type"] == "primary":
            with self._into.attempt(f"the entity {name} of {table.name}"):
                self._into.add_key(table, key_columns(self.expression(model, entity)))
        if entity["type"] == "natural" and not model.parts("measures"):
            return  # the way back from a thing's versions to the thing only doubles other ways
        for other, target in self._targets(model, name):
            with self._into.attempt(f"the join from {table.name} to {other.table.name} by {name}"):
                ours, theirs = self.expression(model, entity), self.expression(other, target)
                by, to = equal_columns(table, ours, other.table, theirs)
                valid = self._validity(other)
                if target["type"] == "natural" and not valid:
                    raise Untranslatable("a natural entity needs dates of validity")
                if join := self._into.add_join(table, by, other.table, to, valid=valid):
                    self.links.append(Link(model, name, other, join))

    def _targets(self, model: Model, entity: str) -> Iterator[tuple[Model, Node]]:
        for other in self.models.values():
            target = other.part("entities", entity)
            # Versions of one table do not say at which time to take those of another.
            both_have_versions = _validity_parts(model) and _validity_parts(other)
            is_joined = other is not model and other.is_known_by(entity) and not both_have_versions
            if target and is_joined:
                yield other, target

    def _validity(self, model: Model) -> list[str]:
        trees = [self.expression(model, part) for part in _validity_parts(model)]
        if len(trees) not in (0, 2) or not all(isinstance(tree, exp.Column) for tree in trees):
            raise Untranslatable("its dates of validity are not two columns")
        return [tree.name for tree in trees]

    def _add_dimension(self, model: Model, dimension: Node, words: Entry) -> None:
        name, table = dimension["name"], model.table
        tree = self.joined_expression(model, dimension)
        entering = [link for link in self.links if link.one is model]
        roles = [link for link in entering if self.is_role(link)]
        is_only_a_role = roles and roles == entering and model is not self._main(model)
        if not is_only_a_role:
            self._into.add_dimension(table, name, tree, words)
        if name == model.default_time and isinstance(tree, exp.Column):
            self._into.table(table).setdefault("time", tree.name)
        if dimension["type"] == "time" or self._into.is_personal(table, tree):
            return
        for link in roles:
            called = name if name.startswith(f"{link.entity}_") else f"{link.entity}_{name}"
            own_words = words if is_only_a_role else {"description": words["description"]}
            self._into.add_role_dimension(
                link.many.table, called, self.along([link], tree), own_words
            )


def _validity_parts(model: Model) -> list[Node]:
    """Returns the dimensions at which a version starts and ends, if the model has versions."""
    return [
        dimension
        for end in ("is_start", "is_end")
        for dimension in model.parts("dimensions")
        if ((dimension.get("type_params") or {}).get("validity_params") or {}).get(end)
    ]


def words_of(node: Node) -> Node:
    label = (node.get("label") or "").replace("%", " percent ")
    synonyms = [" ".join(label.split())] if label.strip() else []
    return {"description": (node.get("description") or "").strip(), "synonyms": synonyms}


def grain_of(dimension: Node) -> str:
    return str((dimension.get("type_params") or {}).get("time_granularity") or "day").lower()
