"""Writes what scouting found: `generated.yaml`, a catalog version and the value index."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from steward.catalog.entries import CatalogFile
from steward.catalog.merge import GENERATED_FILE
from steward.catalog.model import ColumnRef
from steward.catalog.store import CatalogStore
from steward.core.documents import dump_yaml, read_document
from steward.core.errors import ConfigError
from steward.knowledge_ingest.declared import Declared, Reference
from steward.knowledge_ingest.scout.survey import Survey
from steward.warehouse.schema import TableSchema

HEADER = """\
# Written by `steward ingest`, which overwrites it. Put your own entries in another file in this
# folder: they win over these.
"""


def with_known(declared: Declared, schema: Sequence[TableSchema], folder: Path) -> Declared:
    """Add the warehouse's own keys, and last time's, whose source files may be gone by now."""
    known = CatalogFile()
    with suppress(ConfigError):  # missing, or edited and broken: it is about to be replaced
        known = read_document(CatalogFile, folder / GENERATED_FILE)
    keys = {name: table.key for name, table in known.tables.items()}
    keys |= {table.name: table.key for table in schema if table.key}
    names = {table.path: table.name for table in schema}
    references = [
        Reference(table.name, key.columns, names[key.to_path], key.to_columns)
        for table in schema
        for key in table.foreign_keys
        if key.to_path in names
    ]
    references += [Reference(*_side(join.many), *_side(join.one)) for join in known.joins]
    return Declared(keys | declared.keys, [*declared.references, *references])


def publish(
    catalogs: CatalogStore, folder: Path, schema: Sequence[TableSchema], found: Survey
) -> list[str]:
    """Returns warnings. If a person's catalog file does not fit the schema, nothing changes."""
    path = folder / GENERATED_FILE
    previous = path.read_bytes() if path.exists() else None
    _replace(path, (HEADER + dump_yaml(_document(found.catalog))).encode())
    try:
        # A table that was not checked for PII stays out of the catalog, and so out of reach.
        return catalogs.publish(folder, [t for t in schema if t.name in found.catalog.tables])
    except BaseException:
        if previous is None:
            path.unlink()
        else:
            _replace(path, previous)
        raise


def index_values(catalogs: CatalogStore, found: Survey) -> None:
    """Leaves out PII, including what only a person's file or an earlier version has tagged."""
    tagged = {
        ColumnRef(table.name, column.name)
        for table in catalogs.current().tables()
        for column in table.columns
        if column.pii
    }
    indexed = found.values.keys() - tagged
    catalogs.values.keep_only(indexed)
    for column in indexed:
        catalogs.values.replace(*column, found.values[column])


def _side(names: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    return names[0].rpartition(".")[0], tuple(name.rpartition(".")[2] for name in names)


def _document(catalog: CatalogFile) -> dict[str, Any]:
    document = catalog.model_dump(mode="json", exclude_defaults=True)
    for join in document.get("joins", ()):
        if len(join["many"]) == 1:
            join.update(many=join["many"][0], one=join["one"][0])
    return document


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(content)
    draft.replace(path)
