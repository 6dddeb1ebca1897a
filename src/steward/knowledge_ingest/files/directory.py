"""A directory's export, read as data files are but not typed: ids and attributes stay text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.delimited import rows_of, separator_of, too_many_fields
from steward.knowledge_ingest.files.layout import HEAD_ROWS
from steward.knowledge_ingest.files.records import json_values
from steward.knowledge_ingest.files.stage import NATIVE, reading
from steward.knowledge_ingest.files.workbook import read_sheets
from steward.policy.directory.listing import Cell, Listing, cell_of

MAX_BYTES = 200_000_000

_NEXT_PAGE = ("@odata.nextLink", "nextPageToken")
_WRAPPERS = ("value", "users", "resources", "members", "people", "data", "items", "results")

IsHeader = Callable[[Sequence[str]], bool]


def read_export(path: Path, names_id: Callable[[str], bool]) -> Listing:
    """`names_id` tells whether a heading is that of people's ids."""
    suffix, is_header = path.suffix.lower(), partial(_is_header, names_id)
    with reading(path):
        if path.stat().st_size > MAX_BYTES:
            raise ConfigError(f"{path} is over {MAX_BYTES // 10**6} MB. Export fewer columns.")
        if suffix in (".json", ".jsonl", ".ndjson"):
            return _of_records(path)
        if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
            return _of_rows(path, enumerate(_sheet(path, is_header), 1), "row", is_header)
        return _of_rows(path, rows_of(path, separator_of(path, is_header)), "line", is_header)


def _is_header(names_id: Callable[[str], bool], row: Sequence[str]) -> bool:
    """A header names the ids. "User, admin@…" among an export's details is none."""
    return any(map(names_id, row)) and not any("@" in cell for cell in row)


def _sheet(path: Path, is_header: IsHeader) -> list[list[str]]:
    """Returns the one sheet that lists people."""
    sheets, _ = read_sheets(path)
    tables = {name: rows for name, rows in sheets.items() if any(map(is_header, rows[:HEAD_ROWS]))}
    if len(tables) > 1:
        raise ConfigError(f"{path} lists people on the sheets {', '.join(tables)}. Keep one.")
    rows = next(iter((tables or sheets).values()), [])
    return [[cell.removeprefix(NATIVE) for cell in row] for row in rows]


def _of_rows(
    path: Path, rows: Iterator[tuple[int, list[str]]], unit: str, is_header: IsHeader
) -> Listing:
    above: list[list[str]] = []
    for _, row in islice(rows, HEAD_ROWS):
        if is_header(headings := _tidied(row)):
            break
        above.append(headings)
    else:
        return Listing(str(path), max(above, key=lambda row: sum(map(bool, row)), default=[]), [])
    records: list[tuple[str, dict[str, Cell]]] = []
    for number, row in rows:
        cells = _tidied(row)
        if any(cells[len(headings) :]):
            raise ConfigError(f"{path}: {too_many_fields(number, len(cells), len(headings))}")
        if any(cells) and cells != headings:
            records.append((f"{unit} {number}", dict(zip(headings, cells, strict=False))))
    return Listing(str(path), headings, records)


def _tidied(row: Iterable[str]) -> list[str]:
    return [str(cell_of(cell)) for cell in row]


def _of_records(path: Path) -> Listing:
    pages = list(json_values(path))
    if pages and isinstance(pages[-1], dict) and any(map(pages[-1].get, _NEXT_PAGE)):
        raise ConfigError(
            f"{path} points to a next page, whose people would count as having left. "
            "Append the remaining pages to the file."
        )
    found = (person for page in pages for person in _people(page))
    records = [(f"record {n}", dict(_fields(person))) for n, person in enumerate(found, start=1)]
    return Listing(str(path), list({key: None for _, record in records for key in record}), records)


def _people(page: Any) -> list[Mapping[str, Any]]:
    if isinstance(page, dict):
        inner = (value for key, value in page.items() if key.lower() in _WRAPPERS)
        page = next((value for value in inner if isinstance(value, list)), [page])
    return [item for item in page if isinstance(item, dict)] if isinstance(page, list) else []


def _fields(record: Mapping[str, Any]) -> Iterator[tuple[str, Cell]]:
    """Only `profile` is the person's own: a `manager` has an e-mail address too."""
    for key, value in record.items():
        if isinstance(value, dict):
            prefix = "" if key == "profile" else f"{key}."
            yield from ((prefix + name, cell_of(inner)) for name, inner in value.items())
        else:
            yield key, cell_of(value)
