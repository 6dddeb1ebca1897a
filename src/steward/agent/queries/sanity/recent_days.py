"""How many rows each recent day has, as one person sees them. Kept, so that few questions pay."""

import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import chain
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from steward.policy.gateway import Gateway
from steward.policy.request import QueryFailed, Refused, Request

KEPT_SECONDS = 3_600
ENTRIES = 2_000
LEAST_DAYS = 28
RowsByDay = dict[date, int]


class _Entry(NamedTuple):
    rows: RowsByDay
    version: str
    read_at: float


class RecentDays:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._kept: LRUCache[tuple[str, ...], _Entry] = LRUCache(ENTRIES)
        self._lock = Lock()

    def of(
        self,
        statements: Iterator[str],
        limit: Callable[[str], str],
        request: Request,
        fingerprint: str,
        is_alarming: Callable[[RowsByDay], bool],
    ) -> RowsByDay:
        """By the first statement that finds enough days; `fingerprint` is the asker's access.

        A remote warehouse's version changes every minute, so for a while only counts that would
        raise a warning are read again. A warning therefore never rests on an older version.
        """
        first = next(statements)  # the others only look further back, and are made when needed
        key = (fingerprint, first)
        # The fingerprint covers the catalog, so only a read needs its mandatory filters added.
        limited = map(limit, chain([first], statements))
        return self._cached(key, request, lambda: self._read(limited, request), is_alarming)

    def range_of(
        self, sql: str, request: Request, fingerprint: str, today: date
    ) -> tuple[date, date] | None:
        """Returns the first and last day, which the statement gives as its one row."""

        def read() -> RowsByDay:
            try:
                rows = self._gateway.run(sql, request).rows
            except (Refused, QueryFailed):
                return {}
            return {date.fromisoformat(str(day)[:10]): 1 for row in rows for day in row if day}

        def is_behind(days: RowsByDay) -> bool:
            return bool(days) and max(days) < today

        days = self._cached((fingerprint, sql), request, read, is_behind)
        return (min(days), max(days)) if days else None

    def _cached(
        self,
        key: tuple[str, ...],
        request: Request,
        read: Callable[[], RowsByDay],
        is_alarming: Callable[[RowsByDay], bool],
    ) -> RowsByDay:
        version = self._gateway.data_version()
        with self._lock:
            kept = self._kept.get(key)
        if kept and kept.version == version:
            return kept.rows
        if kept and time.monotonic() - kept.read_at < KEPT_SECONDS and not is_alarming(kept.rows):
            return kept.rows
        rows = read()
        if not (request.cancel and request.cancel.is_set()):
            with self._lock:
                self._kept[key] = _Entry(rows, version, time.monotonic())
        return rows

    def _read(self, statements: Iterable[str], request: Request) -> RowsByDay:
        rows: RowsByDay = {}
        for sql in statements:
            try:
                result = self._gateway.run(sql, request)
            except (Refused, QueryFailed):  # such as too large a scan; the answer itself stands
                break
            # They come newest first, so a cut result is a shorter stretch, not a wrong one.
            rows = {date.fromisoformat(str(day)[:10]): count for day, count in result.rows if day}
            if len(rows) >= LEAST_DAYS:
                break
        return rows
