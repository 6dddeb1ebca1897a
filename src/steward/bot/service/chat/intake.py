"""Stores events as they arrive. Those that arrive together share one commit."""

import time

from steward.bot.service.chat.events import Event
from steward.bot.service.chat.inbox import Inbox, Outcome
from steward.core.batching import Batcher

CROWD = 8  # this many in one commit means that acknowledgements are queueing
CALM_AFTER_SECONDS = 0.5


class Intake:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._batches = Batcher(self._add)
        self._crowded_until = 0.0

    def is_crowded(self) -> bool:
        return time.monotonic() < self._crowded_until

    def store(self, event: Event) -> Outcome:
        """Return once the event is durable."""
        return self._batches.submit(event)

    def _add(self, events: list[Event]) -> list[Outcome]:
        if len(events) >= CROWD:
            self._crowded_until = time.monotonic() + CALM_AFTER_SECONDS
        return self._inbox.add(events)
