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

    try:
        with _LOCK:
            statements = _connection().extract_statements(text)
    except duckdb.Error as error:
        problem = quoted(str(error).partition("\n")[0].removeprefix("Parser Error: "))
        raise Denial("syntax", f"This is not valid duckdb SQL: {problem}. Correct it.") from None
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise Denial("read_only", "DuckDB would not run this as one SELECT query.")


def column_name(expression: str) -> str:
    import duckdb

    try:
        return duckdb.SQLExpression(expression).get_name()
    except duckdb.Error:  # it needs the rest of the query, as a named window does
        return expression


@cache
def _connection() -> "duckdb.DuckDBPyConnection":
    import duckdb

    closed = ("enable_external_access", "autoload_known_extensions", "autoinstall_known_extensions")
    return duckdb.connect(":memory:", config={"threads": 1, **dict.fromkeys(closed, False)})
