"""Turns staged text into a typed table, and puts each new table in its place."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import duckdb

from steward.core.errors import ConfigError
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.cells import cleaned
from steward.knowledge_ingest.files.columns import typed_columns
from steward.knowledge_ingest.files.endings import is_unlike_its_column, was_longer_before
from steward.knowledge_ingest.files.extra_rows import remove_extra_rows
from steward.knowledge_ingest.files.losses import Dropped, large_losses, measure
from steward.knowledge_ingest.files.many_tables import MANY_TABLES, empty_cache
from steward.knowledge_ingest.files.spelling import DecimalMark, Spelling
from steward.knowledge_ingest.files.stage import Stage, literal, quoted, shown
from steward.knowledge_ingest.files.twins import Candidate, older_version

HOME_SCHEMA = "main"
_INCOMING = "table.incoming"  # no loaded table has a dot in its name
_TABLES = """
SELECT c.schema_name, c.table_name, list(lower(c.column_name))
FROM duckdb_columns() AS c JOIN duckdb_tables() USING (table_oid)
WHERE c.database_name = current_database() GROUP BY ALL ORDER BY ALL
"""


class NotATable(ConfigError):
    """A file of a data format that holds something else. A folder's load passes over it."""


@dataclass(frozen=True)
class Naming:
    """A person's answer to whether a file is a new version of a table."""

    table: str | None = None  # stands in for the stem of the one file
    separate: bool = False  # every file is the table that its stem names


@dataclass(frozen=True)
class TableName:
    """What a table is called, and the parts that the name is made of."""

    stem: str  # of its file
    part: str = ""  # its sheet or list in the file
    is_only: bool = True  # the file holds no other table


@dataclass(frozen=True)
class Ending:
    """How the last row of a delimited file ends, where that may be a sign of a cut."""

    missing_fields: str = ""  # in words
    lacks_line_break: bool = False


class _Table(NamedTuple):
    schema: str
    name: str
    columns: frozenset[str]  # in lower case


@dataclass
class Store:
    """The DuckDB file under construction, and what its loaders have to say."""

    database: duckdb.DuckDBPyConnection
    scratch: Path
    spelling: Spelling
    naming: Naming
    notes: list[str]
    doubts: list[str]  # reasons not to use the result unless a person confirms it
    progress: Callable[[str, int, int], None]
    declared: Declared = field(default_factory=Declared)
    origins: dict[str, str] = field(default_factory=dict)  # table, in lower case: its source

    def __post_init__(self) -> None:
        [(self._home,)] = self.database.execute("SELECT current_database()").fetchall()
        self._tables = {
            catalog_name(name, schema).lower(): _Table(schema, name, frozenset(columns))
            for schema, name, columns in self.database.execute(_TABLES).fetchall()
        }
        self._of_this_file: set[str] = set()
        self.dropped: list[Dropped] = []

    def stage(self, source: object) -> Stage:
        return Stage(self.database, self.scratch, str(source), self.notes)

    def start_file(self) -> None:
        self._of_this_file.clear()

    def has_table(self, name: str) -> bool:
        return catalog_name(name).lower() in self._tables

    def schemas(self) -> set[str]:
        return {table.schema for table in self._tables.values()}

    def stem(self, path: Path) -> str:
        return self.naming.table or path.stem

    def copy_table(self, stage: Stage, schema: str, name: str, query: str) -> str:
        """Loads one table of a database file, and returns its quoted name."""
        schema, name = _plain(schema), _plain(name)
        incoming = self._receive(schema, query)
        known = catalog_name(name, schema)
        if known.lower() not in self._tables and not self.naming.separate:
            # The schema is named for the file.
            candidates = self._candidates(
                lambda table: table.schema if table.name.lower() == name.lower() else None,
                can_replace=False,
            )
            older_version(stage, known, schema, incoming, candidates)
        return self._keep(stage, incoming, schema, name)

    def create(self, stage: Stage, name: TableName, query: str, *, may_be_cut: bool = False) -> str:
        """Loads a table of any other file, and returns its quoted name.

        `may_be_cut`: the last staged value is the very end of the file.
        """
        incoming = self._receive(HOME_SCHEMA, query)
        chosen = self._name_for(stage, name, incoming)
        old = self._tables.get(chosen.lower())
        if may_be_cut and old and was_longer_before(stage, self._quoted(*old[:2]), incoming):
            self._doubt_last_value(stage)
        return self._keep(stage, incoming, HOME_SCHEMA, chosen)

    def create_from_text(
        self,
        stage: Stage,
        name: TableName,
        header: Sequence[str],
        *,
        laid_out: bool = True,
        usual_mark: DecimalMark | None = None,
        ending: Ending | None = None,
    ) -> None:
        """`laid_out`: the source is a sheet, which can hold rows that are not data."""
        cells = [f"c{place}" for place in range(len(header))]
        tidy = ", ".join(f"{cleaned(cell)} AS {cell}" for cell in cells)
        self.database.execute(f"CREATE OR REPLACE TEMP TABLE staged AS SELECT {tidy} FROM staged")
        has_footer = laid_out and remove_extra_rows(stage, header)
        filled = stage.one(f"SELECT {', '.join(f'count({cell})' for cell in cells)} FROM staged")
        if not any(filled):
            stage.note("has no rows.")
        may_be_cut = False
        if ending and any(filled) and not has_footer:
            if ending.missing_fields:
                self.doubts.append(f"{stage.source} looks cut short: {ending.missing_fields}.")
            elif ending.lacks_line_break and is_unlike_its_column(stage, cells[-1]):
                self._doubt_last_value(stage)
            else:
                may_be_cut = ending.lacks_line_break
        names = _column_names(stage, header, filled)
        typed, units = typed_columns(stage, names, self.spelling, usual_mark)
        columns = ", ".join(f"{typed[c]} AS {quoted(column)}" for c, column in names.items())
        may_be_cut = may_be_cut and len(names) == len(cells)
        table = self.create(stage, name, f"SELECT {columns} FROM staged", may_be_cut=may_be_cut)
        for column, unit in units.items():
            comment = literal(f"In {unit}.")
            self.database.execute(f"COMMENT ON COLUMN {table}.{quoted(column)} IS {comment}")

    def _doubt_last_value(self, stage: Stage) -> None:
        value = stage.one("FROM staged ORDER BY rowid DESC LIMIT 1")[-1]
        self.doubts.append(
            f"{stage.source} looks cut short: it ends without a line break, and its last value, "
            f"{shown(value or '')}, seems to be only the start of one."
        )

    def _receive(self, schema: str, query: str) -> str:
        """Makes the table under a passing name, so that it can be compared with the old one."""
        incoming = self._quoted(schema, _INCOMING)
        self.database.execute(f"CREATE SCHEMA IF NOT EXISTS {quoted(self._home, schema)}")
        self.database.execute(f"CREATE TABLE {incoming} AS {query}")
        return incoming

    def _name_for(self, stage: Stage, name: TableName, incoming: str) -> str:
        """The name that the file gives, or that of the table which it is a new version of."""
        with_part = _plain(f"{name.stem}_{name.part}")
        # A file that has lost its other sheets goes on filling the same table.
        is_plain = name.is_only and (self.has_table(name.stem) or not self.has_table(with_part))
        own = _plain(name.stem) if is_plain else with_part
        if own.lower() in self._tables or self.naming.separate:
            return own
        suffix = _plain(f"_{name.part}").lower()

        def stem_of(table: _Table) -> str | None:
            if table.schema != HOME_SCHEMA:
                return None
            has_part = name.part and table.name.lower().endswith(suffix)
            stem = table.name[: -len(suffix)] if has_part else table.name
            # With a stem given, all that can be in doubt is which of its sheets this one was.
            is_ruled_out = self.naming.table and stem.lower() != _plain(name.stem).lower()
            return None if is_ruled_out else stem

        candidates = self._candidates(stem_of, can_replace=True)
        older = older_version(stage, own, name.stem, incoming, candidates)
        if older is None:
            return own
        stage.note(f"is loaded as the new version of the table '{older.name}'.")
        return older.name

    def _candidates(
        self, stem_of: Callable[[_Table], str | None], *, can_replace: bool
    ) -> dict[str, Candidate]:
        candidates = {}
        for key, table in self._tables.items():
            stem = stem_of(table)
            if stem and key not in self._of_this_file:
                name, origin = catalog_name(table.name, table.schema), self.origins.get(key)
                candidates[name] = Candidate(
                    name,
                    (self._home, table.schema, table.name),
                    stem,
                    table.columns,
                    loaded_from=origin,
                    can_be_replaced=can_replace and not origin,
                )
        return candidates

    def _keep(self, stage: Stage, incoming: str, schema: str, name: str) -> str:
        """Puts the incoming table in its place, and records what that loses."""
        known, table = catalog_name(name, schema), self._quoted(schema, name)
        key = known.lower()
        if key in self.origins:
            raise ConfigError(
                f"{self.origins[key]} and {stage.source} would both be the table "
                f"'{known}'. Rename or remove one."
            )
        if key in self._tables:
            old, new = measure(stage, table), measure(stage, incoming)
            gone = (column.name for key, column in old.columns.items() if key not in new.columns)
            self.dropped += (Dropped(stage.source, known, column) for column in gone)
            if losses := large_losses(old, new):
                self.doubts.append(f"With {stage.source}, '{known}' would {' and '.join(losses)}.")
            elif new.rows < old.rows:
                stage.note(f"has {new.rows:,} row(s), where '{known}' had {old.rows:,}.")
        columns = frozenset(column.lower() for column in stage.column_types(incoming))
        self.database.execute(f"DROP TABLE IF EXISTS {table}")
        self.database.execute(f"ALTER TABLE {incoming} RENAME TO {quoted(name)}")
        self._tables[key] = _Table(schema, name, columns)
        self._of_this_file.add(key)
        self.origins[key] = stage.source
        self.declared.copies[known] = None
        if len(self.origins) % MANY_TABLES == 0:
            empty_cache(self.database)
        return table

    def _quoted(self, schema: str, name: str) -> str:
        """With its database, since a table may be called as a temporary one is."""
        return quoted(self._home, schema, name)


def catalog_name(name: str, schema: str = HOME_SCHEMA) -> str:
    return _plain(name) if schema == HOME_SCHEMA else f"{_plain(schema)}.{_plain(name)}"


def _plain(name: str) -> str:
    """In the catalog and the policy, a dot separates a schema from its table."""
    return unicodedata.normalize("NFC", name).replace(".", "_")


def _column_names(stage: Stage, header: Sequence[str], filled: Sequence[int]) -> dict[str, str]:
    names: dict[str, str] = {}
    taken = set()
    for place, (written, count) in enumerate(zip(header, filled, strict=True)):
        name = wanted = " ".join(unicodedata.normalize("NFC", written).replace("\0", "").split())
        if not (name or count):
            continue
        name = name or f"column_{place + 1}"
        while name.lower() in taken:
            name = f"{name}_{place + 1}"
        if name != wanted:
            reason = f"repeats the name '{wanted}'" if wanted else "has no name"
            stage.note(f"column {place + 1} {reason}, and is loaded as '{name}'.")
        names[f"c{place}"] = name
        taken.add(name.lower())
    return names
