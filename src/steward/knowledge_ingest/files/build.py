"""Builds a DuckDB file from a data file or a folder of them."""

from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from steward.core.errors import ConfigError
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.delimited import load_delimited
from steward.knowledge_ingest.files.records import load_json, load_json_lines
from steward.knowledge_ingest.files.spelling import Spelling
from steward.knowledge_ingest.files.sqlite import load_sqlite
from steward.knowledge_ingest.files.store import HOME_SCHEMA, NotATable, Store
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
_NOT_READ = (".xls", ".xlsb", ".ods", ".gz", ".zip", ".zst", ".avro", ".orc", ".feather")


def load_files(
    source: Path,
    target: Path,
    spelling: Spelling,
    progress: Callable[[str], None],
    only: Collection[Path] | None = None,  # of a folder's files
) -> tuple[Declared, list[str]]:
    """Add the source's tables to `target`, replacing any of the same name. Returns notes too."""
    files, notes = _list_files(source)
    files = [path for path in files if only is None or path in only]
    databases = [path for path in files if path.suffix.lower() in DATABASES]
    offline = dict.fromkeys(("autoinstall_known_extensions", "python_enable_replacements"), False)
    with (
        TemporaryDirectory(dir=target.parent) as scratch,
        duckdb.connect(target, config={**offline, "temp_directory": scratch}) as database,
    ):
        database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        store = Store(database, Path(scratch), spelling, notes)
        for path in files:
            progress(f"Loading {path.name}")
            try:
                # Databases often share table names, so several get a schema each.
                _load(store, path, path.stem if len(databases) > 1 else HOME_SCHEMA)
            except NotATable as error:
                if path == source:
                    raise
                notes.append(f"Skipped: {error}")
            except ConfigError as error:
                if len(files) == 1:
                    raise
                raise ConfigError(f"{error} Until then, no data file in {source} loads.") from None
    if not store.origins:
        raise NotATable("\n".join([*notes, f"{source} holds no tables. Check the path."]))
    return store.declared, notes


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
    try:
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
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"Cannot read {path}: it is not UTF-8. Save it as UTF-8.") from None
    except RecursionError:
        raise ConfigError(f"Cannot read {path}: it is nested too deeply. Flatten it.") from None
    except (duckdb.Error, ValueError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise ConfigError(f"Cannot read {path}: {cause}. Export it again.") from None
