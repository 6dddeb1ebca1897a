"""A Snowflake semantic model or semantic view, from its YAML."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from steward.catalog.model import Table
from steward.knowledge_ingest.imported import (
    Entry,
    Imported,
    Untranslatable,
    aggregate,
    listed,
    reference,
)

MAX_NESTING = 20
_COLUMNS = ("dimensions", "time_dimensions", "facts", "measures")
_SIDES = {"left_column", "right_column"}
Node = dict[str, Any]


@dataclass(frozen=True)
class _Logical:
    node: Node
    table: Table

    def parts(self, *sections: str) -> list[Node]:
        return [part for section in sections for part in self.node.get(section) or ()]

    def part(self, name: str, *sections: str) -> Node | None:
        return next((p for p in self.parts(*sections) if p["name"].lower() == name.lower()), None)


class SemanticModel:
    def __init__(self, into: Imported, document: Node) -> None:
        self._into, self._document = into, document
        self.tables: dict[str, _Logical] = {}
        missing = []
        for node in document["tables"]:
            base = node["base_table"]
            place = [base.get(key, "").strip('"') for key in ("database", "schema", "table")]
            if table := into.find(place)[0]:
                self.tables[node["name"].lower()] = _Logical(node, table)
            else:
                missing.append(node["name"])
        if missing:
            into.skipped.append(f"Skipped tables that are not here: {listed(missing)}.")
        self._roles = Counter(each.table.name for each in self.tables.values())
        every = [p for each in self.tables.values() for p in each.parts("metrics")]
        self._names = Counter(p["name"].lower() for p in (*every, *document.get("metrics", ())))

    def add_all(self) -> None:
        into = self._into
        for logical in self.tables.values():
            self._add_table(logical)
        for link in self._document.get("relationships") or ():
            with into.attempt(f"the relationship {link.get('name')}"):
                self._add_join(link)
        homes = [(each, p) for each in self.tables.values() for p in each.parts("metrics")]
        for home, part in (*homes, *((None, p) for p in self._document.get("metrics") or ())):
            with into.attempt(f"the metric {part['name']}"):
                entry = self._metric(home, part, 0)
                into.metrics[self._name(home, part)] = _words(part) | entry
        for key in ("verified_queries", "custom_instructions", "module_custom_instructions"):
            if self._document.get(key):
                into.skipped.append(f"Skipped {key}: they are written for Snowflake's own analyst.")

    def _add_table(self, logical: _Logical) -> None:
        into, node, table = self._into, logical.node, logical.table
        if key := (node.get("primary_key") or {}).get("columns"):
            with into.attempt(f"the key of {node['name']}"):
                into.add_key(table, [self._column(logical, name) for name in key])
        if self._roles[table.name] > 1:
            into.skipped.append(
                f"Skipped the columns of {node['name']}: {table.name} has several roles."
            )
            return
        words = _words(node)
        is_renamed = node["name"].lower() != table.path[-1].lower()
        into.table(table).update(words, synonyms=words["synonyms"] + [node["name"]] * is_renamed)
        for section in _COLUMNS:
            for part in logical.parts(section):
                with into.attempt(f"{node['name']}.{part['name']}"):
                    self._add_column(logical, section, part)
        for part in logical.parts("filters"):
            with into.attempt(f"the filter {part['name']}"):
                condition = self._expanded(logical, part).sql(into.catalog.dialect).replace('"', "")
                definition = f"{_words(part)['description']} Rows where {condition}.".strip()
                about = {"synonyms": _words(part)["synonyms"], "about": [table.name]}
                into.glossary[part["name"]] = {"definition": definition, **about}

    def _add_column(self, logical: _Logical, section: str, part: Node) -> None:
        into, table, tree = self._into, logical.table, self._expanded(logical, part)
        is_own = isinstance(tree, exp.Column) and tree.table == table.name
        if section in ("dimensions", "time_dimensions"):
            owner = into.catalog.table(tree.table) if isinstance(tree, exp.Column) else None
            into.add_dimension(owner or table, part["name"], tree, _words(part))
            if is_own and logical.parts("time_dimensions") == [part]:
                into.table(table)["time"] = tree.name
        elif kind := part.get("default_aggregation"):
            sql = into.sql(aggregate(kind.lower(), tree))
            is_taken = part["name"].lower() in self._names or part["name"] in into.metrics
            name = f"{logical.node['name']}_{part['name']}" if is_taken else part["name"]
            into.metrics[name] = {**_words(part), "table": table.name, "sql": sql}
        elif is_own:
            into.describe(table, tree.name, _words(part) | {"role": "measure"}, part["name"])

    def _add_join(self, link: Node) -> None:
        left, right = (self._logical(link[side]) for side in ("left_table", "right_table"))
        pairs = link["relationship_columns"]
        kind = link.get("relationship_type") or "many_to_one"
        if kind not in ("many_to_one", "one_to_one") or any(p.keys() - _SIDES for p in pairs):
            raise Untranslatable("Steward follows only many-to-one joins on equal columns")
        by = [self._column(left, pair["left_column"]) for pair in pairs]
        to = [self._column(right, pair["right_column"]) for pair in pairs]
        self._into.add_join(left.table, by, right.table, to, kind == "one_to_one")

    def _metric(self, home: _Logical | None, part: Node, depth: int) -> Entry:
        if part.get("non_additive_dimensions") or part.get("using_relationships"):
            raise Untranslatable("it takes only some rows of a period, or a join of its own")
        if depth > MAX_NESTING:
            raise Untranslatable("it is defined by itself")
        tree = self._into.parse(str(part["expr"]))
        calls = list(tree.find_all(exp.AggFunc))
        if home and calls:
            tree = self._expanded(home, part)
            for call in tree.find_all(exp.AggFunc):
                read = {column.table for column in call.find_all(exp.Column)}
                if call.find_ancestor(exp.AggFunc) or (read and home.table.name not in read):
                    raise Untranslatable("it aggregates at another table's grain")
            return {"table": home.table.name, "sql": self._into.sql(tree)}
        if calls:
            raise Untranslatable("it aggregates, but belongs to no table")

        def named(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            owner = self._logical(node.table) if node.table else home
            used = owner.part(node.name, "metrics") if owner else None
            if used is None:
                derived = self._document.get("metrics") or ()
                owner, used = (
                    None,
                    next((p for p in derived if p["name"].lower() == node.name.lower()), None),
                )
            if used is None:
                raise Untranslatable(f"{node.sql()} is not a metric")
            self._metric(owner, used, depth + 1)
            return exp.column(self._name(owner, used), quoted=True)

        return {"formula": self._into.sql(tree.transform(named))}

    def _name(self, home: _Logical | None, part: Node) -> str:
        is_shared = self._names[part["name"].lower()] > 1
        return f"{home.node['name']}_{part['name']}" if home and is_shared else str(part["name"])

    def _expanded(self, home: _Logical, part: Node, depth: int = 0) -> exp.Expr:
        """Its expression over the warehouse's own columns."""
        if depth > MAX_NESTING:
            raise Untranslatable("it is defined by itself")

        def stored(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            owner = self._logical(node.table) if node.table else home
            if owner is not home and self._roles[owner.table.name] > 1:
                raise Untranslatable(f"{owner.table.name} has several roles")
            used = owner.part(node.name, *_COLUMNS)
            if used is None or used is part:
                return reference(owner.table, node.name)
            tree = self._expanded(owner, used, depth + 1)
            if (
                not node.table
                and owner.table.column(node.name)
                and tree != reference(owner.table, node.name)
            ):
                raise Untranslatable(f"{node.name} is both a column and another expression")
            return tree if isinstance(tree, exp.Column) else exp.paren(tree)

        return self._into.parse(str(part.get("expr") or part["name"])).transform(stored)

    def _column(self, logical: _Logical, name: str) -> str:
        tree = self._expanded(logical, logical.part(name, *_COLUMNS) or {"name": name})
        if not isinstance(tree, exp.Column):
            raise Untranslatable("Steward's keys are columns, not expressions")
        return tree.name

    def _logical(self, name: str) -> _Logical:
        if name.lower() not in self.tables:
            raise Untranslatable(f"the table {name} is not here")
        return self.tables[name.lower()]


def _words(node: Node) -> Entry:
    synonyms = [str(name) for name in node.get("synonyms") or () if str(name).strip()]
    return {"description": (node.get("description") or "").strip(), "synonyms": synonyms}
