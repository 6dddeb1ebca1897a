"""The real server on a loopback port, and people who talk to it through one platform."""

import socket
import time
from contextlib import contextmanager
from functools import cache
from threading import Event, Thread
from unittest.mock import patch

import yaml

from steward.bot.console.app import create_console
from steward.bot.server.platforms import chat_service
from steward.bot.server.run import http_server, running
from steward.bot.service.project import Project


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def console_on_first_request(service):
    """Its routes are slow to build, and few tests of chat visit one."""
    console = cache(lambda: create_console(service))

    async def app(scope, receive, send):
        await console()(scope, receive, send)

    return app


class Office:
    def __init__(self, folder, platform):
        self.folder = folder
        self.platform = platform
        self.analyst, self.north, self.south, self.stranger, self.admin = (
            platform.add_user(name) for name in ("analyst", "north", "south", "stranger", "admin")
        )
        staff = [self.analyst, self.north, self.south, self.stranger]
        self.cleared, self.north_only, self.uncleared = (
            platform.add_channel(name, staff) for name in ("cleared", "north", "uncleared")
        )
        self.settings = {
            platform.name: platform.settings,
            "chat": {
                "contact": "the data desk",
                "admins": [f"{platform.name}:{self.admin.id}"],
                "progress_after_seconds": 120,
            },
        }

    def write_settings(self, **chat):
        settings = self.settings | {"chat": self.settings["chat"] | chat}
        (self.folder / "steward.yaml").write_text(yaml.safe_dump(settings))

    @contextmanager
    def open(self, work=True, **chat):
        self.write_settings(**chat)
        with Project(self.folder) as self.project, socket.create_server(("127.0.0.1", 0)) as port:
            self.service = chat_service(self.project)
            self.platform.port = port.getsockname()[1]
            with patch("steward.bot.server.app.create_console", console_on_first_request):
                server = http_server(self.service)
            thread = Thread(target=server.run, args=[[port]])
            with running(self.service, work=work):
                thread.start()
                try:
                    yield self
                finally:
                    server.should_exit = True
                    thread.join()

    @contextmanager
    def warehouse_held(self):
        """Queries wait until the block ends or they are cancelled. Yields: one has begun."""
        gateway, begun, released = self.project.gateway, Event(), Event()
        run = gateway.run

        def held(sql, request, **options):
            begun.set()
            wait_for(lambda: released.is_set() or (request.cancel and request.cancel.is_set()))
            return run(sql, request, **options)

        gateway.run = held
        try:
            yield begun
        finally:
            released.set()

    @contextmanager
    def editing_policy(self):
        path = self.folder / "policy.yaml"
        policy = yaml.safe_load(path.read_text())
        yield policy
        path.write_text(yaml.safe_dump(policy))

    def act(self, payloads, wait=True):
        self.platform.let_time_pass(10)
        for payload in payloads:
            status, body = self.platform.deliver(payload)
            assert status == 200, body
        if wait:
            self.settle()

    def settle(self):
        wait_for(lambda: not self.service.inbox.pending())

    def mention(self, user, channel, text, thread="", wait=True):
        payloads, thread = self.platform.mentioning(user, channel, text, thread)
        self.act(payloads, wait)
        return thread

    def reply(self, user, channel, text, thread, to=None, wait=True):
        self.act(self.platform.replying(user, channel, text, thread, to), wait)

    def write(self, user, text):
        """Send a direct message, and return the reply."""
        self.act(self.platform.writing_directly(user, text))
        return self.direct(user)[-1]

    def press(self, user, message, label, wait=True):
        self.act(self.platform.pressing(user, message, label), wait)

    def fill_in(self, user, message, label, text):
        self.act(self.platform.filling_in(user, message, label, text))

    def public(self, channel):
        """The replies that everyone in the channel can read, without files and pictures."""
        return [m for m in self.all_in(channel.id) if m.texts and not m.only_for]

    def direct(self, user):
        return [m for m in self.all_in(self.platform.direct_id(user)) if m.texts]

    def told(self, user):
        """The last thing that only this person saw."""
        direct = self.platform.direct_id(user)
        theirs = [
            m for m in self.platform.messages if user.id == m.only_for or m.conversation == direct
        ]
        return [message.text for message in theirs if message.texts][-1]

    def files(self, user):
        self.act(self.platform.accepting_files(user))
        return [m.file for m in self.all_in(self.platform.direct_id(user)) if m.file]

    def all_in(self, conversation):
        return [m for m in list(self.platform.messages) if m.conversation == conversation]

    def audited(self, kind):
        return [record for record in self.project.audit.records() if record.kind == kind]
