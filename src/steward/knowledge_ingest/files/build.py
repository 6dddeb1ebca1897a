"""Builds a DuckDB file from a data file or a folder of them."""

import filecmp
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from steward.core.errors import ConfigError
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.delimited import load_delimited
from steward.knowledge_ingest.files.file_names import without_copy_marks
from steward.knowledge_ingest.files.losses import Dropped
from steward.knowledge_ingest.files.many_tables import settings_for
from steward.knowledge_ingest.files.records import load_json, load_json_lines
from steward.knowledge_ingest.files.spelling import Spelling
from steward.knowledge_ingest.files.sqlite import load_sqlite
from steward.knowledge_ingest.files.stage import reading
from steward.knowledge_ingest.files.store import HOME_SCHEMA, Naming, NotATable, Store
from steward.knowledge_ingest.files.typed_files import load_duckdb, load_parquet
from steward.knowledge_ingest.files.workbook import load_workbook

LOADERS: dict[str, Callable[[Store, Path], None]] = {
    ".csv": load_delimited,
    ".tsv": load_delimited,
    ".json": load_json,
    ".jsonl": load_json_lines,
    ".ndjson": load_json_lines,
    ".parquet": load_parquet,
    ".xlsx": load_workbook,
    ".xlsm": load_workbook,
}
DATABASES = (".sqlite", ".sqlite3", ".db", ".duckdb", ".ddb")
FORMATS = "CSV, TSV, JSON, JSON Lines, Parquet, xlsx, SQLite or DuckDB"
BY_STEM = Naming()
_NOT_READ = (".xls", ".xlsb", ".ods", ".gz", ".zip", ".zst", ".avro", ".orc", ".feather")


def load_files(
    source: Path,
    target: Path,
    spelling: Spelling,
    progress: Callable[[str, int, int], None],
    only: Collection[Path] | None = None,  # of a folder's files
    *,
    naming: Naming = BY_STEM,
    doubts: list[str] | None = None,
    dropped: list[Dropped] | None = None,
) -> tuple[Declared, list[str]]:
    """Add the source's tables to `target`, replacing any of the same name. Returns notes too.

    Signs of a cut file or of a large loss go to `doubts`, or among the notes if that is None.
    The columns that tables lose go to `dropped`.
    """
    files, notes = _list_files(source)
    files = [path for path in files if only is None or path in only]
    if naming.table and (source.is_dir() or source.suffix.lower() in DATABASES):
        raise ConfigError(
            f"--table names the table of one file, and {source} is a folder or a database."
        )
    offline = dict.fromkeys(("autoinstall_known_extensions", "python_enable_replacements"), False)
    sized = settings_for(files, [path for path in files if path.suffix.lower() in DATABASES])
    with (
        TemporaryDirectory(dir=target.parent) as scratch,
        duckdb.connect(target, config={**offline, **sized, "temp_directory": scratch}) as database,
    ):
        database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        doubts = notes if doubts is None else doubts
        store = Store(database, Path(scratch), spelling, naming, notes, doubts, progress)
        files = files if naming.separate else _without_duplicates(store, files)
        databases = [path for path in files if path.suffix.lower() in DATABASES]
        for done, path in enumerate(files):
            progress(f"Loading {path.name}", done, len(files))
            store.start_file()
            try:
                _load(store, path, _schema_for(store, path, is_alone=len(databases) == 1))
            except NotATable as error:
                if path == source:
                    raise
                if store.has_table(path.stem) or path.stem in store.schemas():
                    doubts.append(f"{error} '{path.stem}' would keep its old rows.")
                else:
                    notes.append(f"Skipped: {error}")
            except ConfigError as error:
                if len(files) == 1:
                    raise
                raise ConfigError(f"{error} Until then, no data file in {source} loads.") from None
    if not store.origins:
        raise NotATable("\n".join([*notes, f"{source} holds no tables. Check the path."]))
    if dropped is not None:
        dropped += store.dropped
    return store.declared, notes


def _without_duplicates(store: Store, files: list[Path]) -> list[Path]:
    """Leaves out each file that is named as a copy of another and has the same bytes."""
    kept: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(files, key=lambda path: (not store.has_table(path.stem), len(path.name))):
        namesakes = kept[without_copy_marks(path.stem)]
        original = next((other for other in namesakes if _has_same_bytes(path, other)), None)
        if original and not store.has_table(path.stem):
            store.notes.append(f"Skipped {path}, which is a copy of {original.name}.")
        else:
            namesakes.append(path)
    # An original goes ahead of its copies, so that a message about the two names it as such.
    return [path for name in sorted(kept) for path in kept[name]]


def _has_same_bytes(one: Path, other: Path) -> bool:
    try:
        return one.suffix == other.suffix and filecmp.cmp(one, other, shallow=False)
    except OSError:
        return False  # its loader says why it cannot be read


def _schema_for(store: Store, path: Path, *, is_alone: bool) -> str:
    """Databases often share table names, so several get a schema each, and then keep it."""
    if not is_alone or path.stem in store.schemas():
        return path.stem
    earlier = [
        schema
        for schema in store.schemas()
        if without_copy_marks(schema) == without_copy_marks(path.stem)
    ]
    return earlier[0] if len(earlier) == 1 and not store.naming.separate else HOME_SCHEMA


def _list_files(source: Path) -> tuple[list[Path], list[str]]:
    try:
        if not source.is_dir():
            source.stat()
            if not is_data(source):
                raise ConfigError(
                    f"{source}: its name does not end as a {FORMATS} file's does. If it is another "
                    "kind of source, pass --kind."
                )
            return [source], []
        # ~$ starts the lock file of an open workbook.
        entries = sorted(p for p in source.iterdir() if not p.name.startswith((".", "~$")))
        files = [path for path in entries if is_data(path)]
        notes = [
            f"Skipped the folder {path}. To load it too, run `steward ingest` on it."
            for path in entries
            if path.is_dir() and any(map(is_data, path.iterdir()))
        ]
    except OSError as error:
        raise ConfigError(f"Cannot read {source}: {error.strerror}. Check the path.") from None
    notes += [
        f"Skipped {path}. To load it, unpack it or save it as {FORMATS}."
        for path in entries
        if path.suffix.lower() in _NOT_READ
    ]
    if not files:
        raise ConfigError("\n".join([f"{source} holds no {FORMATS} file.", *notes]))
    return files, notes


def is_data(path: Path) -> bool:
    return path.suffix.lower() in (*LOADERS, *DATABASES) and path.is_file()


def _load(store: Store, path: Path, schema: str) -> None:
    with reading(path):
        if loader := LOADERS.get(path.suffix.lower()):
            loader(store, path)
            return
        with path.open("rb") as file:
            start = file.read(16)
        if start[8:12] == b"DUCK":
            load_duckdb(store, path, schema)
        elif start.startswith(b"SQLite format 3"):
            load_sqlite(store, path, schema)
        else:
            raise NotATable(f"{path} is neither a SQLite nor a DuckDB database.")
