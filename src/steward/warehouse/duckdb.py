"""DuckDB: one file, read-only, with every other file out of reach."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import duckdb
from sqlglot import exp

from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse import activity
from steward.warehouse.activity import TablePath, TableState
from steward.warehouse.driver import GovernedQuery, Rows
from steward.warehouse.errors import Failure, WarehouseError
from steward.warehouse.fetching import column_names, fetch_capped, rows_of
from steward.warehouse.listing import Home, ListedColumn, ListedConstraint, in_schemas, tables_from
from steward.warehouse.schema import TableSchema
from steward.warehouse.watch import watching

COLUMNS = """
SELECT c.database_name, c.schema_name, c.table_name, v.view_name IS NOT NULL,
       coalesce(t.comment, v.comment), c.column_name, c.data_type, c.comment
FROM system.main.duckdb_columns() AS c
LEFT JOIN system.main.duckdb_tables() AS t ON t.table_oid = c.table_oid
LEFT JOIN system.main.duckdb_views() AS v ON v.view_oid = c.table_oid
WHERE NOT c.internal AND c.database_name = system.main.current_database()
ORDER BY c.column_index
"""

CONSTRAINTS = """
SELECT schema_name, table_name, constraint_type = 'PRIMARY KEY', constraint_column_names,
       schema_name, referenced_table, referenced_column_names
FROM system.main.duckdb_constraints()
WHERE constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY')
"""

# The first match wins.
FAILURES: tuple[tuple[type[Exception], Failure], ...] = (
    (duckdb.PermissionException, Failure.DENIED),
    (duckdb.OutOfMemoryException, Failure.RESOURCES),
    (duckdb.InvalidInputException, Failure.DATA),
    (duckdb.DataError, Failure.DATA),
    (duckdb.ProgrammingError, Failure.INVALID),
    (duckdb.NotSupportedError, Failure.INVALID),
    (duckdb.IOException, Failure.UNAVAILABLE),
    (duckdb.ConnectionException, Failure.UNAVAILABLE),
    (duckdb.FatalException, Failure.UNAVAILABLE),
)


class DuckDbDriver:
    dialect = "duckdb"

    def __init__(self, path: Path, settings: WarehouseSettings) -> None:
        self._path = path.absolute()
        self._settings = settings
        self._lock = Lock()
        self._database: _Database | None = None

    def execute(self, query: GovernedQuery) -> Rows:
        seconds = self._settings.timeout_seconds
        with self._cursor() as cursor, watching(query.cancel, seconds, cursor.interrupt):
            statements = cursor.extract_statements(query.sql)
            # A read-only file would still allow temporary tables, ATTACH and several statements.
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise WarehouseError(Failure.DENIED, "Only one SELECT statement may run.")
            rows, truncated = fetch_capped(rows_of(cursor.execute(statements[0])), query)
            return Rows(column_names(cursor), tuple(rows), truncated)

    def estimate_bytes(self, query: GovernedQuery) -> None:
        return None

    def read_schema(self) -> tuple[TableSchema, ...]:
        with self._cursor() as cursor:
            [home] = cursor.execute("SELECT current_database(), current_schema()").fetchall()
            columns = [ListedColumn(*row) for row in cursor.execute(COLUMNS).fetchall()]
            constraints = [ListedConstraint(*row) for row in cursor.execute(CONSTRAINTS).fetchall()]
        return tables_from(in_schemas(self._settings.schemas, columns), Home(*home), constraints)

    def read_states(self) -> dict[TablePath, TableState]:
        states = {}
        wanted = {entry.rpartition(".")[2].lower() for entry in self._settings.schemas}
        with self._cursor() as cursor:
            for *path, rows, definition in cursor.execute(activity.DUCKDB_OBJECTS).fetchall():
                stamp = "empty" if rows == 0 else None
                if rows and (not wanted or path[1].lower() in wanted):
                    name = ".".join(exp.to_identifier(p, quoted=True).sql("duckdb") for p in path)
                    checksum = cursor.execute(activity.DUCKDB_CHECKSUM.format(table=name))
                    [(rows, total)] = checksum.fetchall()
                    stamp = f"{rows}-{total}"
                states[tuple(path)] = TableState(stamp, rows, definition)
        return states

    def read_history(self, days: int, limit: int) -> None:
        return None

    def data_version(self) -> str:
        try:
            stat = self._path.stat()
        except OSError as error:
            raise WarehouseError(
                Failure.UNAVAILABLE, f"Cannot read {self._path}: {error.strerror}."
            ) from None
        return f"{stat.st_ino}-{stat.st_mtime_ns}-{stat.st_size}"

    def close(self) -> None:
        with self._lock:
            if self._database:
                self._database.close()
            self._database = None

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with self._lock:
                version = self.data_version()
                if self._database is None or self._database.version != version:
                    # Running queries keep the old one open until they finish.
                    self._database = _Database(self._path, version)
                database = self._database
                cursor = database.connection.cursor()
            with cursor:
                yield cursor
        except duckdb.Error as error:
            if isinstance(error, duckdb.FatalException | duckdb.InternalException):
                self._database = None  # DuckDB may refuse all further work until it is reopened
            failure = next((f for kind, f in FAILURES if isinstance(error, kind)), Failure.OTHER)
            raise WarehouseError(failure, str(error)) from None


class _Database:
    """One version of the file, open and locked down."""

    def __init__(self, path: Path, version: str) -> None:
        self.version = version
        self._spill = TemporaryDirectory(prefix="steward-")  # private: spilled rows are unmasked
        # duckdb.connect(path) caches instances by path, and would go on serving a replaced file.
        self.connection = duckdb.connect(
            ":memory:",
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "allow_community_extensions": False,
                "python_enable_replacements": False,
                "temp_directory": self._spill.name,
            },
        )
        run = self.connection.execute
        run(f"ATTACH {exp.Literal.string(str(path)).sql('duckdb')} (READ_ONLY, TYPE duckdb)")
        [(name,)] = run("SELECT database_name FROM duckdb_databases() WHERE readonly").fetchall()
        run(f"USE {exp.to_identifier(name, quoted=True).sql('duckdb')}.main")
        run("DETACH memory")
        run("SET GLOBAL TimeZone = 'UTC'")
        run("SET GLOBAL Calendar = 'gregorian'")  # the default follows the machine's locale
        run("SET enable_external_access = false")
        run("SET lock_configuration = true")

    def close(self) -> None:
        self.connection.close()
        self._spill.cleanup()
