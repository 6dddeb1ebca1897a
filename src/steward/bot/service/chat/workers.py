"""Threads that lease stored events and handle them."""

import time
from collections.abc import Callable, Mapping
from threading import Event as Flag
from threading import Lock, Thread

import structlog

from steward.bot.service.chat.inbox import LEASE, Inbox, Job
from steward.bot.service.chat.intake import Intake

log = structlog.get_logger(__name__)

POLL_SECONDS = 0.25  # for events that another process stored, and for retries
REST_SECONDS = 0.02  # between rounds, so that a flood does not cause one for each event
RENEW_SECONDS = LEASE.total_seconds() / 5
DRAIN_SECONDS = 20


class Workers:
    """`handle` gets a job and a flag that is set on cancelling, and returns when to retry it."""

    def __init__(
        self,
        inbox: Inbox,
        handle: Callable[[Job, Flag], float | None],
        chores: Mapping[Callable[[], object], float],  # with the seconds between their turns
        count: int,
        intake: Intake,
    ) -> None:
        self._inbox = inbox
        self._handle = handle
        self._count = count
        self._intake = intake
        self._running: dict[int, tuple[Job, Flag]] = {}
        self._releasing = Lock()  # a renewal must not overwrite the wait for a retry
        self._wake = Flag()
        self._stop_at: float | None = None
        self._chores = {self._renew: RENEW_SECONDS, **chores}
        self._dispatcher = Thread(target=self._dispatch, name="chat-dispatcher", daemon=True)

    def start(self) -> None:
        self._dispatcher.start()

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        """Let running work end. What does not in time is taken up again after a restart."""
        self._stop_at = time.monotonic() + DRAIN_SECONDS
        self.wake()
        self._dispatcher.join()

    def _dispatch(self) -> None:
        due = dict.fromkeys(self._chores, 0.0)
        while self._stop_at is None or (self._running and time.monotonic() < self._stop_at):
            self._wake.clear()
            try:
                self._pass_on_cancellations()
                self._fill_free_places()
                for chore, interval in self._chores.items():
                    if time.monotonic() >= due[chore]:
                        due[chore] = time.monotonic() + interval
                        chore()
            except Exception:
                log.exception("dispatch_failed")
                time.sleep(RENEW_SECONDS)
            time.sleep(POLL_SECONDS if self._intake.is_crowded() else REST_SECONDS)
            self._wake.wait(POLL_SECONDS)

    def _pass_on_cancellations(self) -> None:
        if running := self._running.copy():
            for job_id in self._inbox.cancelled(list(running)):
                running[job_id][1].set()

    def _fill_free_places(self) -> None:
        running = list(self._running)
        free = self._count - len(running)
        if self._stop_at is None and free:
            # Answers can wait and acknowledgements cannot, and both need Python's one lock.
            for job in self._inbox.lease(1 if self._intake.is_crowded() else free, running):
                self._running[job.id] = (job, Flag())
                Thread(target=self._work, args=self._running[job.id], daemon=True).start()

    def _renew(self) -> None:
        with self._releasing:
            if jobs := [job for job, _ in self._running.copy().values()]:
                self._inbox.renew(jobs)

    def _work(self, job: Job, cancel: Flag) -> None:
        try:
            with structlog.contextvars.bound_contextvars(ticket=job.ticket):
                wait = self._handle(job, cancel)
            if wait is None:
                self._inbox.finish(job)
            else:
                with self._releasing:
                    self._inbox.retry(job, wait)
                    del self._running[job.id]
        except Exception:  # the lease runs out, and the event is tried again
            log.exception("event_not_settled", ticket=job.ticket)
        finally:
            if self._running.get(job.id, (None,))[0] is job:
                del self._running[job.id]
            self.wake()
