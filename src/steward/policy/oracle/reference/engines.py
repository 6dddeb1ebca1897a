"""Throwaway databases that hold a copy and run SQL on it, exactly as it is written."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self
from uuid import uuid4

import duckdb

from steward.core.errors import ConfigError
from steward.policy.oracle.reference.tables import Table, literal, quote


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]


class Rejected(Exception):
    """The engine's error. It can quote the rows that the engine holds."""


class Engine(ABC):
    dialect: str

    def __init__(self) -> None:
        self._held: dict[tuple[str, ...], Table] = {}

    @property
    def tables(self) -> list[Table]:
        return list(self._held.values())

    def attempt(self, sql: str) -> Rows:
        """Run someone's statement, which must leave the copy as it was."""
        self.run("BEGIN TRANSACTION READ ONLY")
        try:
            return self._run_one(sql)
        finally:
            self.run("ROLLBACK")

    def hold(self, tables: Sequence[Table]) -> None:
        """Hold these tables and no others. Those that are here already are not loaded again."""
        wanted = {table.path[-2:]: table for table in tables}
        for path, table in list(self._held.items()):
            if wanted.get(path) != table:
                self.run(f"DROP TABLE {quote(*path)}")
                del self._held[path]
        for path, table in wanted.items():
            if path not in self._held:
                columns = ", ".join(f"{quote(c.name)} {c.type}" for c in table.columns)
                self.run(f"CREATE SCHEMA IF NOT EXISTS {quote(path[0])}")
                self.run(f"CREATE TABLE {quote(*path)} ({columns})")
                self._held[path] = table
                if table.rows:
                    self._insert(quote(*path), table)

    @abstractmethod
    def run(self, sql: str) -> Rows: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _run_one(self, sql: str) -> Rows:
        """Rejects several statements, of which one could end the transaction."""

    @abstractmethod
    def _insert(self, name: str, table: Table) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class DuckDb(Engine):
    """In memory unless given a file. `database` is the name by which SQL may qualify its tables."""

    dialect = "duckdb"

    def __init__(self, database: str, file: str = ":memory:") -> None:
        super().__init__()
        self._connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "temp_directory": "",  # clear rows never spill to disk
                "threads": 1,
            }
        )
        if database != "memory":
            self.run(f"ATTACH {literal(file)} AS {quote(database)}")
            self.run(f"USE {quote(database)}")
        self.run("SET TimeZone = 'UTC'")
        self.run("SET Calendar = 'gregorian'")
        self.run("SET enable_external_access = false")
        self.run("SET lock_configuration = true")

    def run(self, sql: str, *parameters: str) -> Rows:
        try:
            cursor = self._connection.execute(sql, parameters)
            return Rows(tuple(c[0] for c in cursor.description or ()), tuple(cursor.fetchall()))
        except duckdb.Error as error:
            raise Rejected(str(error)) from None

    def close(self) -> None:
        self._connection.close()

    def _run_one(self, sql: str) -> Rows:
        try:
            kinds = [statement.type for statement in self._connection.extract_statements(sql)]
        except duckdb.Error as error:
            raise Rejected(str(error)) from None
        if kinds != [duckdb.StatementType.SELECT]:
            raise Rejected("Not one query.")
        return self.run(sql)

    def _insert(self, name: str, table: Table) -> None:
        cells = ", ".join(f"cells[{n + 1}]" for n in range(len(table.columns)))
        rows = """SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells"""
        self.run(f"INSERT INTO {name} SELECT {cells} FROM ({rows})", json.dumps(table.rows))


class Postgres(Engine):
    """A database of its own on the given server, dropped on closing."""

    dialect = "postgres"

    def __init__(self, url: str) -> None:
        import psycopg

        super().__init__()
        self.database = f"steward_oracle_{uuid4().hex}"
        self._url = url
        try:
            self._administer(f"CREATE DATABASE {self.database}")
        except psycopg.Error as error:
            raise ConfigError(
                f"Cannot make a scratch database ({type(error).__name__}). "
                "Give the URL of a Postgres login that has CREATEDB."
            ) from None
        self._connection = psycopg.connect(
            url,
            dbname=self.database,
            autocommit=True,
            options="-c TimeZone=UTC -c DateStyle=ISO,MDY -c jit=off -c statement_timeout=60s",
        )

    def run(self, sql: str, prepare: bool = False) -> Rows:
        import psycopg

        try:
            cursor = self._connection.execute(sql.encode(), prepare=prepare)
            if cursor.description is None:
                return Rows((), ())
            return Rows(tuple(c.name for c in cursor.description), tuple(cursor.fetchall()))
        except psycopg.Error as error:
            raise Rejected(str(error)) from None

    def close(self) -> None:
        self._connection.close()
        self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def _run_one(self, sql: str) -> Rows:
        return self.run(sql, prepare=True)  # Postgres prepares only one statement at a time

    def _insert(self, name: str, table: Table) -> None:
        import psycopg

        try:
            with self._connection.cursor().copy(f"COPY {name} FROM STDIN".encode()) as copy:
                for row in table.rows:
                    copy.write_row(row)
        except psycopg.Error as error:
            raise Rejected(str(error)) from None
        self.run(f"ANALYZE {name}")

    def _administer(self, statement: str) -> None:
        import psycopg

        with psycopg.connect(self._url, autocommit=True, connect_timeout=10) as connection:
            connection.execute(statement.encode())
