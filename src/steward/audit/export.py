"""Records as JSON Lines, which is exact, or as CSV, which is safe to open in a spreadsheet."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import chain
from typing import Any, TextIO

from steward.audit.entry import Entry
from steward.audit.receipt import Receipt
from steward.audit.rows import Record, timestamp

_ENTRY_FIELDS = tuple(field.name for field in fields(Entry) if field.name != "client")
# Programs read a CSV file's columns by their place, so a new one goes last.
FIELDS = ("id", "recorded_at", *_ENTRY_FIELDS, "erased_by", "receipt", "client")

# Not only at a cell's start: where the list separator is a semicolon or a tab, a spreadsheet
# starts a new cell inside our quotes.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[^\S\t\r\n]*+\"*+[=+\-@＝＋－＠])|^(?=[\t\r])")


def as_json(record: Record) -> dict[str, Any]:
    return {
        "id": record.id,
        "recorded_at": timestamp(record.recorded_at),
        **{name: getattr(record, name) for name in _ENTRY_FIELDS},
        "erased_by": record.erased_by,
        "receipt": str(Receipt.of(record.id, record.hash)),
        "client": record.client,
    }


def json_lines(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        line = json.dumps(as_json(record), ensure_ascii=False)
        # JSON allows these raw, but terminals act on some and line readers split at others.
        yield re.sub("[\x7f-\x9f\u2028\u2029]", lambda odd: f"\\u{ord(odd[0]):04x}", line) + "\n"


def csv_lines(records: Iterable[Record]) -> Iterator[str]:
    return csv_table(FIELDS, (as_json(record).values() for record in records))


def csv_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    writer = csv.writer(_Echo(), quoting=csv.QUOTE_ALL)
    return (writer.writerow(map(_cell, row)) for row in chain([header], rows))


def write_json_lines(records: Iterable[Record], out: TextIO) -> int:
    return _write(json_lines(records), out)


def write_csv(records: Iterable[Record], out: TextIO) -> int:
    return _write(csv_lines(records), out) - 1


def _write(lines: Iterable[str], out: TextIO) -> int:
    return sum(1 for _ in map(out.write, lines))


class _Echo:
    def write(self, line: str) -> str:
        return line


def _cell(value: object) -> object:
    if isinstance(value, dict | list | tuple):
        value = json.dumps(value, ensure_ascii=False) if value else ""
    if not isinstance(value, str):
        return value
    return _FORMULA_START.sub("'", re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", "\ufffd", value))
