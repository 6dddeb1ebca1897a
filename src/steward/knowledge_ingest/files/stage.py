"""A table held as text, between reading its file and choosing its types."""

import csv
import glob
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import duckdb
from sqlglot import exp

from steward.core.errors import ConfigError

MAX_COLUMNS = 2_000
MAX_LINE_BYTES = 16_000_000
LOOKS_CUT = "The file looks cut short. Export or download it again."
# Starts a number that the source stored as a number, whose point is never a thousands separator.
NATIVE = "\x01"
_NULL = "\x02"

Row = Sequence[str | None]


@lru_cache(maxsize=1_000)
def quoted(*path: str) -> str:
    return ".".join(exp.to_identifier(name, quoted=True).sql("duckdb") for name in path)


@lru_cache(maxsize=1_000)
def literal(text: str) -> str:
    return exp.Literal.string(text).sql("duckdb")


def exact_path(path: Path) -> str:
    """DuckDB would read `[` and `*` in a name as a pattern."""
    return glob.escape(str(path.absolute()))


def shown(value: str) -> str:
    """A cell, short and printable enough for a message."""
    value = value.removeprefix(NATIVE)
    return repr(value if len(value) <= 60 else f"{value[:57]}...")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns what goes wrong in reading a file into a message that names it."""
    try:
        yield
    except OSError as error:
        advice = "the path" if isinstance(error, FileNotFoundError) else "its permissions"
        raise ConfigError(f"Cannot read {path}: {error.strerror}. Check {advice}.") from None
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data":
            raise ConfigError(f"{path} ends in the middle of a character. {LOOKS_CUT}") from None
        raise ConfigError(f"Cannot read {path}: it is not UTF-8. Save it as UTF-8.") from None
    except RecursionError:
        raise ConfigError(f"Cannot read {path}: it is nested too deeply. Flatten it.") from None
    except (duckdb.Error, ValueError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise ConfigError(f"Cannot read {path}: {cause}. Export it again.") from None


def lines_of(path: Path) -> Iterator[str]:
    """A file with no line breaks is never read whole."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), ""), 1):
            if len(line) > MAX_LINE_BYTES:
                raise ConfigError(f"{path}: line {number} is over 16 MB. Check its line breaks.")
            yield line


@dataclass(frozen=True)
class Stage:
    """The temporary table `staged`, with the text columns c0, c1 and so on, in the file's order."""

    database: duckdb.DuckDBPyConnection
    scratch: Path
    source: str  # the file, and its sheet or table, for messages
    notes: list[str]

    def note(self, text: str) -> None:
        self.notes.append(f"{self.source}: {text}")

    def error(self, text: str) -> ConfigError:
        return ConfigError(f"{self.source}: {text}")

    def one(self, sql: str) -> tuple[Any, ...]:
        return self.database.execute(sql).fetchone() or ()

    def column_types(self, table: str) -> dict[str, str]:
        """Of a table that is given by its quoted name."""
        return {row[0]: row[1] for row in self.database.execute(f"DESCRIBE {table}").fetchall()}

    def check_width(self, width: int) -> None:
        if width > MAX_COLUMNS:
            raise self.error(f"has over {MAX_COLUMNS:,} columns. Split it, or make columns rows.")

    def fill(self, rows: Iterable[Row], header: Sized) -> None:
        """A short row is padded. The header is measured last, so reading the rows may extend it."""
        spool = self.scratch / "rows.csv"
        with spool.open("w", encoding="utf-8", errors="replace", newline="") as file:
            writer = csv.writer(file)
            for row in rows:
                writer.writerow([_NULL if cell is None else cell for cell in row])
        options = {"nullstr": _NULL, "new_line": r"\r\n", "null_padding": True, "parallel": False}
        self.read_csv(spool, len(header), ",", **options)

    def read_csv(self, path: Path, width: int, separator: str, **options: object) -> None:
        self.check_width(width)
        options = {
            "columns": {f"c{place}": "VARCHAR" for place in range(width)},
            "delim": separator,
            "quote": '"',
            "escape": '"',
            "header": False,
            "auto_detect": False,
            "hive_partitioning": False,
            "max_line_size": MAX_LINE_BYTES,
            "buffer_size": 2 * MAX_LINE_BYTES,
            **options,
        }
        named = ", ".join(f"{name} = ${name}" for name in options)
        self.database.execute(
            f"CREATE OR REPLACE TEMP TABLE staged AS FROM read_csv($path, {named})",
            {"path": exact_path(path), **options},
        )

    def first(self, value: str, condition: str) -> str:
        """The first cell that meets the condition, and where it is."""
        row, cell = self.one(
            f"SELECT min(rowid), arg_min({value}, rowid) FROM staged WHERE {condition}"
        )
        return f"{shown(cell)} in data row {row + 1}"
