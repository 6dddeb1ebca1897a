"""Reads the YAML of a Snowflake semantic view, or of the older semantic model."""

from typing import Any

from steward.knowledge_ingest.imported import Entry
from steward.knowledge_ingest.semantic.model import (
    Dataset,
    Field,
    FieldKind,
    Metric,
    Model,
    Relationship,
    SortKey,
    VerifiedQuery,
    words,
)

Node = dict[str, Any]
_SECTIONS: dict[str, FieldKind] = {
    "dimensions": "dimension",
    "time_dimensions": "time",
    "facts": "fact",
    "measures": "fact",
    "filters": "filter",
}
_FOR_ITS_ANALYST = "they are written for Snowflake's own analyst"
_OF_A_SET_GRAIN = "those outside a table are computed at a level of detail of their own"
_UNREAD = {
    "custom_instructions": _FOR_ITS_ANALYST,
    "module_custom_instructions": _FOR_ITS_ANALYST,
    "variables": "Steward's definitions take no parameters",
    "facts": _OF_A_SET_GRAIN,
    "dimensions": _OF_A_SET_GRAIN,
}


def read_snowflake(document: Node, dialect: str) -> Model:
    tables = document["tables"]
    homes = [(table["name"], node) for table in tables for node in table.get("metrics") or ()]
    homes += [("", node) for node in document.get("metrics") or ()]
    return Model(
        name=str(document.get("name") or ""),
        datasets=tuple(_dataset(node, dialect) for node in tables),
        relationships=tuple(map(_relationship, document.get("relationships") or ())),
        metrics=tuple(_metric(node, home, dialect) for home, node in homes),
        queries=tuple(_query(node, dialect) for node in document.get("verified_queries") or ()),
        unread=tuple(f"Skipped {key}: {why}." for key, why in _UNREAD.items() if document.get(key)),
    )


def _dataset(node: Node, dialect: str) -> Dataset:
    base = node["base_table"]
    place = (str(base.get(key) or "").strip('"') for key in ("database", "schema", "table"))
    fields = (
        Field(
            name=str(part["name"]),
            words=_words(part),
            is_passed_over=_is_private(part),
            sql=str(part.get("expr") or part["name"]),
            dialect=dialect,
            kind=kind,
            aggregation=str(part.get("default_aggregation") or "").lower(),
        )
        for section, kind in _SECTIONS.items()
        for part in node.get(section) or ()
    )
    return Dataset(
        name=str(node["name"]),
        words=_words(node),
        place=tuple(place) if base.get("table") else (),
        key=tuple((node.get("primary_key") or {}).get("columns") or ()),
        fields=tuple(fields),
    )


def _relationship(node: Node) -> Relationship:
    columns = node["relationship_columns"]
    equal = [pair for pair in columns if pair.keys() <= {"left_column", "right_column"}]
    dated = [pair for pair in columns if pair not in equal]
    valid = _validity(dated[0]) if len(dated) == 1 else ()
    kind = node.get("relationship_type") or "many_to_one"
    return Relationship(
        name=str(node.get("name") or f"{node['left_table']}_to_{node['right_table']}"),
        many=str(node["left_table"]),
        one=str(node["right_table"]),
        pairs=tuple((pair["left_column"], pair["right_column"]) for pair in equal),
        one_to_one=kind == "one_to_one" and not dated,
        dated_by=dated[0]["left_column"] if dated else "",
        valid=valid,
        is_supported=kind in ("many_to_one", "one_to_one") and bool(valid or not dated),
    )


def _validity(pair: Node) -> tuple[str, ...]:
    kind = str(pair.get("type")).lower()
    if kind == "range":
        return pair["right_range"]["start_column"], pair["right_range"]["end_column"]
    return (pair["right_column"],) if kind == "asof" else ()


def _metric(node: Node, home: str, dialect: str) -> Metric:
    last_by = (
        SortKey(
            table=str(key.get("table") or home),
            field=str(key["dimension"]),
            descending=str(key.get("sort_direction")).lower().startswith("desc"),
        )
        for key in node.get("non_additive_dimensions") or ()
    )
    return Metric(
        name=str(node["name"]),
        words=_words(node),
        sql=str(node["expr"]),
        dialect=dialect,
        table=home,
        hidden=_is_private(node),
        last_by=tuple(last_by),
        using=tuple(map(str, node.get("using_relationships") or ())),
    )


def _query(node: Node, dialect: str) -> VerifiedQuery:
    question = " ".join(str(node.get("question") or "").split()).rstrip("?.")
    name = str(node.get("name") or question)
    return VerifiedQuery(
        name=name,
        words=words("", [question] if question != name else []),
        sql=str(node.get("sql") or ""),
        dialect=dialect,
    )


def _is_private(node: Node) -> bool:
    return str(node.get("access_modifier")).lower().startswith("private")


def _words(node: Node) -> Entry:
    return words(node.get("description"), node.get("synonyms"))
