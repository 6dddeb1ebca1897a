"""Steward's custom extension in an Ossie file: the catalog's entries as they were written.

It also has a digest of each element that was exported. An element that is as it was is restored
from its entry. One that another tool has changed or added is imported as any other is.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from typing import Any, Literal

import sqlglot
from sqlglot import exp

from steward.catalog.entries import CatalogFile
from steward.core.documents import Document, validate
from steward.core.errors import ConfigError
from steward.knowledge_ingest.imported import Entry, Untranslatable, translated
from steward.knowledge_ingest.semantic.ossie import Element, SemanticModel

VENDOR = "STEWARD"
SQL_KEYS = {
    "tables": ("mandatory_filter",),
    "metrics": ("sql", "filter", "time", "formula", "per", "active", "first_per"),
    "dimensions": ("sql",),
    "events": ("filter",),
    "experiments": ("filter",),
}
# What an entry keeps when another tool changes its element, which then says all the rest.
_PRESENTATION = {"format", "explain_by", "target", "min", "max", "pitfalls", "values", "also"}
_DATING = {"time", "grain", "over_time"}  # kept too, while it aggregates the same table


class Kept(Document):
    format: Literal[1] = 1
    dialect: str = ""  # of the entries' SQL
    catalog: CatalogFile = CatalogFile()
    digests: dict[str, str] = {}
    # By an element's label: the section and the name of the entry that it stands for.
    entries: dict[str, tuple[Literal["metrics", "dimensions", "joins"], str]] = {}

    def knows(self, dataset: str, element: Element) -> bool:
        return self.digests.get(label(dataset, element)) == digest(element)


def label(dataset: str, element: Element) -> str:
    return f"{type(element).__name__.lower()} {dataset}{'.' if dataset else ''}{element.name}"


def digest(element: Element) -> str:
    text = element.model_dump_json(exclude={"fields"}, exclude_defaults=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def elements(found: SemanticModel) -> Iterator[tuple[str, Element]]:
    """Yields each element of the model, after the name of its dataset if it is a field."""
    for element in (*found.datasets, *found.relationships, *found.metrics):
        yield "", element
    for dataset in found.datasets:
        yield from ((dataset.name, field) for field in dataset.fields)


def join_name(many: list[str], one: list[str]) -> str:
    return f"{'+'.join(many)}>{'+'.join(one)}".lower()


def kept_in(found: SemanticModel, source: str) -> Kept:
    place = f"{source}: the {VENDOR} extension"
    for extension in found.custom_extensions:
        if extension.vendor_name.upper() == VENDOR:
            try:
                data = json.loads(extension.data)
            except (TypeError, ValueError, RecursionError) as error:
                raise ConfigError(f"{place} is not JSON. Export it again.") from error
            return validate(Kept, data, place)
    return Kept()


def restored(kept: Kept, found: SemanticModel, imported: Entry, dialect: str, source: str) -> Entry:
    """Returns the kept entries in that dialect, beneath those imported from changed elements.

    What another tool has removed is left out.
    """
    catalog = kept.catalog.model_dump(mode="json", exclude_unset=True)
    now = {label(*each): each for each in elements(found)}
    for key, (section, name) in kept.entries.items():
        if key in now and kept.knows(*now[key]):
            continue
        if section == "joins":
            joins = catalog.get(section, ())
            catalog[section] = [j for j in joins if join_name(j["many"], j["one"]) != name]
        elif (old := catalog.get(section, {}).pop(name, None)) and name in imported.get(
            section, ()
        ):
            is_same_table = "table" in old and old["table"] == imported[section][name].get("table")
            keys = _PRESENTATION | _DATING if is_same_table else _PRESENTATION
            catalog[section][name] = {each: old[each] for each in old.keys() & keys}

    def in_dialect(sql: str) -> str:
        try:
            return translated(sqlglot.parse_one(sql, dialect=kept.dialect), kept.dialect, dialect)
        except (Untranslatable, sqlglot.errors.SqlglotError, ValueError) as error:
            raise ConfigError(
                f"{source}: `{sql[:80]}` cannot be translated from {kept.dialect} to {dialect}."
            ) from error

    for kind, sql_keys in SQL_KEYS.items() if kept.dialect != dialect else ():
        for entry in catalog.get(kind, {}).values():
            entry |= {key: _mapped(entry[key], in_dialect) for key in sql_keys if entry.get(key)}
    return laid_over(catalog, imported)


def trees_of(section: str, entry: Entry, dialect: str) -> Iterator[exp.Expr]:
    """Yields the SQL of an entry."""
    for value in filter(None, map(entry.get, SQL_KEYS.get(section, ()))):
        for sql in [value] if isinstance(value, str) else value:
            yield sqlglot.parse_one(sql, dialect=dialect)


def laid_over(beneath: Entry, above: Entry) -> Entry:
    """Returns two catalog files as one, where `above` wins. Synonyms and joins add up."""
    merged = dict(beneath)
    for key, value in above.items():
        old = merged.get(key)
        if isinstance(value, dict) and isinstance(old, dict):
            value = laid_over(old, value)
        elif key in ("synonyms", "pitfalls", "joins") and isinstance(old, list):
            value = [*value, *(each for each in old if each not in value)]
        merged[key] = value
    return merged


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    return change(value) if isinstance(value, str) else list(map(change, value))
