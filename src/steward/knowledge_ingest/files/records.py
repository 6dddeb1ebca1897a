"""JSON and JSON Lines: a row for each record, with nested objects spread into columns."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.stage import LOOKS_CUT, NATIVE, Row, lines_of
from steward.knowledge_ingest.files.store import NotATable, Store, TableName

MAX_JSON_BYTES = 500_000_000  # it is parsed whole, into several times as much memory

_DECODER = json.JSONDecoder()
_NOT_SPACE = re.compile(r"\S")

Record = dict[str, Any]
Key = tuple[str, ...]


def json_values(path: Path) -> Iterator[Any]:
    """Yields a file's one value, or several: one on each line, or pages one after another."""
    if path.stat().st_size > MAX_JSON_BYTES:
        raise ConfigError(f"{path} is over 500 MB. Save it with a record on each line, as .jsonl.")
    text, end = path.read_text(encoding="utf-8-sig"), 0
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise _invalid(path, error.lineno, error) from None
        yield value


def load_json(store: Store, path: Path) -> None:
    values = list(islice(json_values(path), 2))
    if not values:
        raise ConfigError(f"{path} is empty. Export it again, or remove it.")
    if len(values) > 1:  # many exports call JSON Lines .json
        return load_json_lines(store, path)
    [document] = values
    members = document.items() if isinstance(document, dict) else [("", document)]
    lists = {key: value for key, value in members if _is_records(value)}
    if not lists:
        raise NotATable(f'{path} holds no list of records, such as [{{"id": 1}}, {{"id": 2}}].')
    stem = store.stem(path)
    for key, records in lists.items():
        _load(store, path, TableName(stem, key, is_only=len(lists) == 1), records)
    for key, value in members:
        if value == [] and store.has_table(f"{stem}_{key}"):
            store.doubts.append(
                f"{path} has no records under '{key}', so '{stem}_{key}' would keep its old rows."
            )
    if others := [key for key, _ in members if key not in lists]:
        store.stage(path).note(f"loaded '{', '.join(lists)}' and left out '{', '.join(others)}'.")
    return None


def load_json_lines(store: Store, path: Path) -> None:
    _load(store, path, TableName(store.stem(path)), _lines(path))


def _lines(path: Path) -> Iterator[Record]:
    for number, line in enumerate(lines_of(path), 1):
        try:
            record = _DECODER.decode(line) if line.strip() else None
        except json.JSONDecodeError as error:
            raise _invalid(path, number, error) from None
        if isinstance(record, dict):
            yield record
        elif record is not None:
            raise ConfigError(
                f"{path}, line {number}: not a record. Write one {{...}} on each line, "
                "or name a file that holds one list .json."
            )


def _load(store: Store, path: Path, name: TableName, records: Iterable[Record]) -> None:
    stage = store.stage(path)
    places: dict[Key, int] = {}

    def rows() -> Iterator[Row]:
        for record in records:
            cells = {places.setdefault(key, len(places)): cell for key, cell in _cells(record, ())}
            stage.check_width(len(places))
            yield [cells.get(place) for place in range(len(places))] or [None]
        if not places:
            raise stage.error("holds no records. Export it again, or remove it.")

    stage.fill(rows(), places)
    # An object that is null in some records is not also a column of its own.
    parents = {key[:length] for key in places for length in range(1, len(key))}
    header = ["" if key in parents else "_".join(key) for key in places]
    store.create_from_text(stage, name, header, laid_out=False)


def _cells(record: Record, parent: Key) -> Iterator[tuple[Key, str | None]]:
    for name, value in record.items():
        key = (*parent, name)
        if isinstance(value, dict):
            yield from _cells(value, key)
        elif value is None or isinstance(value, str):
            yield key, value
        elif isinstance(value, float) and not math.isfinite(value):
            yield key, json.dumps(value)  # among numbers, NaN and Infinity are missing values
        elif isinstance(value, bool | list):
            yield key, json.dumps(value, ensure_ascii=False)
        else:
            yield key, f"{NATIVE}{value!r}"


def _is_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _invalid(path: Path, line: int, error: json.JSONDecodeError) -> ConfigError:
    advice = "JSON allows no comments, and no comma after the last item."
    if not error.doc.rstrip().endswith(("}", "]")) or error.pos >= len(error.doc.rstrip()):
        advice = LOOKS_CUT
    return ConfigError(f"{path}, line {line}: not valid JSON: {error.msg}. {advice}")
