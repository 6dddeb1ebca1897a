"""Runs agents' calls on threads, within their limits, with progress and cancellation."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from threading import Event
from weakref import WeakValueDictionary

import anyio

from steward.bot.service.agents.caller import Caller
from steward.bot.service.agents.calls import Call
from steward.bot.service.agents.replies import Reply
from steward.bot.service.agents.tools import Tools
from steward.bot.service.conversations import Conversations
from steward.core.redis_link import RateLimit

MINUTE = 60
HEARTBEAT_SECONDS = 5  # clients give up on a call that stays silent
MAX_CALLS_AT_ONCE = 4  # of one person, in one process. Their others wait

Report = Callable[[str], Awaitable[None]]


class Agents:
    def __init__(self, conversations: Conversations) -> None:
        self._tools = Tools(conversations)
        settings = conversations.project.settings
        self._per_minute = settings.agents.calls_per_minute
        self._rate = RateLimit(settings, "agents", self._per_minute, MINUTE)
        self._threads = anyio.CapacityLimiter(settings.chat.workers)
        self._slots: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def call(self, caller: Caller, call: Call, report: Report | None = None) -> Reply:
        """Cancelling this stops the call's query, and waits for its thread to end."""
        if await self._is_over_rate(caller):
            text = f"A person's agents may call {self._per_minute} times a minute. Wait a minute."
            return call.reply(status="refused", text=text, retry_after_seconds=MINUTE)
        cancel, steps = Event(), asyncio.Queue[str]()
        loop = asyncio.get_running_loop()

        def progress(step: str) -> None:
            loop.call_soon_threadsafe(steps.put_nowait, step)

        work = partial(self._tools.call, caller, call, cancel, progress)
        own_slots = self._slots.setdefault(caller.person, asyncio.Semaphore(MAX_CALLS_AT_ONCE))
        async with anyio.create_task_group() as group:
            group.start_soon(_report_until_cancelled, steps, cancel, report)
            async with own_slots:
                reply = await anyio.to_thread.run_sync(work, limiter=self._threads)
            group.cancel_scope.cancel()
        return reply

    async def _is_over_rate(self, caller: Caller) -> bool:
        """Counts the call. It does so on a thread, since it may ask Redis."""
        if caller.is_local:
            return False
        return not await anyio.to_thread.run_sync(self._rate.allows, caller.person)


async def _report_until_cancelled(
    steps: asyncio.Queue[str], cancel: Event, report: Report | None
) -> None:
    """Reports each step, or the last one again while there is no other.

    A thread cannot be cancelled, so when this task is, it sets `cancel` for the thread to see.
    """
    step = "Working…"
    try:
        while True:
            with anyio.move_on_after(HEARTBEAT_SECONDS):
                step = await steps.get()
            if report:
                await report(step)
    finally:
        cancel.set()
