"""Clients and a browser for the console. Import the `browser` fixture into a conftest to use it."""

import re
import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from fastapi.testclient import TestClient

from steward.bot.console.app import create_console
from steward.bot.service.chat.service import ChatService

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()


class Client(TestClient):
    def send_form(self, path, /, **fields):
        """Posts as a page's form would, with the session's CSRF token."""
        if not hasattr(self, "csrf"):
            self.csrf = re.search(r'name="csrf" value="(\w+)"', self.get("/signin").text)[1]
        return self.post(path, data={"csrf": self.csrf, **fields})


class Console:
    """People get their duties from the policy, as in `users: {ann: {duties: [reviewer]}}`."""

    def __init__(self, project):
        self.project = project
        self.app = create_console(ChatService(project))
        self.app.state.site.patience = 60  # so that a busy machine shows no progress instead
        self.passes = self.app.state.site.passes

    def client(self, person=None, **options):
        client = Client(self.app, "http://127.0.0.1", **options)
        if person:
            self.project.refresh()
            client.cookies.set("steward_session", self.passes.new_session(person, "test"))
        return client

    def api(self, person, *scopes):
        token = self.passes.new_token(person, "test", scopes, 1)
        return self.client(headers={"Authorization": f"Bearer {token}"})

    @contextmanager
    def page(self, browser, person, viewport=DESKTOP):
        """A signed-in Playwright page. A script error or a breach of the CSP fails the test."""
        with serving(self.app) as url, browser.new_context(base_url=url, viewport=viewport) as tab:
            if person:
                secret = self.passes.new_session(person, "test")
                tab.add_cookies([{"name": "steward_session", "value": secret, "url": url}])
            page, logged = tab.new_page(), []
            page.on("console", lambda message: logged.append(message.text))
            page.on("pageerror", lambda error: logged.append(str(error)))
            yield page
            assert [line for line in logged if "responded with a status" not in line] == []


@contextmanager
def serving(app, listener=None):
    with listener or socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # as `steward serve` does
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path, args=QUIET) as launched:
            yield launched


# Not for the whole session: Playwright keeps an event loop running, which other tests' would meet.
@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with chromium() as launched:
        yield launched
