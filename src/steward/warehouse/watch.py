"""Stops a blocking call from another thread."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from steward.warehouse.errors import Failure, WarehouseError

POLL_SECONDS = 0.05
REPEAT_SECONDS = 0.5


@contextmanager
def watching(
    cancel: Event | None, seconds: float, interrupt: Callable[[], object]
) -> Iterator[None]:
    """Call `interrupt` once `cancel` is set or time is up, and report the failure as that."""
    if cancel and cancel.is_set():
        raise WarehouseError(Failure.CANCELLED, "Cancelled before it started.")
    deadline = time.monotonic() + seconds
    finished = Event()

    def reason_to_stop() -> WarehouseError | None:
        if cancel and cancel.is_set():
            return WarehouseError(Failure.CANCELLED, "Cancelled while it ran.")
        if time.monotonic() >= deadline:
            return WarehouseError(Failure.TIMEOUT, f"Stopped after {seconds:g} s.")
        return None

    def watch() -> None:
        while not finished.wait(POLL_SECONDS):
            if reason_to_stop():
                with suppress(Exception):
                    interrupt()
                # An engine ignores an interrupt that arrives before the statement, so repeat it.
                finished.wait(REPEAT_SECONDS)

    watcher = Thread(target=watch, name="warehouse-watch", daemon=True)
    watcher.start()
    try:
        yield
    except Exception:
        if reason := reason_to_stop():
            raise reason from None
        raise
    finally:
        finished.set()
        watcher.join()  # a late interrupt must not hit the connection's next statement
