"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import duckdb

from steward.knowledge_ingest.files.layout import HEAD_ROWS, Layout, find_layout
from steward.knowledge_ingest.files.spelling import DecimalMark
from steward.knowledge_ingest.files.stage import MAX_LINE_BYTES, Row, Stage, lines_of
from steward.knowledge_ingest.files.store import Store

SEPARATORS = ("\t", ";", "|", ",")  # a tie goes to the first: commas are in values far more often


def load_delimited(store: Store, path: Path) -> None:
    stage = store.stage(path)
    csv.field_size_limit(MAX_LINE_BYTES)
    separator = _separator(path)
    head = [row for _, row in islice(_rows(stage, path, separator), HEAD_ROWS)]
    layout = find_layout(stage, head)
    if not (layout.body == 1 and _read_in_bulk(stage, path, separator, head)):
        stage.fill(_body(stage, path, separator, layout), layout.names)
    # Semicolons are what spreadsheets write where the comma marks decimals.
    usual_mark = None if separator == ";" else DecimalMark.POINT
    store.create_from_text(stage, path.stem, layout.names, usual_mark=usual_mark)


def _separator(path: Path) -> str:
    """The one that cuts the most lines into the same number of fields."""
    lines = list(islice(lines_of(path), HEAD_ROWS))
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        return stated[1]

    def agreeing(separator: str) -> int:
        rows = [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=agreeing)
    return best if agreeing(best) > len(lines) / 10 else "\t" if path.suffix == ".tsv" else ","


def _rows(stage: Stage, path: Path, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines_of(path), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise stage.error(
            f"line {line}: {error}. Close each quote, and write a quote inside a quoted "
            'value as "".'
        ) from None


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


def _body(stage: Stage, path: Path, separator: str, layout: Layout) -> Iterator[list[str]]:
    width, short = len(layout.names), []
    for line, row in islice(_rows(stage, path, separator), layout.body, None):
        if "".join(row[width:]).strip():
            raise stage.error(
                f"line {line} has {len(row)} fields, but the header has {width}. "
                f"Put quotes around any value that holds {separator!r}."
            )
        if len(row) < width and "".join(row).strip():
            short.append(line)
        yield row[:width]
    if short:
        stage.note(
            f"{len(short):,} line(s) have fewer fields than the header, first line {short[0]}. "
            "Their last columns are left empty."
        )
