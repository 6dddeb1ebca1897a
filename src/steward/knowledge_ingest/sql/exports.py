"""Query history in a file: any table with a column of SQL."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from steward.core.errors import ConfigError
from steward.warehouse.activity import PastQuery

MAX_ROWS = 2_000_000
HEAD_CHARACTERS = 64_000
TEXT_FORMATS = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")

_SQL = ("querytext", "sqltext", "statementtext", "query", "sql", "statement", "querysql")
_RUNS = ("calls", "runs", "executions", "executioncount", "runcount", "querycount", "count")
_USER = ("username", "user", "useremail", "usename", "rolname", "executedby")
_SCHEMA = ("schemaname", "schema")
_STATUS = ("executionstatus", "status", "state")
_LABELS = (
    *("querytag", "tag", "source", "origin", "kind", "tool", "rolename", "role", "client"),
    *("application", "applicationname", "clientapplication", "warehousename", "label"),
)
_LEVELS = {"high": 1.0, "medium": 0.5, "low": 0.1}
_FAILED = re.compile(r"fail|error|cancel|abort|incident", re.IGNORECASE)
_HEADING = re.compile(
    r"""(?:^|[,;|\t{])\s*"?(?:query|sql|statement)(?:[ _]?(?:text|sql))?"?\s*(?:[,;|\t:]|$)""",
    re.IGNORECASE | re.MULTILINE,
)
_QUERY = re.compile(
    r"""(?:["(,;|\t\n]|\*/|\\n| as) *select(?:\s|\\[nr]).{1,2000}?(?:\s|\\[nt])from\b""",
    re.IGNORECASE | re.DOTALL,
)


def looks_like_history(path: Path) -> bool:
    """It has a column named for SQL, and SQL in its first rows."""
    if path.suffix.lower() not in TEXT_FORMATS or not path.is_file():
        return False
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            head = file.read(HEAD_CHARACTERS)
    except OSError:
        return False  # the reader of data files says why
    return bool(_HEADING.search(head) and _QUERY.search(head))


def read_export(path: Path, workshop: Path) -> list[PastQuery]:
    """Read as any data file is, into a database that is then deleted."""
    import duckdb

    from steward.knowledge_ingest.files.build import load_files
    from steward.knowledge_ingest.files.spelling import DateOrder, DecimalMark, Spelling
    from steward.knowledge_ingest.files.stage import quoted

    with TemporaryDirectory(dir=workshop) as scratch:
        file = Path(scratch) / "export.duckdb"
        # No date is used, and a count that turns out not to be whole is refused.
        spelling = Spelling(DateOrder.DAY_FIRST, DecimalMark.POINT, years_from=2000)
        load_files(path, file, spelling, lambda *_: None)
        with duckdb.connect(file, read_only=True) as database:
            listed = database.execute("SELECT schema_name, table_name FROM duckdb_tables()")
            for table in listed.fetchall():
                rows = database.execute(f"FROM {quoted(*table)} LIMIT {MAX_ROWS + 1}")
                names = [re.sub(r"[\W_]", "", column[0].lower()) for column in rows.description]
                if set(names).intersection(_SQL):
                    return list(_queries(names, rows.fetchall(), path))
    raise ConfigError(f"{path} has no column of SQL. Name it query_text, query or sql.")


def _queries(names: list[str], rows: Sequence[Sequence[Any]], path: Path) -> Iterator[PastQuery]:
    if len(rows) > MAX_ROWS:
        raise ConfigError(f"{path} has over {MAX_ROWS:,} rows. Export fewer days, or group them.")
    wanted = (_SQL, _RUNS, _USER, _SCHEMA, _STATUS, ("trust",))
    places = [next((names.index(n) for n in spellings if n in names), None) for spellings in wanted]
    labels = [place for place, name in enumerate(names) if name in _LABELS]
    for number, row in enumerate(rows, 1):
        sql, runs, user, schema, status, trust = (
            "" if place is None or row[place] is None else str(row[place]) for place in places
        )
        if sql and not _FAILED.search(status):
            label = " ".join(str(row[place]) for place in labels if row[place] is not None)
            try:
                count = float(runs or 1)
                level = (_LEVELS.get(trust.lower()) or float(trust)) if trust else None
                if count < 0 or not count.is_integer() or not 0 <= (level or 0) <= 1:
                    raise ValueError
            except ValueError:
                raise ConfigError(
                    f"{path}, data row {number}: a count must be a whole number, and trust one "
                    "from 0 to 1, or high, medium or low."
                ) from None
            yield PastQuery(sql, int(count), user, label, schema, level)
