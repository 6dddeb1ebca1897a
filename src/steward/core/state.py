"""The state database: SQLite when embedded, Postgres in production."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zlib import crc32

import sqlalchemy as sa

from steward.core.errors import ConfigError, StewardError
from steward.core.extras import needs_extra

MIGRATIONS = Path(__file__).parent / "migrations"
TRUSTED_SECONDS = 1
READ_ONLY_TRANSACTION = "25006"
# Without these, a server that vanished holds a thread until the kernel gives up, hours later.
POSTGRES_OPTIONS = {
    "connect_timeout": "5",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}

metadata = sa.MetaData()


class UtcTime(sa.TypeDecorator[datetime]):
    """An aware time in Python, stored as UTC, since SQLite keeps no zone."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


def open_state(url: str) -> sa.Engine:
    """Connect, and bring the tables up to this release's format."""
    try:
        with needs_extra("postgres", "Postgres"):
            engine = _create_engine(sa.make_url(url))
        _migrate(engine)
    except sa.exc.ArgumentError as error:
        raise ConfigError(
            "STEWARD_DATABASE_URL is not valid. Use postgresql://user:password@host/database."
        ) from error
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
        raise StewardError(
            f"Cannot open the state database: {cause}. "
            "Check STEWARD_DATABASE_URL, or the project's .steward folder."
        ) from error
    return engine


@contextmanager
def exclusive(engine: sa.Engine, name: str) -> Iterator[sa.Connection]:
    """A transaction that no other process runs at the same time under this name."""
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(crc32(name.encode()))))
        yield connection


@contextmanager
def snapshot(state: sa.Engine) -> Iterator[sa.Connection]:
    """Reads the database as it is at one moment."""
    with state.connect() as connection:
        if state.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


def is_outage(error: BaseException) -> bool:
    """Whether the state database is down, full, busy or failing over, so that waiting may help."""
    return isinstance(error, sa.exc.OperationalError | sa.exc.TimeoutError) or (
        getattr(getattr(error, "orig", None), "sqlstate", None) == READ_ONLY_TRANSACTION
    )


def _create_engine(url: sa.URL) -> sa.Engine:
    # Parameters hold questions and SQL, which must not reach logs through an error's text.
    if url.get_backend_name() != "sqlite":
        return _postgres_engine(url)
    engine = sa.create_engine(
        url,
        connect_args={"timeout": 30},
        poolclass=sa.QueuePool,
        max_overflow=-1,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # an audit record survives a power cut
        connection.execute("PRAGMA secure_delete = ON")  # erased text leaves the file

    if url.database and url.database != ":memory:":
        _stop_if_file_is_lost(engine, Path(url.database))
    return engine


def _stop_if_file_is_lost(engine: sa.Engine, path: Path) -> None:
    """Open connections would go on writing to a deleted file, which nobody can read later."""
    first_inode: int | None = None

    @sa.event.listens_for(engine, "checkout")
    def check_file(*_: Any) -> None:
        nonlocal first_inode
        try:
            inode = path.stat().st_ino
        except FileNotFoundError:
            inode = -1
        first_inode = first_inode or inode
        if inode != first_inode:
            raise sqlite3.OperationalError(f"{path} was deleted or replaced while Steward ran")


def _postgres_engine(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(
        url.set(drivername="postgresql+psycopg", query={**POSTGRES_OPTIONS, **url.query}),
        connect_args={"prepare_threshold": None},  # each rollback would discard them anyway
        pool_size=8,
        max_overflow=7,
        pool_use_lifo=True,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "checkout")
    def replace_if_dead(connection: Any, record: Any, _: Any) -> None:
        """Only after a pause: `pool_pre_ping` adds 40 round trips to a question."""
        now = time.monotonic()
        last_used, record.info["used"] = record.info.get("used", now), now
        try:
            if now - last_used > TRUSTED_SECONDS:
                engine.dialect.do_ping(connection)
        except engine.dialect.loaded_dbapi.Error as error:
            raise sa.exc.InvalidatePoolError from error

    return engine


def _migrate(engine: sa.Engine) -> None:
    known = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/*.py"))
    with engine.connect() as connection:
        stored = None
        if sa.inspect(connection).has_table("alembic_version"):
            stored = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if stored == known[-1]:
        return
    if stored is not None and stored not in known:
        raise ConfigError(f"The state database has format {stored}, from a newer Steward. Upgrade.")

    from alembic import command, config  # slow to import, and rarely needed

    with exclusive(engine, "migrations") as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(settings, "head")
