"""Notes on columns and tables that are easily taken for others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from steward.catalog.entries import Note
from steward.knowledge_ingest.declared import Reference
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile

MAX_NOTED = 3
_EXPECTED = ("id", "name", "description", "at")  # every table has its own


def same_name_notes(
    tables: Mapping[str, TableProfile], joins: Iterable[Reference]
) -> Iterator[tuple[str, str, Note]]:
    """For columns that a join brings together under one name."""
    twins: dict[tuple[str, str], dict[str, ColumnProfile]] = defaultdict(dict)
    for many, many_columns, one, one_columns in joins:
        shared = tables[many].columns.keys() & tables[one].columns.keys()
        for name in sorted(shared - {*many_columns, *one_columns}) if many != one else ():
            column, twin = tables[many].columns[name], tables[one].columns[name]
            if not column.is_id and column.words[-1] not in _EXPECTED:
                twins[many, name][one], twins[one, name][many] = twin, column
    for (table, name), others in twins.items():
        own = tables[table].columns[name]
        for other, twin in list(others.items())[:MAX_NOTED]:
            text = f"{other}.{name} has the same name, but describes a row of {other}"
            text += f" and is {twin.kind}" if twin.kind != own.kind else ""
            text += f", in {twin.unit}" if twin.unit and twin.unit != own.unit else ""
            yield table, name, Note(text=f"{text}.", reads=(f"{other}.{name}",))


def twin_notes(tables: Iterable[TableProfile]) -> Iterator[tuple[str, Note]]:
    """For tables with the same columns and a related name: copies, versions and layers."""
    alike = defaultdict(list)
    for table in tables:
        if len(table.columns) > 2:
            alike[table.entity[0].removesuffix("s"), frozenset(table.columns)].append(table)
    for group in (group for group in alike.values() if len(group) <= MAX_NOTED + 1):
        for table in group:
            for other in (other.name for other in group if other is not table):
                text = f"{other} has the same columns, so check which one is meant."
                yield table.name, Note(text=text, reads=(other,))
