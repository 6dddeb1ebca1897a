"""What the drivers of networked warehouses share."""

import time

import sqlglot
from sqlglot import exp

from steward.warehouse.errors import Failure, WarehouseError

# By SQLSTATE, or by its class: the first two characters.
SQL_STATES = {
    "02": Failure.INVALID,  # Snowflake: the object does not exist
    "08": Failure.UNAVAILABLE,
    "0A": Failure.INVALID,
    "21": Failure.DATA,  # a scalar subquery gave several rows
    "22": Failure.DATA,
    "25006": Failure.DENIED,  # a write in a read-only transaction
    "28": Failure.DENIED,
    "3D": Failure.INVALID,
    "3F": Failure.INVALID,
    "40": Failure.UNAVAILABLE,  # includes a replica cancelling for recovery
    "42": Failure.INVALID,
    "42501": Failure.DENIED,
    "53": Failure.RESOURCES,
    "54": Failure.RESOURCES,
    "57": Failure.UNAVAILABLE,
    "57014": Failure.CANCELLED,
}


def failure_of(sql_state: str | None, default: Failure = Failure.OTHER) -> Failure:
    sql_state = sql_state or ""
    return SQL_STATES.get(sql_state) or SQL_STATES.get(sql_state[:2], default)


def current_minute() -> str:
    """A server's data can change at any time, unannounced, so a version lasts a minute at most."""
    return str(int(time.time() // 60))


def require_one_query(sql: str, dialect: str) -> None:
    """A second line behind the guard, for engines that have no read-only session."""
    try:
        statements = sqlglot.parse(sql, dialect)
    except sqlglot.errors.SqlglotError as error:
        raise WarehouseError(Failure.INVALID, str(error)) from None
    match statements:
        case [exp.Query() as query] if not query.find(exp.DML, exp.DDL, exp.Into, exp.Command):
            return
    raise WarehouseError(Failure.DENIED, "Only one SELECT statement may run.")
