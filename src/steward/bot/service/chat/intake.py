"""Stores events as they arrive. Those that arrive together share one commit."""

import time
from concurrent.futures import Future
from threading import Lock

from steward.bot.service.chat.events import Event
from steward.bot.service.chat.inbox import Inbox, Outcome

CROWD = 8  # this many in one commit means that acknowledgements are queueing
CALM_AFTER_SECONDS = 0.5


class Intake:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._waiting: list[tuple[Event, Future[Outcome]]] = []
        self._writer_chosen = False
        self._changing = Lock()
        self._writing = Lock()
        self._crowded_until = 0.0

    def is_crowded(self) -> bool:
        return time.monotonic() < self._crowded_until

    def store(self, event: Event) -> Outcome:
        """Return once the event is durable."""
        stored: Future[Outcome] = Future()
        with self._changing:
            self._waiting.append((event, stored))
            writes, self._writer_chosen = not self._writer_chosen, True
        if writes:
            with self._writing:  # others join the batch while the previous one is written
                self._write_batch()
        return stored.result()

    def _write_batch(self) -> None:
        with self._changing:
            batch, self._waiting, self._writer_chosen = self._waiting, [], False
        if len(batch) >= CROWD:
            self._crowded_until = time.monotonic() + CALM_AFTER_SECONDS
        try:
            outcomes = self._inbox.add([event for event, _ in batch])
        except Exception as error:
            for _, stored in batch:
                stored.set_exception(error)
        else:
            for (_, stored), outcome in zip(batch, outcomes, strict=True):
                stored.set_result(outcome)
