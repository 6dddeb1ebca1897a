"""Redis, which holds nothing that cannot be lost. Every caller has a way on without it."""

import hashlib
import time
from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, TypeVar

import structlog
from cachetools import TTLCache

from steward.core.errors import ConfigError
from steward.core.extras import needs_extra
from steward.core.settings import Settings

if TYPE_CHECKING:
    from redis import Redis

log = structlog.get_logger(__name__)

TIMEOUT_SECONDS = 0.5  # a call can stand between an event and its acknowledgement
REST_SECONDS = 3  # after a failure, so that an outage does not cost each call its timeout
MOST_COUNTED = 100_000

T = TypeVar("T")


class RedisLink:
    def __init__(self, url: str, prefix: str) -> None:
        with needs_extra("redis", "STEWARD_REDIS_URL"):
            import redis
            from redis.backoff import NoBackoff
            from redis.retry import Retry
        try:
            self.client: Redis = redis.Redis.from_url(
                url,
                socket_timeout=TIMEOUT_SECONDS,
                socket_connect_timeout=TIMEOUT_SECONDS,
                retry=Retry(NoBackoff(), 1, (redis.ConnectionError,)),  # closed by a restart
            )
        except ValueError:
            raise ConfigError(
                "STEWARD_REDIS_URL is not valid. Use redis://host:6379/0, or rediss:// for TLS."
            ) from None
        self.prefix = prefix
        self._resting_until = 0.0

    def attempt(self, call: Callable[["Redis"], T]) -> T | None:
        """None while Redis fails."""
        if time.monotonic() < self._resting_until:
            return None
        try:
            return call(self.client)
        except Exception as error:  # a queue library wraps the client's errors in its own
            self._resting_until = time.monotonic() + REST_SECONDS
            log.warning("redis_unavailable", error=type(error).__name__)
            return None

    def count(self, name: str, keys: Sequence[str], seconds: int) -> list[int] | None:
        """Add one for each key, and return its count in a window that its first use opened."""

        def add(client: "Redis") -> list[int]:
            together = client.pipeline()
            for key in keys:
                counter = f"{self.prefix}:rate:{name}:{_digest(key)}"
                together.set(counter, 0, ex=seconds, nx=True)
                together.incr(counter)
            return together.execute()[1::2]

        return self.attempt(add)


def link_of(settings: Settings) -> RedisLink | None:
    """The process's one link, if Redis is configured."""
    url = settings.redis_url
    return _link(url.get_secret_value(), settings.scale.redis_prefix) if url else None


_link = cache(RedisLink)


class RateLimit:
    """Counts across processes in Redis, and otherwise in this process."""

    def __init__(self, settings: Settings, name: str, limit: int, seconds: int = 60) -> None:
        self._link = link_of(settings)
        self._name, self._limit, self._seconds = name, limit, seconds
        self._local: TTLCache[str, list[int]] = TTLCache(MOST_COUNTED, seconds)
        self._counting = Lock()

    def allows(self, key: str) -> bool:
        with self._counting:
            here = self._local.setdefault(_digest(key), [0])  # changed in place to keep its expiry
            here[0] += 1
            counts = here.copy()
        if self._link:
            counts += self._link.count(self._name, [key], self._seconds) or []
        return max(counts) <= self._limit


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]
