"""Hive and Spark SQL, over the HiveServer2 protocol. Their databases are Steward's schemas."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Event

from impala.error import Error

from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.activity import TablePath, TableState
from steward.warehouse.dialects import bad_url, dialect_of, server_url
from steward.warehouse.driver import GovernedQuery, Rows
from steward.warehouse.errors import Failure, WarehouseError
from steward.warehouse.fetching import column_names, fetch_capped, rows_of
from steward.warehouse.hive_session import ERRORS, HiveSession, login_arguments
from steward.warehouse.listing import Home, ListedColumn, choose_schemas, tables_from
from steward.warehouse.pool import Pool
from steward.warehouse.schema import TableSchema
from steward.warehouse.server import current_minute, failure_of, require_one_query
from steward.warehouse.watch import watching

SYSTEM_SCHEMAS = {"information_schema", "sys", "global_temp"}
ROWS_A_REQUEST = 500  # the client's default is 10,240, which is a whole result

# The client passes on only a message. Spark's hold a SQLSTATE; Hive's name an exception.
EXCEPTIONS = {
    "AccessControlException": Failure.DENIED,
    "OutOfMemoryError": Failure.RESOURCES,
    "AnalysisException": Failure.INVALID,
    "ParseException": Failure.INVALID,
    "SemanticException": Failure.INVALID,
}


class HiveDriver:
    def __init__(self, settings: WarehouseSettings) -> None:
        self.dialect = dialect_of(settings)
        self._settings = settings
        self._home = Home(None, (server_url(settings).database or "default").lower())
        login = login_arguments(settings)
        connect = partial(HiveSession, login, self.dialect, settings.timeout_seconds)
        self._pool = Pool(connect, HiveSession.is_alive, settings)

    def execute(self, query: GovernedQuery) -> Rows:
        require_one_query(query.sql, self.dialect)
        stop = Event()
        with (
            self._session() as session,
            watching(query.cancel, self._settings.timeout_seconds, stop.set),
        ):
            # Spark holds a whole result in memory before it sends the first row; Hive streams.
            sql = f"(\n{query.sql}\n) LIMIT {query.max_rows + 1}" if session.is_spark else query.sql
            cursor = session.run(f"-- {query.tag}\n{sql}", stop)
            cursor.arraysize = ROWS_A_REQUEST
            rows, truncated = fetch_capped(rows_of(cursor, ROWS_A_REQUEST), query)
            return Rows(column_names(cursor), tuple(rows), truncated)

    def estimate_bytes(self, query: GovernedQuery) -> None:
        return None  # table statistics are often missing or stale

    def read_schema(self) -> tuple[TableSchema, ...]:
        with self._session() as session:
            present = set(session.schemas()) - SYSTEM_SCHEMAS
            if self._home.schema not in present | {"default"}:
                problem = f"names the database '{self._home.schema}', which this login cannot see"
                raise bad_url(self._settings, problem)
            schemas = choose_schemas(self._settings.schemas, present, None)
            columns = [column for schema in schemas for column in _columns(session, schema)]
        return tables_from(columns, self._home)

    def read_states(self) -> dict[TablePath, TableState]:
        return {}

    def read_history(self, days: int, limit: int) -> None:
        return None

    def data_version(self) -> str:
        return current_minute()

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _session(self) -> Iterator[HiveSession]:
        try:
            with self._pool.connection() as session:
                try:
                    yield session
                    session.cursor.close_operation()
                except (Error, WarehouseError):
                    with suppress(*ERRORS):
                        session.cursor.close_operation()
                    raise
                except BaseException:
                    session.close()  # a reply may still be on its way, and answer the next request
                    raise
        except Error as error:
            raise WarehouseError(_failure(str(error)), _without_stack(str(error))) from None
        except ERRORS as error:
            raise WarehouseError(Failure.UNAVAILABLE, str(error)) from None


def _columns(session: HiveSession, schema: str) -> Iterator[ListedColumn]:
    tables = {row[2]: row for row in session.tables(schema) if row[1] == schema}
    for row in sorted(session.columns(schema), key=lambda row: row[16]):  # by position
        _, in_schema, table, name, _, type_name, size, _, digits, _, _, comment, *_ = row
        if in_schema == schema and table in tables:
            kind, table_comment = tables[table][3:5]
            if type_name.upper() == "DECIMAL":  # Hive reports the precision apart
                type_name = f"DECIMAL({size}, {digits})"
            is_view = kind.endswith("VIEW")
            yield ListedColumn(
                None, schema, table, is_view, table_comment, name, type_name, comment
            )


def _failure(message: str) -> Failure:
    named = next((f for name, f in EXCEPTIONS.items() if name in message), Failure.OTHER)
    state = re.search(r"SQLSTATE: (\w{5})", message)
    return failure_of(state[1], named) if state else named


def _without_stack(message: str) -> str:
    return message.partition("\n\tat ")[0]
