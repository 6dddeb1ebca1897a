"""Turns the staged text into a typed table."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from steward.core.errors import ConfigError
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.cells import cleaned
from steward.knowledge_ingest.files.columns import typed_columns
from steward.knowledge_ingest.files.extra_rows import remove_extra_rows
from steward.knowledge_ingest.files.spelling import DecimalMark, Spelling
from steward.knowledge_ingest.files.stage import Stage, literal, quoted

HOME_SCHEMA = "main"


class NotATable(ConfigError):
    """A file of a data format that holds something else. A folder's load passes over it."""


@dataclass
class Store:
    """The DuckDB file under construction, and what its loaders have to say."""

    database: duckdb.DuckDBPyConnection
    scratch: Path
    spelling: Spelling
    notes: list[str] = field(default_factory=list)
    declared: Declared = field(default_factory=Declared)
    origins: dict[str, str] = field(default_factory=dict)  # table, in lower case: its source

    def stage(self, source: object) -> Stage:
        return Stage(self.database, self.scratch, str(source), self.notes)

    def create(self, stage: Stage, name: str, query: str, schema: str = HOME_SCHEMA) -> str:
        """Returns the table's quoted name."""
        known = catalog_name(name, schema)
        if known.lower() in self.origins:
            raise ConfigError(
                f"{self.origins[known.lower()]} and {stage.source} would both be the table "
                f"'{known}'. Rename or remove one."
            )
        self.origins[known.lower()] = stage.source
        # With its database, since a table may be called as a temporary one is.
        [home] = stage.one("SELECT current_database()")
        path = (home, _plain(schema), _plain(name))
        self.database.execute(f"CREATE SCHEMA IF NOT EXISTS {quoted(*path[:2])}")
        self.database.execute(f"CREATE OR REPLACE TABLE {quoted(*path)} AS {query}")
        self.declared.copies[known] = None
        return quoted(*path)

    def create_from_text(
        self,
        stage: Stage,
        name: str,
        header: Sequence[str],
        *,
        laid_out: bool = True,
        usual_mark: DecimalMark | None = None,
    ) -> None:
        """`laid_out`: the source is a sheet, which can hold rows that are not data."""
        cells = [f"c{place}" for place in range(len(header))]
        tidy = ", ".join(f"{cleaned(cell)} AS {cell}" for cell in cells)
        self.database.execute(f"CREATE OR REPLACE TEMP TABLE staged AS SELECT {tidy} FROM staged")
        if laid_out:
            remove_extra_rows(stage, header)
        filled = stage.one(f"SELECT {', '.join(f'count({cell})' for cell in cells)} FROM staged")
        if not any(filled):
            stage.note("has no rows.")
        names = _column_names(stage, header, filled)
        typed, units = typed_columns(stage, names, self.spelling, usual_mark)
        columns = ", ".join(f"{typed[c]} AS {quoted(column)}" for c, column in names.items())
        table = self.create(stage, name, f"SELECT {columns} FROM staged")
        for column, unit in units.items():
            comment = literal(f"In {unit}.")
            self.database.execute(f"COMMENT ON COLUMN {table}.{quoted(column)} IS {comment}")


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
