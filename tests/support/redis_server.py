"""A real Redis server that keeps nothing on disk."""

import shutil
import socket
import subprocess

import pytest

from tests.support.chat.office import wait_for
from tests.support.postgres import free_port


class Redis:
    def __init__(self):
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        wait_for(self._listens)

    def crash(self):
        self._process.kill()
        self._process.wait()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0


def require_redis():
    pytest.importorskip("dramatiq", reason="the redis extra is not installed")
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed: no redis-server on PATH")


@pytest.fixture(scope="module")
def redis_server():
    require_redis()
    with Redis() as server:
        yield server
