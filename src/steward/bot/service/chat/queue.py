"""Carries the ids of stored events to workers, on Dramatiq's Redis broker.

The inbox stays the record. An id that is lost only makes its event wait for a worker's next look
there, and one that arrives twice finds its event taken.
"""

from collections.abc import Sequence
from itertools import islice, takewhile

from steward.core.redis_link import RedisLink

NAME = "events"


class EventQueue:
    def __init__(self, link: RedisLink) -> None:
        from dramatiq.brokers.redis import RedisBroker

        self._link = link
        self._broker = RedisBroker(  # type: ignore[no-untyped-call]
            client=link.client, namespace=link.prefix, middleware=[]
        )

    def put(self, ids: Sequence[int]) -> None:
        from dramatiq import Message

        def send(_: object) -> None:
            for event_id in ids:
                self._broker.enqueue(Message(NAME, "handle", (event_id,), {}, {}))

        self._link.attempt(send)

    def take(self, count: int) -> list[int] | None:
        """Up to `count` ids, without waiting. None while Redis fails."""

        def receive(_: object) -> list[int]:
            # One at a time, so that this worker holds none back from an idle one.
            consumer, ids = self._broker.consume(NAME, prefetch=1, timeout=0), []
            for message in islice(filter(None, takewhile(bool, consumer)), count):
                consumer.ack(message)  # from here on, the lease answers for the event
                ids.append(int(message.args[0]))
            return ids

        return self._link.attempt(receive)
