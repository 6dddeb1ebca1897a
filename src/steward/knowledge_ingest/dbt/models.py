"""Models, seeds and sources as tables: their words, PII tags and lineage, and their tests."""

import re
from collections import defaultdict
from typing import Any, get_args

from steward.catalog.entries import PiiType
from steward.catalog.model import Table
from steward.knowledge_ingest.dbt.manifest import Manifest, Node, is_ephemeral, meta_of, place_of
from steward.knowledge_ingest.imported import Imported, listed

_PII_LABEL = re.compile(r"(contains_|is_|has_)?(pii|phi|sensitive|personal_data)([_:=].*)?", re.I)
_PII_IN_PROSE = re.compile(r"(?<!\bno )(?<!\bnot )(?<!\bnon-)(?<!\bnon )\bPII\b", re.I)
_DENIAL = re.compile(r"(.*[_:= ])?(false|no|none|0)?", re.I)


def add_models(into: Imported, manifest: Manifest) -> dict[str, Table]:
    """Returns the tables that were found, by their keys in the manifest."""
    tables = _matched(into, manifest)
    groups = {group["name"]: group.get("owner") for group in manifest.every("groups")}
    for key, table in tables.items():
        node = manifest.relations[key]
        meta, ends = meta_of(node), node.get("deprecation_date")
        into.table(table).update(
            description=(node.get("description") or "").strip(),
            owner=_owner(meta.get("owner") or groups.get(node.get("group"))),
            avoid=f"It is deprecated from {ends[:10]}." if ends else "",
            lineage=[tables[parent].name for parent in manifest.parents(key) if parent in tables],
        )
        for name, column in (node.get("columns") or {}).items():
            if table.column(name.strip('"`')):
                entry = into.column(table, name)
                entry["description"] = (column.get("description") or "").strip()
                entry.update(meta_of(column).get("steward") or {})
        into.table(table).update(meta.get("steward") or {})
        columns = into.table(table).get("columns", {}).values()
        if _pii_labels(node) and not any(
            c.get("pii") for c in (*columns, *map(dict, table.columns))
        ):
            into.skipped.append(
                f"{table.name} is marked as PII, but no column is. Tag its columns."
            )
    return tables


def add_tests(into: Imported, manifest: Manifest, tables: dict[str, Table]) -> None:
    unique: dict[str, list[list[str]]] = defaultdict(list)
    links: list[tuple[str, list[str], str | None, list[str]]] = []
    for key in tables:
        node = manifest.relations[key]
        columns = (node.get("columns") or {}).items()
        own = ({**c, "columns": [n]} for n, each in columns for c in each.get("constraints") or ())
        for rule in (*(node.get("constraints") or ()), *own):
            if rule.get("type") == "primary_key":
                unique[key].insert(0, rule["columns"])
            elif rule.get("type") == "foreign_key" and rule.get("to_columns"):
                parent = _named(manifest, rule.get("to") or "")
                links.append((key, rule["columns"], parent, rule["to_columns"]))
            elif rule.get("type") == "foreign_key":
                links += [(key, rule["columns"], *to) for to in _expressed(manifest, rule)]
    for test in manifest.nodes.values():
        about = test.get("test_metadata") or {}
        name, given = about.get("name"), about.get("kwargs") or {}
        given = {**given, **(given.get("arguments") or {})}
        key = test.get("attached_node") or manifest.called(str(given.get("model"))) or ""
        if key not in tables or (test.get("config") or {}).get("where"):
            continue  # a test of some rows says nothing of the others
        column = given.get("column_name") or test.get("column_name") or ""
        if name in ("unique", "unique_combination_of_columns"):
            unique[key].append(given.get("combination_of_columns") or [column])
        elif name == "relationships":
            links.append((key, [column], manifest.called(given["to"]), [given["field"]]))
        elif name == "accepted_range" and tables[key].column(column):
            bounds = {end: given.get(f"{end}_value") for end in ("min", "max")}
            numbers = {end: v for end, v in bounds.items() if type(v) in (int, float)}
            into.column(tables[key], column).update(numbers)
    for key, candidates in unique.items():
        for names in sorted(candidates, key=lambda names: tuple(names) != tables[key].key):
            with into.attempt(f"the key of {tables[key].name}"):
                into.add_key(tables[key], names)
    for key, by, parent, to in links:
        if parent in tables:
            with into.attempt(f"the join from {tables[key].name} to {tables[parent].name}"):
                into.add_join(tables[key], by, tables[parent], to)


def _matched(into: Imported, manifest: Manifest) -> dict[str, Table]:
    found = {
        key: into.find(place_of(node))
        for key, node in manifest.relations.items()
        if not is_ephemeral(node)
    }
    matched: dict[str, tuple[str, Table]] = {}
    missing, unlike = [], []
    for key, (table, _) in sorted(found.items(), key=lambda pair: not pair[1][1]):
        if table is None or table.name in matched:
            missing.append(key)
            continue
        _add_tags(into, manifest.relations[key], table)  # a doubtful tag is safer than none
        written = manifest.columns(key)
        if written and 2 * sum(bool(table.column(name)) for name in written) <= len(written):
            unlike.append(key)
        else:
            matched[table.name] = (key, table)
    models = {manifest.nodes[key]["name"] for key in missing if key.startswith("model.")}
    if models:
        into.skipped.append(f"Skipped models with no table here: {listed(sorted(models))}.")
    if unlike:
        names = sorted({manifest.nodes[key]["name"] for key in unlike})
        into.skipped.append(f"Skipped models whose table has other columns: {listed(names)}.")
    return dict(matched.values())


def _add_tags(into: Imported, node: Node, table: Table) -> None:
    for name, written in (node.get("columns") or {}).items():
        column, labels = table.column(name.strip('"`')), _pii_labels(written)
        is_said = _PII_IN_PROSE.search(written.get("description") or "")
        if column and (labels or is_said or written.get("policy_tags")):
            kinds = (kind for kind in get_args(PiiType) for label in labels if label.endswith(kind))
            into.column(table, name)["pii"] = next(kinds, next(iter(column.pii), "other"))


def _pii_labels(node: Node) -> list[str]:
    tags = [*(node.get("tags") or ()), *((node.get("config") or {}).get("tags") or ())]
    pairs = meta_of(node).items()
    said = [f"{key}:{value}" for key, value in pairs]
    said += [value for _, value in pairs if isinstance(value, str)]  # classification: pii
    labels = (label.lower() for label in (*tags, *said) if _PII_LABEL.fullmatch(label))
    return [label for label in labels if not _DENIAL.fullmatch(label)]


def _named(manifest: Manifest, to: str) -> str | None:
    """A constraint names its table by `ref`, or once compiled by the relation's name."""
    same = (key for key, node in manifest.relations.items() if node.get("relation_name") == to)
    return next(same, None) or manifest.called(to)


def _expressed(manifest: Manifest, rule: dict[str, Any]) -> list[tuple[str, list[str]]]:
    """Reads a foreign key as dbt had it before 1.9: `expression: schema.table (column)`."""
    written = re.fullmatch(r"(?:.*\.)?\W?(\w+)\W?\s*\(([^()]+)\)\s*", rule.get("expression") or "")
    if not written:
        return []
    name, columns = written[1].lower(), [part.strip(' "`') for part in written[2].split(",")]
    same = [key for key, node in manifest.relations.items() if place_of(node)[-1].lower() == name]
    return [(same[0], columns)] if len(same) == 1 else []


def _owner(owner: Any) -> str:
    if isinstance(owner, dict):
        owner = owner.get("name") or owner.get("email")
    return ", ".join(map(str, owner)) if isinstance(owner, list) else str(owner or "")
