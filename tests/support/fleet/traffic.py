"""Questions to a fleet, each with its right figure, and what became of them."""

import itertools
import json
import re
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from http.client import HTTPException

import sqlalchemy as sa

from steward.bot.service.tables import chat_events
from tests.support.chat.loopback import send
from tests.support.chat.office import wait_for
from tests.support.chat.slack import signed
from tests.support.fleet.warehouse import PRODUCTS, revenue

NOT_REPLIES = ("Working on it", "I replied in a direct message")
LATE_ANSWER = "I could not answer this when you asked"
APOLOGIES = {
    "Sorry, something went wrong": "sorry",
    "The query ran past the time limit": "warehouse timeout",
    "The model at": "model timeout",
}


@dataclass
class Asked:
    thread: str
    figure: int
    payload: dict
    refusals: int = 0  # of the request, before it was acknowledged


class Traffic:
    def __init__(self, fleet):
        self._fleet = fleet
        self._numbers = itertools.count()
        self.asked = []  # those that were acknowledged

    def question(self, kind="total"):
        """A total, a table with a `chart`, or a total in words that only the `model` reads."""
        fleet, number = self._fleet, next(self._numbers)
        person = fleet.people[number % len(fleet.people)]
        region, product = fleet.regions.get(person.id), PRODUCTS[number % 11]
        day = date(2024, 1, 1) + timedelta(number % 89)
        text, figure = {
            "total": (f"revenue on {day}", revenue(region, day=day)),
            "chart": ("revenue by product", revenue(region, product)),
            "model": ("what did the tills swallow", revenue(region)),
        }[kind]
        if number % 4 == 0:
            [payload, _], thread = fleet.slack.mentioning(person, fleet.channel, text)
        else:
            thread = fleet.slack.timestamp()
            [payload] = fleet.slack.writing_directly(person, text, thread)
        return Asked(thread, figure, payload)

    def offer(self, asked):
        """Send it once, to one of the web processes. True if that acknowledged it."""
        ports, body = self._fleet.ports, json.dumps(asked.payload)
        port = ports[(len(self.asked) + asked.refusals) % len(ports)]
        with suppress(OSError, HTTPException):
            if send(port, "POST", "/slack/events", body.encode(), signed(body))[0] == 200:
                self.asked.append(asked)
                return True
        asked.refusals += 1
        return False

    def deliver(self, asked):
        """Until it is acknowledged. Slack itself tries for five minutes."""
        while not self.offer(asked):
            assert asked.refusals < 120, "it was never acknowledged"
            time.sleep(1)
        return asked

    def ask(self, count=1, kind="total"):
        return [self.deliver(self.question(kind)) for _ in range(count)]

    def pending(self):
        return self._read(sa.select(sa.func.count()).where(chat_events.c.pending))[0][0]

    def settle(self, seconds=90):
        wait_for(lambda: not self.pending() or time.sleep(0.1), seconds)

    def events(self):
        """The stored event of each question, by thread."""
        stored = {row.key.rpartition(":")[2]: row for row in self._read(sa.select(chat_events))}
        return {asked.thread: stored.get(asked.payload["event"]["ts"]) for asked in self.asked}

    def outcomes(self):
        """By thread, what each reply to the question was: right, wrong or one of the apologies."""
        figures = {asked.thread: asked.figure for asked in self.asked}
        threads = {event.ticket: thread for thread, event in self.events().items() if event}
        found = defaultdict(list)
        for message in list(self._fleet.slack.messages):
            if not message.texts or message.text.startswith(NOT_REPLIES):
                continue
            if LATE_ANSWER in message.text:  # it follows an apology, perhaps in another test
                continue
            # One that went privately instead is known by the answer's id in its buttons.
            ids = re.findall(r"[0-9a-f]{16}", json.dumps(message.buttons))
            thread = message.thread or next((threads[id] for id in ids if id in threads), "")
            found[thread].append(_judged(message, figures.get(thread)))
        return {thread: found[thread] for thread in (*figures, *list(found))}

    def unaudited(self):
        """The queries in the warehouse's own log that the audit log does not hold."""
        ran = self._fleet.warehouse.queries()
        audited = {record.id for record in self._fleet.project.audit.records(kind="query")}
        return [record for record in ran if record not in audited]

    def _read(self, query):
        with self._fleet.project.state.connect() as connection:
            return connection.execute(query).all()


def _judged(message, figure):
    for opening, apology in APOLOGIES.items():
        if opening in message.texts[0]:
            return apology
    shown = " ".join([message.texts[0], *itertools.chain(*message.table)])
    numbers = {int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", shown)}
    return "right" if figure in numbers else f"wrong: {message.text[:200]}"
