"""DuckDB's own parser. It has no database here, and runs nothing."""

from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from steward.policy.guard.denial import Denial, quoted

if TYPE_CHECKING:
    import duckdb

_LOCK = Lock()


def check(text: str) -> None:
    import duckdb

    parsed = _parse(text)
    if isinstance(parsed, str):
        raise Denial("syntax", f"This is not valid duckdb SQL: {parsed}. Correct it.")
    if parsed != [duckdb.StatementType.SELECT]:
        raise Denial("read_only", "DuckDB would not run this as one SELECT query.")


def check_not_repaired(written: str, generated: str) -> None:
    """For Postgres, whose grammar DuckDB's nearly contains. What it lacks is in both texts."""
    problem = _parse(written)
    if isinstance(problem, str) and not isinstance(_parse(generated), str):
        raise Denial("syntax", f"I cannot read this SQL: {problem}. Correct it.")


def column_name(expression: str) -> str:
    import duckdb

    try:
        return duckdb.SQLExpression(expression).get_name()
    except duckdb.Error:  # it needs the rest of the query, as a named window does
        return expression


def _parse(text: str) -> "list[duckdb.StatementType] | str":
    """The kind of each statement, or what is wrong with the text."""
    import duckdb

    try:
        with _LOCK:
            return [statement.type for statement in _connection().extract_statements(text)]
    except duckdb.Error as error:
        return quoted(str(error).partition("\n")[0].removeprefix("Parser Error: "))


@cache
def _connection() -> "duckdb.DuckDBPyConnection":
    import duckdb

    closed = ("enable_external_access", "autoload_known_extensions", "autoinstall_known_extensions")
    return duckdb.connect(":memory:", config={"threads": 1, **dict.fromkeys(closed, False)})
