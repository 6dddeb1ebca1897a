"""Copies every table of one state database into another, whichever engine each is on."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from steward.core.errors import ConfigError, StewardError
from steward.core.state import exclusive, open_state, snapshot

ROWS_AT_ONCE = 1000


@contextmanager
def copying(source: sa.Engine, target: sa.Engine) -> Iterator[dict[str, int]]:
    """Copy one moment of the source into an unused target. Yields the rows of each table.

    The target commits when the block ends, and stays as it was after any error.
    """
    counts: dict[str, int] = {}
    place = "the tables"
    try:
        with snapshot(source) as reading, exclusive(target, "copy") as writing:
            theirs, ours = _tables(reading), _tables(writing)
            # A table that only one engine has is an index, which its triggers fill.
            shared = [name for name in ours if name in theirs]
            _require_unused(writing, [ours[name] for name in shared])
            for name in reversed(shared):
                writing.execute(ours[name].delete())
            for place in shared:
                counts[place] = _copy_rows(reading, theirs[place], writing, ours[place])
                _continue_ids(reading, writing, ours[place])
            yield counts
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]  # the rest can quote a row
        raise StewardError(f"Cannot copy {place}: {cause}. Nothing was changed.") from error


def _tables(connection: sa.Connection) -> dict[str, sa.Table]:
    """As the database has them, so that no new table can be forgotten. Parents come first."""
    found = sa.MetaData()
    with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):  # about indexes
        found.reflect(connection)
    derived = {"alembic_version"}
    if connection.dialect.name == "sqlite":
        listed = connection.exec_driver_sql("PRAGMA main.table_list")
        derived |= {each.name for each in listed if each.type != "table"}
    return {table.name: table for table in found.sorted_tables if table.name not in derived}


def _require_unused(connection: sa.Connection, tables: list[sa.Table]) -> None:
    """Replacing a database that was used would erase its audit log."""
    new = open_state("sqlite://")
    with new.connect() as fresh:
        used = [table.name for table in tables if _count(connection, table) > _count(fresh, table)]
    new.dispose()
    if used:
        raise ConfigError(
            f"The state database is in use: {used[0]} has rows. Steward never overwrites one. "
            "Point STEWARD_DATABASE_URL at a new database, or move .steward/state.db* aside."
        )


def _count(connection: sa.Connection, table: sa.Table) -> int:
    return connection.execute(sa.select(sa.func.count()).select_from(table)).scalar_one()


def _copy_rows(
    reading: sa.Connection, source: sa.Table, writing: sa.Connection, target: sa.Table
) -> int:
    stored = [c for c in source.c if c.name in target.c and not target.c[c.name].computed]
    query = sa.select(*stored).order_by(*source.primary_key)
    count = 0
    with reading.execute(query, execution_options={"yield_per": ROWS_AT_ONCE}) as result:
        for rows in result.mappings().partitions(ROWS_AT_ONCE):
            writing.execute(target.insert(), [dict(row) for row in rows])
            count += len(rows)
    return count


def _continue_ids(reading: sa.Connection, writing: sa.Connection, table: sa.Table) -> None:
    """Past the ids of deleted rows too, since people and the audit log refer to them."""
    if (column := table.autoincrement_column) is None:
        return
    names = {"table": table.name, "column": column.name}
    last = max(writing.scalar(sa.select(sa.func.max(column))) or 0, _last_id(reading, names))
    if not last:
        return
    if writing.dialect.name == "sqlite":
        steps = [
            "DELETE FROM sqlite_sequence WHERE name = :table",
            "INSERT INTO sqlite_sequence VALUES (:table, :last)",
        ]
    else:
        steps = ["SELECT setval(pg_get_serial_sequence(:table, :column), :last)"]
    for step in steps:
        writing.execute(sa.text(step), {**names, "last": last})


def _last_id(connection: sa.Connection, names: dict[str, str]) -> int:
    query = (
        "SELECT seq FROM sqlite_sequence WHERE name = :table"
        if connection.dialect.name == "sqlite"
        else "SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, :column)::regclass)"
    )
    return connection.scalar(sa.text(query), names) or 0
