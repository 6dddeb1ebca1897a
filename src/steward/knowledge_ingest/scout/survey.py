"""Scouts a whole warehouse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from steward.catalog.entries import CatalogFile, ColumnEntry, JoinEntry, TableEntry
from steward.catalog.model import ColumnRef, Table
from steward.catalog.snapshot import Snapshot
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.scout.joins import FoundJoin, JoinFinder
from steward.knowledge_ingest.scout.keys import find_key
from steward.knowledge_ingest.scout.names import Words, plain_table_names
from steward.knowledge_ingest.scout.probe import PARTIAL_ROWS, Probe
from steward.knowledge_ingest.scout.profile import TableProfile, profile_table
from steward.knowledge_ingest.scout.roles import label_of, main_time, role_of
from steward.knowledge_ingest.scout.spellings import spelling_notes
from steward.knowledge_ingest.scout.tags import pii_tag
from steward.policy.gateway import Gateway
from steward.policy.pii import PiiScanner
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure


@dataclass(frozen=True)
class Survey:
    catalog: CatalogFile  # lacks any table that could not be read
    rows: dict[str, int | None]  # None for one too large to count
    values: dict[ColumnRef, Sequence[str]] = field(repr=False)  # to index
    notes: tuple[str, ...]


def survey(
    gateway: Gateway,
    draft: Snapshot,
    pii: PiiScanner,
    declared: Declared,
    progress: Callable[[str], None],
) -> Survey:
    probe = Probe(gateway, draft)
    tables = sorted((table for table in draft.tables() if table.columns), key=lambda t: t.name)
    names = plain_table_names([table.name for table in tables])
    profiles, keys, notes = {}, {}, []
    for table in tables:
        progress(f"Scouting {table.name}")
        try:
            key = declared.keys.get(table.name, ())
            profiles[table.name], keys[table.name] = _study(probe, table, names[table.name], key)
        except (QueryFailed, Refused) as error:
            if isinstance(error, QueryFailed) and error.failure is Failure.UNAVAILABLE:
                raise
            notes.append(f"{table.name} could not be checked for PII, so it is left out: {error}")

    notes += [
        f"{name} is too large to scan, so only its first {PARTIAL_ROWS:,} rows were read. Give its "
        "key and the joins to it in a catalog file, or raise warehouse.timeout_seconds."
        for name in sorted(probe.partial & profiles.keys())
    ]
    progress("Checking joins")
    finder = JoinFinder(probe, profiles, keys)
    joins = finder.find(declared.references)
    joined = {
        ColumnRef(table, column)
        for join in joins
        for table, columns in (join.reference[:2], join.reference[2:])
        for column in columns
    }
    progress("Looking for PII")
    entries = {name: _describe(table, keys[name], joined, pii) for name, table in profiles.items()}
    values: dict[ColumnRef, Sequence[str]] = {
        ColumnRef(name, column): texts
        for name, entry in entries.items()
        for column, found in entry.columns.items()
        if found.role in ("dimension", "key") and not (found.pii or profiles[name].partial)
        if (texts := profiles[name].columns[column].values)
    }
    return Survey(
        catalog=CatalogFile(tables=entries, joins=tuple(map(_join_entry, joins))),
        rows={name: None if table.partial else table.rows for name, table in profiles.items()},
        values=values,
        notes=(*notes, *finder.notes, *spelling_notes(values)),
    )


def _study(
    probe: Probe, table: Table, words: Words, declared_key: Sequence[str]
) -> tuple[TableProfile, tuple[str, ...]]:
    try:
        profile = profile_table(probe, table, words)
        return profile, find_key(probe, profile, declared_key)
    except QueryFailed as error:
        if error.failure not in (Failure.TIMEOUT, Failure.RESOURCES):
            raise
    except Refused as error:
        if error.rule != "large_scan":
            raise
    probe.partial.add(table.name)
    return profile_table(probe, table, words), ()


def _describe(
    table: TableProfile, key: tuple[str, ...], joined: set[ColumnRef], pii: PiiScanner
) -> TableEntry:
    columns = {}
    for source, column in zip(table.table.columns, table.columns.values(), strict=True):
        identifies = key == (column.name,) or ColumnRef(table.name, column.name) in joined
        columns[column.name] = ColumnEntry(
            description=source.description,
            role=role_of(column, identifies=identifies),
            pii=pii_tag(pii, table.name, column),
        )
    plain_name = " ".join(table.words)
    return TableEntry(
        description=table.table.description,
        synonyms=() if plain_name == table.name.lower().replace("_", " ") else (plain_name,),
        key=key,
        time=main_time(table),
        label=label_of(table, [name for name, c in columns.items() if c.role == "dimension"]),
        columns=columns,
    )


def _join_entry(join: FoundJoin) -> JoinEntry:
    many, many_columns, one, one_columns = join.reference
    return JoinEntry(
        many=tuple(f"{many}.{column}" for column in many_columns),
        one=tuple(f"{one}.{column}" for column in one_columns),
        one_to_one=join.one_to_one,
    )
