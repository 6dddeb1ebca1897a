"""SQLite, whose columns can hold any type whatever they declare."""

import math
import re
import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path

from steward.core.errors import ConfigError
from steward.knowledge_ingest.declared import Reference, View
from steward.knowledge_ingest.files.cells import as_text
from steward.knowledge_ingest.files.columns import iso_readings, typed_columns
from steward.knowledge_ingest.files.spelling import DecimalMark
from steward.knowledge_ingest.files.stage import LOOKS_CUT, NATIVE, Stage, quoted
from steward.knowledge_ingest.files.store import Store, catalog_name

TABLES = r"""
SELECT name FROM sqlite_master
WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name
"""
VIEWS = "SELECT name, sql FROM sqlite_master WHERE type = 'view'"
_DECLARED_TEXT = re.compile("CHAR|CLOB|TEXT", re.IGNORECASE)


def load_sqlite(store: Store, path: Path, schema: str) -> None:
    _require_whole(path)
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as source:
            source.text_factory = lambda data: data.decode(errors="replace")
            tables = [name for (name,) in source.execute(TABLES)]
            views = {name: View(sql, "sqlite") for name, sql in source.execute(VIEWS)}
            for done, name in enumerate(tables):
                store.progress(f"Loading {name}", done, len(tables))
                stage = store.stage(f"{path}, table '{name}'")
                try:
                    store.copy_table(stage, schema, name, _staged_query(store, stage, source, name))
                except sqlite3.OperationalError as error:  # a broken view, or a missing extension
                    stage.note(f"skipped, because SQLite cannot read it: {error}.")
                else:
                    _declare(store, source, name, tables, schema)
                    store.declared.copies[catalog_name(name, schema)] = views.get(name)
    except sqlite3.Error as error:
        raise ConfigError(f"Cannot read {path} as SQLite: {error}. Export it again.") from None


def _require_whole(path: Path) -> None:
    """SQLite reads what is missing of a last page as zeros, so a cut there raises no error."""
    with path.open("rb") as file:
        page_size = int.from_bytes(file.read(18)[16:])
    page_size = 65_536 if page_size == 1 else page_size
    is_valid = page_size >= 512 and page_size.bit_count() == 1  # SQLite refuses any other
    if is_valid and path.stat().st_size % page_size:
        raise ConfigError(f"{path} ends in the middle of a page. {LOOKS_CUT}")


def _staged_query(store: Store, stage: Stage, source: sqlite3.Connection, table: str) -> str:
    types = dict(source.execute("SELECT name, type FROM pragma_table_xinfo(?)", [table]))
    rows = source.execute(f"SELECT * FROM {quoted(table)}")
    names = {f"c{place}": column[0] for place, column in enumerate(rows.description)}
    numeric = [not _DECLARED_TEXT.search(types[name]) for name in names.values()]
    stage.fill((list(map(_text, row, numeric)) for row in rows), names)
    loose = {cell: names[cell] for cell, is_loose in zip(names, numeric, strict=True) if is_loose}
    typed, _ = typed_columns(stage, loose, store.spelling, DecimalMark.POINT)
    # SQLite has no date type, so dates are often declared as text.
    dates = iso_readings(stage, [cell for cell in names if cell not in loose])
    for cell, name in names.items():
        if cell not in loose:
            typed[cell] = dates[cell].read(cell) if cell in dates else as_text(cell)
        elif stage.one(f"SELECT count({cell}) FROM staged") == (0,):
            typed[cell] = f"CAST(NULL AS {_empty_type(types[name])})"
    return f"SELECT {', '.join(f'{typed[c]} AS {quoted(n)}' for c, n in names.items())} FROM staged"


def _text(value: object, loose: bool) -> str | None:
    if isinstance(value, int | float) and math.isfinite(value):
        return f"{NATIVE}{value!r}"
    if isinstance(value, bytes):
        return f"\\x{value.hex()}"
    return None if value is None or (loose and value == "") else str(value)


def _empty_type(declared: str) -> str:
    kinds = {"INT": "BIGINT", "TIME": "TIMESTAMP", "DATE": "DATE", "REAL|FLO|DOU|NUM|DEC": "DOUBLE"}
    return next((kinds[word] for word in kinds if re.search(word, declared.upper())), "VARCHAR")


def _declare(
    store: Store, source: sqlite3.Connection, table: str, tables: list[str], schema: str
) -> None:
    def key(name: str) -> tuple[str, ...]:
        query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
        return tuple(column for (column,) in source.execute(query, [name]))

    def spelt(name: str, columns: tuple[str, ...]) -> tuple[str, ...]:
        """SQLite keeps a reference in whatever letter case it was typed."""
        stored = source.execute("SELECT name FROM pragma_table_info(?)", [name])
        spellings = {column.lower(): column for (column,) in stored}
        return tuple(spellings.get(column.lower(), column) for column in columns)

    store.declared.keys[catalog_name(table, schema)] = key(table)
    query = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq'
    for (_, written), parts in groupby(source.execute(query, [table]), key=lambda row: row[:2]):
        one = next((name for name in tables if name.lower() == written.lower()), written)
        _, _, here, there = zip(*parts, strict=True)
        there = spelt(one, there) if all(there) else key(one)
        if len(here) == len(there):
            store.declared.references.append(
                Reference(
                    catalog_name(table, schema),
                    spelt(table, here),
                    catalog_name(one, schema),
                    there,
                )
            )
