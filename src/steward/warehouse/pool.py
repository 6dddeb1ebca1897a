"""Connections to a server: opened on demand, tested before use, replaced when dead."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar, cast

import sqlalchemy as sa

from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.errors import Failure, WarehouseError

CONNECT_SECONDS = 15
# Servers drop old sessions, and a new one picks up a rotated key file.
MAX_AGE_SECONDS = 3600

C = TypeVar("C")


class Pool(Generic[C]):
    def __init__(
        self, connect: Callable[[], C], is_alive: Callable[[C], bool], settings: WarehouseSettings
    ) -> None:
        self._pool = sa.QueuePool(
            cast(Any, connect),
            pool_size=settings.pool_size,
            max_overflow=0,
            timeout=settings.timeout_seconds,
            recycle=MAX_AGE_SECONDS,
            reset_on_return=None,
            use_lifo=True,
        )

        @sa.event.listens_for(self._pool, "checkout")
        def replace_if_dead(connection: C, record: Any, _: Any) -> None:
            if record.info.get("used") and not is_alive(connection):
                raise sa.exc.DisconnectionError
            record.info["used"] = True

    @contextmanager
    def connection(self) -> Iterator[C]:
        try:
            lease = self._pool.connect()
        except sa.exc.TimeoutError:
            raise WarehouseError(
                Failure.RESOURCES, "Every connection stayed busy. Raise warehouse.pool_size."
            ) from None
        try:
            yield cast(C, lease.dbapi_connection)
        finally:
            lease.close()

    def close(self) -> None:
        self._pool.dispose()
        self._pool = self._pool.recreate()
