"""The catalog file that ingest writes, and the value index."""

import json
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from steward.catalog.merge import GENERATED_FILE, GENERATED_JSON
from steward.core.documents import dump_yaml, parse_yaml, read_text, replace_file
from steward.core.errors import ConfigError
from steward.core.sequences import batches
from steward.knowledge_ingest.declared import Declared, Reference
from steward.knowledge_ingest.store import digest
from steward.knowledge_ingest.workbench import Workbench
from steward.warehouse.schema import TableSchema

HEADER = """\
# Written by `steward ingest`, which overwrites it. Put your own entries in another file in this
# folder: they win over these.
"""
MAX_YAML_TABLES = 500  # YAML takes minutes to read for the largest warehouses
TABLES_INDEXED_AT_ONCE = 20
_FILES = (GENERATED_FILE, GENERATED_JSON)


class File(NamedTuple):
    name: str
    content: bytes


def file_digest(folder: Path) -> str:
    paths = (folder / name for name in _FILES)
    return digest([sha256(path.read_bytes()).digest() for path in paths if path.exists()])


def with_known(declared: Declared, schema: Collection[TableSchema], folder: Path) -> Declared:
    """Add the warehouse's own keys, and last time's, whose source files may be gone by now."""
    last = Declared()
    # Edited and broken: it is about to be replaced.
    with suppress(ConfigError, ValueError, LookupError, TypeError, AttributeError):
        last = _last_declared(folder)
    keys = last.keys | {table.name: table.key for table in schema if table.key}
    names = {table.path: table.name for table in schema}
    references = [
        Reference(table.name, key.columns, names[key.to_path], key.to_columns)
        for table in schema
        for key in table.foreign_keys
        if key.to_path in names
    ]
    return Declared(keys | declared.keys, [*declared.references, *references, *last.references])


def as_file(document: dict[str, Any]) -> File:
    if len(document["tables"]) > MAX_YAML_TABLES:
        return File(GENERATED_JSON, _as_json(document).encode())
    return File(GENERATED_FILE, (HEADER + dump_yaml(document)).encode())


def publish(bench: Workbench, file: File, schema: Iterable[TableSchema]) -> list[str]:
    """Returns warnings. If a person's catalog file does not fit the schema, nothing changes."""
    paths = [bench.folder / name for name in _FILES]
    previous = [path.read_bytes() if path.exists() else None for path in paths]
    try:
        for path in paths:
            replace_file(path, file.content if path.name == file.name else None)
        return bench.catalogs.publish(bench.folder, schema)
    except BaseException:
        for path, content in zip(paths, previous, strict=True):
            replace_file(path, content)
        raise


def index_values(bench: Workbench, tagged: Collection[str]) -> None:
    """Moves in the values that wait, less those that lineage or a person has tagged as PII."""
    total, done = len(bench.facts.marks("values")), 0
    waiting = bench.facts.each("values", TABLES_INDEXED_AT_ONCE)
    for batch in batches(waiting, TABLES_INDEXED_AT_ONCE):
        bench.progress("Indexing values", done, total)
        values = {
            fact.name: {
                column: texts
                for column, texts in json.loads(fact.body).items()
                if f"{fact.name}.{column}" not in tagged
            }
            for fact in batch
        }
        bench.catalogs.values.replace_tables(values)
        bench.facts.drop("values", values)
        done += len(batch)


def _last_declared(folder: Path) -> Declared:
    if (path := folder / GENERATED_JSON).exists():
        document = json.loads(read_text(path))
    else:
        document = parse_yaml(read_text(folder / GENERATED_FILE), GENERATED_FILE)
    return Declared(
        {name: tuple(table.get("key", ())) for name, table in document["tables"].items()},
        [
            Reference(*_side(join["many"]), *_side(join["one"]))
            for join in document.get("joins", ())
        ],
    )


def _side(names: str | Sequence[str]) -> tuple[str, tuple[str, ...]]:
    names = [names] if isinstance(names, str) else names
    return names[0].rpartition(".")[0], tuple(name.rpartition(".")[2] for name in names)


def _as_json(document: dict[str, Any]) -> str:
    """A line for each table and join, for grep and diff."""
    line = json.JSONEncoder(ensure_ascii=False).encode
    tables = ",\n".join(f"{line(name)}: {line(each)}" for name, each in document["tables"].items())
    joins = ",\n".join(map(line, document.get("joins", ())))
    return f'{{"tables": {{\n{tables}\n}}, "joins": [\n{joins}\n]}}\n'
