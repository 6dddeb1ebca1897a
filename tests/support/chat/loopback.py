"""What the stand-ins for Slack and Teams share: an HTTP server, a clock and a transcript."""

import json
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import RLock, Thread


@dataclass
class User:
    id: str
    address: str
    guest: bool = False
    outsider: bool = False
    blocked: bool = False  # takes no direct message
    deactivated: bool = False


@dataclass
class Channel:
    id: str
    members: list[User]
    shared: bool = False
    group_chat: bool = False


@dataclass
class Message:
    """Something that Steward sent, as a person sees it."""

    conversation: str
    thread: str = ""
    id: str = ""
    texts: list[str] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)
    buttons: dict[str, dict] = field(default_factory=dict)  # by label
    picture: bytes = b""
    file: tuple[str, bytes] | None = None
    only_for: str = ""  # the one user who sees it
    earlier: list["Message"] = field(default_factory=list)  # what it was before each edit
    raw: dict = field(default_factory=dict)

    @property
    def text(self):
        return "\n".join(self.texts)

    @property
    def everything(self):
        """All that it ever carried, whether shown or not."""
        file = self.file[1].decode(errors="replace") if self.file else ""
        raw = json.dumps(self.raw, ensure_ascii=False)
        return raw + file + "".join(version.everything for version in self.earlier)


class Rejected(Exception):
    def __init__(self, code, status=200, headers=None):
        self.code, self.status, self.headers = code, status, headers or {}


class Server(ThreadingHTTPServer):
    request_queue_size = 512


class StandIn:
    """A subclass answers `respond(method, path, headers, body)` with status, body and headers."""

    def __init__(self):
        self.users = {}
        self.channels = {}
        self.messages = []
        self.calls = []  # the name of each operation
        self.violations = []  # requests that broke a documented limit of size or form
        self.strict = True  # enforces rate limits and the card schema
        self.lock = RLock()
        self._failures = defaultdict(deque)
        self._windows = defaultdict(deque)
        self._skipped = 0
        self._server = Server(("127.0.0.1", 0), _handler_of(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def now(self):
        return time.monotonic() + self._skipped

    def let_time_pass(self, seconds):
        """People pause between messages; a test need not."""
        self._skipped += seconds

    def fail(self, operation, rejection, times=1):
        self._failures[operation].extend([rejection] * times)

    def begin(self, operation):
        self.calls.append(operation)
        if self._failures[operation]:
            raise self._failures[operation].popleft()

    def limit(self, key, calls, seconds):
        window = self._windows[key, seconds]
        while window and window[0] <= self.now() - seconds:
            window.popleft()
        if self.strict and len(window) >= calls:
            wait = int(window[0] + seconds - self.now()) + 1
            raise Rejected("ratelimited", 429, {"Retry-After": str(wait)})
        window.append(self.now())

    def require(self, holds, rule, rejection):
        if not holds:
            self.violations.append(rule)
            raise rejection

    def edit(self, old, new):
        new.earlier = [*old.earlier, old]
        self.messages[self.messages.index(old)] = new


def send(port, method, path, body=b"", headers=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def _handler_of(stand_in):
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with stand_in.lock:
                status, value, headers = stand_in.respond(
                    self.command, self.path, self.headers, body
                )
            content = json.dumps(value).encode()
            self.send_response(status)
            sizes = {"Content-Type": "application/json", "Content-Length": len(content)}
            for name, text in (sizes | headers).items():
                self.send_header(name, str(text))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_PUT = answer

        def log_message(self, *_):
            pass

    return Handler
