"""Results in Redis, served again only to the same governed SQL over the same data."""

import hmac
import json
import os
import re
import zlib
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import UUID

from steward.core.redis_link import RedisLink
from steward.policy.access import Access
from steward.policy.guard import Governed

LARGEST_ENTRY = 1_000_000
NONCE_BYTES = 12

# What makes a result differ over the same data. A needless match only costs a query.
_UNREPEATABLE = re.compile(
    r"\b(?:\w*(?:current_|localtime|random|uuid|sample)\w*|now|today|yesterday|tomorrow|age|ago|rand"
    r"|uniform|shuffle|getdate|sysdate|curdate|(?:clock|statement|transaction|unix|sys)_?timestamp)\b",
    re.IGNORECASE,
)
_SUBQUERY = re.compile(r"\b(?:select|from)\b", re.IGNORECASE)
# JSON's own types stand as they are. A result with any type that is not here is not kept.
_SPELLINGS: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    Decimal: (str, Decimal),
    UUID: (str, UUID),
    date: (date.isoformat, date.fromisoformat),
    datetime: (datetime.isoformat, datetime.fromisoformat),
    time: (time.isoformat, time.fromisoformat),
    timedelta: (lambda span: [span.days, span.seconds, span.microseconds], lambda n: timedelta(*n)),
}
_READERS = {kind.__name__: read for kind, (_, read) in _SPELLINGS.items()}


class Found(NamedTuple):
    """A result after the scan for personal data."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    truncated: bool
    scrubbed: bool
    audit_id: int  # of the query that the warehouse ran


def is_repeatable(governed: Governed, access: Access) -> bool:
    """A view can hide a clock. A row filter's lookup table holds grants, which no load marks."""
    tables = (access.catalog.table(name) for name in governed.reads)
    conditions = (each for some in governed.row_filters.values() for each in some)
    return not (
        _UNREPEATABLE.search(governed.runnable_sql)
        or any(table is None or table.is_view for table in tables)
        or any(_SUBQUERY.search(condition.sql) for condition in conditions)
    )


class ResultCache:
    def __init__(self, redis: RedisLink, secret: bytes, seconds: int) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        # Keys of its own. The label is not UTF-8, so no masked value hashes to the same ones.
        keys = hmac.digest(secret, b"\xffsteward.gateway.cache", "sha512")
        self._naming, self._cipher = keys[:32], AESGCM(keys[32:])
        self._redis, self._seconds = redis, seconds

    def key(self, *parts: object) -> str:
        name = hmac.digest(self._naming, repr(parts).encode(errors="backslashreplace"), "sha256")
        return f"{self._redis.prefix}:result:{name.hex()}"

    def get(self, key: str) -> Found | None:
        from cryptography.exceptions import InvalidTag

        sealed: Any = self._redis.attempt(lambda client: client.get(key))
        if not sealed:
            return None
        try:  # sealed together with its key, so one result cannot be passed off as another
            plain = self._cipher.decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], key.encode())
        except (InvalidTag, ValueError):
            return None
        columns, rows, *rest = json.loads(zlib.decompress(plain))
        return Found(tuple(columns), tuple(tuple(map(_read, row)) for row in rows), *rest)

    def put(self, key: str, found: Found) -> None:
        try:
            rows = [list(map(_spell, row)) for row in found.rows]
        except KeyError:
            return
        plain = zlib.compress(json.dumps([found.columns, rows, *found[2:]]).encode(), 1)
        if len(plain) <= LARGEST_ENTRY:
            nonce = os.urandom(NONCE_BYTES)
            sealed = nonce + self._cipher.encrypt(nonce, plain, key.encode())
            self._redis.attempt(lambda client: client.set(key, sealed, ex=self._seconds))


def _spell(cell: Any) -> Any:
    kind = type(cell)
    if cell is None or kind in (bool, int, float, str):
        return cell
    return [kind.__name__, _SPELLINGS[kind][0](cell)]


def _read(cell: Any) -> Any:
    return _READERS[cell[0]](cell[1]) if isinstance(cell, list) else cell
