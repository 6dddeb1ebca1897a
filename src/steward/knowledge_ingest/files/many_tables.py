"""Keeps DuckDB's memory and file small when a source has many small tables.

Each table takes a block of 256 KB at least, on disk and in DuckDB's cache.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import duckdb

MANY_TABLES = 200
SMALL_TABLE_BYTES = 1_000_000  # on average
SMALL_BLOCK_BYTES = 16_384


def settings_for(files: Sequence[Path], databases: Sequence[Path]) -> dict[str, int]:
    """Returns DuckDB's settings for loading these files, of which some are databases."""
    tables = len(files) - len(databases) + sum(map(_tables_in, databases))
    if tables < MANY_TABLES or sum(f.stat().st_size for f in files) > tables * SMALL_TABLE_BYTES:
        return {}
    return {"default_block_size": SMALL_BLOCK_BYTES, "threads": 1}


def empty_cache(database: duckdb.DuckDBPyConnection) -> None:
    """DuckDB has no command for this, but drops what it can to meet a lower limit."""
    [(limit,)] = database.execute("SELECT current_setting('memory_limit')").fetchall()
    with suppress(duckdb.OutOfMemoryException):  # it has dropped all that it could
        database.execute("SET memory_limit = '32MB'")
    database.execute("SET memory_limit = ?", [limit])


def _tables_in(path: Path) -> int:
    """A file that cannot be read has none here. Its loader says why."""
    address = f"{path.absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as source:
        return len(source.execute("SELECT 1 FROM sqlite_master WHERE type = 'table'").fetchall())
    offline: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False
    }
    with suppress(duckdb.Error), duckdb.connect(path, read_only=True, config=offline) as database:
        return len(database.execute("SELECT 1 FROM duckdb_tables()").fetchall())
    return 0
