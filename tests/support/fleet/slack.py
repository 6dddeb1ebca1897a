"""Slack's stand-in on a bad day."""

from contextlib import contextmanager

from tests.support.chat.loopback import Rejected
from tests.support.chat.slack import Slack

SLOW_DOWN = Rejected("ratelimited", 429, {"Retry-After": "1"})
BROKEN = Rejected("internal_error", 500)


class UnsteadySlack(Slack):
    def __init__(self):
        super().__init__()
        self.strict, self.page = False, 1000
        self.rejected = 0
        self.receipts_to_lose = 0
        self.unconfirmed = []  # messages that it posted and then answered with a 500
        self._outage = None

    @contextmanager
    def answering_only(self, rejection):
        self._outage = rejection
        try:
            yield
        finally:
            self._outage = None

    def begin(self, operation):
        if self._outage:
            self.rejected += 1
            raise self._outage

    def chat_postMessage(self, channel, thread_ts="", **content):
        receipt = super().chat_postMessage(channel, thread_ts, **content)
        if self.receipts_to_lose and "Working on it" not in content["text"]:
            self.receipts_to_lose -= 1
            self.unconfirmed.append(self.messages[-1])
            raise BROKEN
        return receipt
