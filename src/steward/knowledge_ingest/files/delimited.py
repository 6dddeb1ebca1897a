"""CSV and TSV."""

import csv
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import duckdb

from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.layout import HEAD_ROWS, Layout, find_layout
from steward.knowledge_ingest.files.spelling import DecimalMark
from steward.knowledge_ingest.files.stage import MAX_LINE_BYTES, Row, Stage, lines_of
from steward.knowledge_ingest.files.store import Ending, Store, TableName

SEPARATORS = ("\t", ";", "|", ",")  # a tie goes to the first: commas are in values far more often


@dataclass
class _Widths:
    """How many fields the rows of a file have. All stays 0 for one that is regular throughout."""

    short: Counter[int] = field(default_factory=Counter)  # rows, by their number of fields
    last: int = 0
    last_line: int = 0


def load_delimited(store: Store, path: Path) -> None:
    stage = store.stage(path)
    separator = separator_of(path)
    head = [row for _, row in islice(rows_of(path, separator), HEAD_ROWS)]
    layout = find_layout(stage, head)
    widths = _Widths()
    if not (layout.body == 1 and _read_in_bulk(stage, path, separator, head)):
        stage.fill(_body(stage, path, separator, layout, widths), layout.names)
    ending = _ending(path, widths, len(layout.names))
    # Semicolons are what spreadsheets write where the comma marks decimals.
    usual_mark = None if separator == ";" else DecimalMark.POINT
    name = TableName(store.stem(path))
    store.create_from_text(stage, name, layout.names, usual_mark=usual_mark, ending=ending)


def _ending(path: Path, widths: _Widths, width: int) -> Ending:
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        last_byte = file.read()
    if last_byte == b"\0":  # a download reserves its full size, and fills it from the start
        return Ending(missing_fields="it ends in NUL bytes")
    lacks_line_break = last_byte not in b"\r\n"
    # Some programs leave off a row's empty last fields, so a short row is odd only if it is alone.
    is_odd = widths.short[widths.last] == 1 and (lacks_line_break or widths.short.total() == 1)
    if is_odd:
        return Ending(f"line {widths.last_line}, its last, has {widths.last} of {width} fields")
    # A closing quote shows that the last value is whole.
    return Ending(
        lacks_line_break=lacks_line_break and last_byte != b'"' and widths.last in (0, width)
    )


def separator_of(path: Path, is_header: Callable[[Sequence[str]], bool] | None = None) -> str:
    """Returns the one that cuts the most lines into the same number of fields.

    One that gives a header of several fields comes first, if `is_header` can tell.
    """
    csv.field_size_limit(MAX_LINE_BYTES)
    lines = list(islice(lines_of(path), HEAD_ROWS))
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        return stated[1]

    def cut(separator: str) -> list[list[str]]:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [row for row in rows if len(row) > 1]

    def agreeing(separator: str) -> int:
        return max(Counter(map(len, cut(separator))).values(), default=0)

    if is_header and (heading := [each for each in SEPARATORS if any(map(is_header, cut(each)))]):
        return max(heading, key=agreeing)
    best = max(SEPARATORS, key=agreeing)
    return best if agreeing(best) > len(lines) / 10 else "\t" if path.suffix == ".tsv" else ","


def rows_of(path: Path, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yields each row, with the line on which it starts."""
    reader = csv.reader(lines_of(path), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        cut = " If it was cut short, export it again." if "end of data" in str(error) else ""
        raise ConfigError(
            f"{path}: line {line}: {error}. Close each quote, and write a quote inside a quoted "
            f'value as "".{cut}'
        ) from None


def too_many_fields(line: int, fields: int, width: int, separator: str = "") -> str:
    culprit = repr(separator) if separator else "the separator"
    return (
        f"line {line} has {fields} fields, but the header has {width}. "
        f"Put quotes around any value that holds {culprit}."
    )


def _read_in_bulk(stage: Stage, path: Path, separator: str, head: list[list[str]]) -> bool:
    """Many times faster than row by row, but only for a file that is regular throughout."""
    try:
        stage.read_csv(path, len(head[0]), separator, header=True, strict_mode=True)
    except duckdb.InvalidInputException:
        return False
    # DuckDB treats spaces around quotes otherwise, so its first rows must be the ones read before.
    first = stage.database.execute(f"FROM staged LIMIT {len(head) - 1}").fetchall()
    return _trimmed(first) == _trimmed(head[1:])


def _trimmed(rows: Iterable[Row]) -> list[list[str]]:
    return [[(cell or "").strip() for cell in row] for row in rows]


def _body(
    stage: Stage, path: Path, separator: str, layout: Layout, widths: _Widths
) -> Iterator[list[str]]:
    """Yields the rows below the header, and counts their fields in `widths`."""
    width, first_short = len(layout.names), 0
    for line, row in islice(rows_of(path, separator), layout.body, None):
        if "".join(row[width:]).strip():
            raise stage.error(too_many_fields(line, len(row), width, separator))
        if "".join(row).strip():
            widths.last, widths.last_line = min(len(row), width), line
            if len(row) < width:
                widths.short[len(row)] += 1
                first_short = first_short or line
        yield row[:width]
    if first_short:
        stage.note(
            f"{widths.short.total():,} line(s) have fewer fields than the header, first line "
            f"{first_short}. Their last columns are left empty."
        )
