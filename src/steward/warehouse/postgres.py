"""Postgres: each statement in its own read-only transaction."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, cast

import psycopg
from psycopg.sql import Identifier

from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse import activity
from steward.warehouse.activity import PastQuery, TablePath, TableState
from steward.warehouse.dialects import bad_url, server_url
from steward.warehouse.driver import GovernedQuery, Rows
from steward.warehouse.errors import Failure, WarehouseError
from steward.warehouse.fetching import column_names, fetch_capped
from steward.warehouse.listing import Home, ListedColumn, ListedConstraint, in_schemas, tables_from
from steward.warehouse.pool import CONNECT_SECONDS, Pool
from steward.warehouse.schema import TableSchema
from steward.warehouse.server import current_minute, failure_of
from steward.warehouse.watch import watching

Connection = psycopg.Connection[tuple[Any, ...]]

# Set for each transaction, not for the session, so that they hold behind PgBouncer too.
SET_LOCAL = """
SELECT pg_catalog.set_config(name, value, true)
FROM ROWS FROM (pg_catalog.unnest($1::pg_catalog.text[]), pg_catalog.unnest($2::pg_catalog.text[]))
  AS setting (name, value)
"""

# LIMIT, not a server-side cursor, which would rule out parallel plans. Binding it also selects the
# protocol that takes only one statement. The client can only take a row whole, so the server fails
# on one that is over the cap by itself, by casting the marker to a boolean.
CAPPED = """SELECT * FROM (SELECT * FROM (
{sql}
) AS capped LIMIT $1) AS kept
WHERE CAST(CASE WHEN octet_length(ROW(kept.*)::text) > $2 THEN '{marker}' ELSE 'true' END AS bool)
"""
ROW_TOO_LARGE = "one row is over the cap on bytes"

# Leaves out partitions, which repeat their parent's rows, and extensions' own tables and views.
COLUMNS = """
SELECT current_database(), n.nspname, c.relname, c.relkind IN ('v', 'm'),
       obj_description(c.oid, 'pg_class'), a.attname,
       CASE t.typtype WHEN 'd' THEN format_type(t.typbasetype, t.typtypmod)
                      ELSE format_type(a.atttypid, a.atttypmod) END,
       col_description(c.oid, a.attnum)
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
JOIN pg_attribute AS a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_type AS t ON t.oid = a.atttypid
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND n.nspname <> 'information_schema' AND NOT starts_with(n.nspname, 'pg_')
  AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
  AND NOT EXISTS (SELECT FROM pg_depend AS d
                  WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
ORDER BY a.attnum
"""

CONSTRAINTS = """
SELECT n.nspname, c.relname, k.contype = 'p',
       array(SELECT attname::text FROM pg_attribute WHERE attrelid = k.conrelid
             AND attnum = ANY (k.conkey) ORDER BY array_position(k.conkey, attnum)),
       fn.nspname, f.relname,
       array(SELECT attname::text FROM pg_attribute WHERE attrelid = k.confrelid
             AND attnum = ANY (k.confkey) ORDER BY array_position(k.confkey, attnum))
FROM pg_constraint AS k
JOIN pg_class AS c ON c.oid = k.conrelid
JOIN pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN pg_class AS f ON f.oid = k.confrelid
LEFT JOIN pg_namespace AS fn ON fn.oid = f.relnamespace
WHERE k.contype IN ('p', 'f') AND n.nspname <> 'pg_catalog'
ORDER BY k.conname
"""


class PostgresDriver:
    dialect = "postgres"

    def __init__(self, settings: WarehouseSettings) -> None:
        self._settings = settings
        self._options = _connection_options(settings)
        self._pool = Pool(self._connect, _is_alive, settings)

    def execute(self, query: GovernedQuery) -> Rows:
        capped = CAPPED.format(sql=query.sql, marker=ROW_TOO_LARGE)
        seconds = self._settings.timeout_seconds
        with (
            self._transaction() as connection,
            watching(query.cancel, seconds, connection.cancel_safe),
        ):
            self._confine(connection, query.tag)
            cursor = connection.cursor()
            # As text, a row can be twice its size: bytes are hexadecimal, and quotes are doubled.
            widest_row = 2 * query.max_bytes
            stream = cursor.stream(capped, [query.max_rows + 1, widest_row])
            with closing(cast(Generator[Any, None, None], stream)):  # closing early cancels it
                rows, truncated = fetch_capped(stream, query)
                next(stream, None)  # reach the end, so that there is nothing to cancel
            if cursor.description is None:  # a stream with no rows does not name its columns
                cursor.execute(capped, [0, widest_row])
            return Rows(column_names(cursor), tuple(rows), truncated)

    def estimate_bytes(self, query: GovernedQuery) -> None:
        return None  # the planner's figures are guesses, not bounds

    def read_schema(self) -> tuple[TableSchema, ...]:
        with self._transaction() as connection:
            [home] = connection.execute(
                "SELECT pg_catalog.current_database(), pg_catalog.current_schema()"
            )
            self._confine(connection, "steward")
            columns = [ListedColumn(*row) for row in connection.execute(COLUMNS)]
            constraints = [ListedConstraint(*row) for row in connection.execute(CONSTRAINTS)]
        return tables_from(in_schemas(self._settings.schemas, columns), Home(*home), constraints)

    def read_states(self) -> dict[TablePath, TableState]:
        with self._transaction() as connection:
            self._confine(connection, "steward")
            rows = connection.execute(activity.POSTGRES_STATES)
            return {row[:3]: TableState(*row[3:]) for row in rows}

    def read_history(self, days: int, limit: int) -> list[PastQuery] | None:
        with self._transaction() as connection:
            self._confine(connection, "steward")
            for (schema,) in connection.execute(activity.POSTGRES_HISTORY_SCHEMA).fetchall():
                query = activity.POSTGRES_HISTORY.format(schema=schema)
                return [PastQuery(*row) for row in connection.execute(query, [limit])]
        return None

    def data_version(self) -> str:
        return current_minute()

    def close(self) -> None:
        self._pool.close()

    def _connect(self) -> Connection:
        return psycopg.connect(
            autocommit=True,
            cursor_factory=psycopg.RawCursor,  # leaves % in the statement alone
            prepare_threshold=None,
            **self._options,
        )

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        try:
            with self._pool.connection() as connection:
                connection.execute("BEGIN READ ONLY")
                try:
                    yield connection
                finally:
                    with suppress(psycopg.OperationalError):  # a lost connection holds nothing
                        connection.rollback()
        except psycopg.Error as error:
            raise WarehouseError(_failure(error), str(error).strip()) from None

    def _confine(self, connection: Connection, label: str) -> None:
        # Whoever can create a function in a schema on the path can take over calls to a built-in
        # one, by declaring closer argument types, and so see clear values and the mask key.
        path = ("pg_catalog", *self._settings.postgres.trusted_schemas, "pg_temp")
        local = {
            "search_path": ", ".join(Identifier(name).as_string() for name in path),
            "statement_timeout": str(math.ceil(self._settings.timeout_seconds * 1000)),
            "standard_conforming_strings": "on",  # or a backslash could end a literal early
            "TimeZone": "UTC",
            "DateStyle": "ISO, MDY",
            "IntervalStyle": "postgres",
            "extra_float_digits": "1",
            "application_name": label,
        }
        connection.execute(SET_LOCAL, [list(local), list(local.values())])


def _connection_options(settings: WarehouseSettings) -> dict[str, Any]:
    url = server_url(settings)
    options = {
        "connect_timeout": CONNECT_SECONDS,
        "application_name": "steward",
        **url.translate_connect_args(username="user", database="dbname"),
        **url.query,
        "client_encoding": "UTF8",
    }
    try:
        psycopg.conninfo.make_conninfo(**options)
    except psycopg.ProgrammingError as error:
        raise bad_url(settings, f"has an {str(error).strip()}") from None
    return options


def _is_alive(connection: Connection) -> bool:
    try:
        connection.execute("")
    except psycopg.Error:
        return False
    return connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE


def _failure(error: psycopg.Error) -> Failure:
    if ROW_TOO_LARGE in (error.diag.message_primary or ""):
        return Failure.TOO_LARGE
    if error.sqlstate:
        return failure_of(error.sqlstate)
    # Raised by the client: the connection failed, or Python has no such value (an infinite date).
    return Failure.DATA if isinstance(error, psycopg.DataError) else Failure.UNAVAILABLE
