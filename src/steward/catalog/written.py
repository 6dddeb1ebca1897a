"""Cuts a catalog file into entries, so that an import need only look at those that changed."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.entries import CatalogFile, Conventions
from steward.core.documents import read_document, read_text, validate
from steward.core.errors import ConfigError

TABLE_SECTIONS = ("tables", "joins")


class Written(NamedTuple):
    file: str
    section: str  # a key of the file; `conventions` for those that hold for the whole catalog
    name: str
    body: str  # JSON

    @property
    def digest(self) -> str:
        return hashlib.blake2b(self.body.encode(), digest_size=12).hexdigest()

    def tables(self) -> list[str]:
        """In lower case. A table's entry shapes the first of them, and a join's both."""
        if self.section not in TABLE_SECTIONS:
            return []
        entry = json.loads(self.body) or {}
        if self.section == "joins":
            return [_owner("".join(_listed(entry[side])[:1])) for side in ("many", "one")]
        columns = (entry.get("columns") or {}).values()
        lists = ((c or {}).get(key) for c in columns for key in ("lineage", "copies", "reveals"))
        sources = [_owner(name) for names in lists for name in _listed(names)]
        names = [self.name, *_listed(entry.get("lineage")), *sources]
        return list(dict.fromkeys(name.lower() for name in names))


def read_file(path: Path) -> CatalogFile:
    if path.suffix == ".json":
        return validate(CatalogFile, _read_json(path), str(path))
    return read_document(CatalogFile, path)


def entries_of(path: Path) -> list[Written]:
    """A JSON file is a machine's, and large: each of its entries is validated when it is used."""
    if path.suffix != ".json":
        return list(cut(path.name, read_file(path).model_dump(mode="json", exclude_unset=True)))
    try:
        return list(cut(path.name, _read_json(path)))
    except (AttributeError, KeyError, TypeError, IndexError) as error:
        raise ConfigError(f"{path}: not a catalog. Delete it and run `steward ingest`.") from error


def writings_of(connection: sa.Connection, version: int, key: tuple[str, str]) -> list[Written]:
    """Returns each writing of the entry that has this section and this name in lower case."""
    written, (section, name) = tables.written, key
    query = sa.select(*(written.c[field] for field in Written._fields)).filter_by(section=section)
    if name.isascii():  # SQLite knows the lower case of no other letters
        query = query.where(sa.func.lower(written.c.name) == name)
    rows = connection.execute(query.where(tables.in_version(written, version)).order_by("id"))
    return [Written(*row) for row in rows if row.name.lower() == name]


def cut(file: str, document: dict[str, Any]) -> Iterator[Written]:
    for section, content in document.items():
        if section in Conventions.model_fields:
            yield Written(file, "conventions", section, json.dumps(content))
        elif section == "joins":
            for join in content:
                name = ">".join("+".join(_listed(join[side])) for side in ("many", "one"))
                yield Written(file, section, name, json.dumps(join))
        else:
            for name, entry in content.items():
                yield Written(file, section, name, json.dumps(entry))


def _read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise ConfigError(f"{path}: not valid JSON. Delete it and run `steward ingest`.") from error


def _listed(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(value or [])


def _owner(column: str) -> str:
    return column.rpartition(".")[0].lower()
