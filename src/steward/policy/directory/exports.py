"""Reads an export saved as CSV, TSV, xlsx, JSON or JSON Lines."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from steward.core.documents import read_text
from steward.core.errors import ConfigError
from steward.policy.directory.listing import Cell, Listing, cell_of

MAX_BYTES = 200_000_000
HEADER_WITHIN_ROWS = 30
SEPARATORS = ",;\t|"

_NEXT_PAGE = ("@odata.nextLink", "nextPageToken")

NamesId = Callable[[str], bool]  # whether a heading is that of people's ids
Rows = Iterator[tuple[int, Sequence[Any]]]


def read_export(path: Path, names_id: NamesId) -> Listing:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise ConfigError(f"{path} is over {MAX_BYTES // 10**6} MB. Export fewer columns.")
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        return _workbook(path, names_id)
    text = read_text(path)
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return _json(text, str(path))
    return _delimited(text, str(path), names_id)


def _delimited(text: str, source: str, names_id: NamesId) -> Listing:
    top = text.splitlines()[:HEADER_WITHIN_ROWS]

    def header_width(separator: str) -> int:
        rows = csv.reader((line[:100_000] for line in top), delimiter=separator)
        return next((len(row) for row in rows if any(map(names_id, row))), 0)

    reader = csv.reader(
        io.StringIO(text),
        delimiter=max(SEPARATORS, key=header_width),
        skipinitialspace=True,
        strict=True,
    )
    try:
        return _grid(((reader.line_num, row) for row in reader), source, "line", names_id)
    except csv.Error as error:
        raise ConfigError(
            f"{source}, line {reader.line_num}: {error}. Close each quote, and write a quote "
            'inside a quoted value as "".'
        ) from error


def _workbook(path: Path, names_id: NamesId) -> Listing:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_path(path) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = {n: book.get_sheet_by_name(n).to_python(skip_empty_area=False) for n in shown}
    except (CalamineError, OSError) as error:
        raise ConfigError(f"Cannot read {path}: {error}. Save it as .xlsx or .csv.") from error
    tables = {
        name: rows
        for name, rows in sheets.items()
        if any(names_id(str(cell)) for row in rows[:HEADER_WITHIN_ROWS] for cell in row)
    }
    if len(tables) > 1:
        raise ConfigError(f"{path} lists people on the sheets {', '.join(tables)}. Keep one.")
    rows = next(iter((tables or sheets).values()), [])
    return _grid(enumerate(rows, start=1), str(path), "row", names_id)


def _grid(rows: Rows, source: str, unit: str, names_id: NamesId) -> Listing:
    """The header is the first row that names the ids; a title may stand above it."""
    above: list[list[str]] = []
    for _, row in islice(rows, HEADER_WITHIN_ROWS):
        headings = [str(cell_of(cell)) for cell in row]
        # "User, admin@…" among an export's details is no header.
        if any(map(names_id, headings)) and not any("@" in heading for heading in headings):
            break
        above.append(headings)
    else:
        return Listing(source, max(above, key=lambda row: sum(map(bool, row)), default=[]), [])
    records = []
    for number, row in rows:
        cells = [cell_of(cell) for cell in row]
        if any(cells[len(headings) :]):
            raise ConfigError(
                f"{source}, {unit} {number}: {len(cells)} fields, but the header has "
                f"{len(headings)}. Put quotes around a value that holds the separator."
            )
        if any(cells) and cells != list(headings):
            records.append((f"{unit} {number}", dict(zip(headings, cells, strict=False))))
    return Listing(source, headings, records)


def _json(text: str, source: str) -> Listing:
    found = [record for document in _documents(text, source) for record in _people(document)]
    records = [(f"record {n}", dict(_fields(record))) for n, record in enumerate(found, start=1)]
    return Listing(source, list({key: None for _, record in records for key in record}), records)


def _documents(text: str, source: str) -> list[Any]:
    """One value, one a line, or an export's pages one after another."""
    decoder, documents = json.JSONDecoder(parse_constant=lambda _: None), []
    position, end = 0, len(text.rstrip())
    try:
        while position < end:
            while text[position].isspace():
                position += 1
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
    except json.JSONDecodeError as error:
        raise ConfigError(
            f"{source}, line {error.lineno}: not valid JSON: {error.msg}. Export it again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise ConfigError(f"{source} is not a list of people. Export it again.") from error
    if documents and isinstance(documents[-1], dict) and any(map(documents[-1].get, _NEXT_PAGE)):
        raise ConfigError(
            f"{source} points to a next page, whose people would count as having left. "
            "Append the remaining pages to the file."
        )
    return documents


def _people(document: Any) -> list[Mapping[str, Any]]:
    if isinstance(document, dict):
        wrappers = ("value", "users", "resources", "members", "people", "data", "items", "results")
        inner = (value for key, value in document.items() if key.lower() in wrappers)
        document = next((value for value in inner if isinstance(value, list)), [document])
    return (
        [item for item in document if isinstance(item, dict)] if isinstance(document, list) else []
    )


def _fields(record: Mapping[str, Any]) -> Iterator[tuple[str, Cell]]:
    """Only `profile` is the person's own: a `manager` has an e-mail address too."""
    for key, value in record.items():
        if isinstance(value, dict):
            prefix = "" if key == "profile" else f"{key}."
            yield from ((prefix + name, cell_of(inner)) for name, inner in value.items())
        else:
            yield key, cell_of(value)
