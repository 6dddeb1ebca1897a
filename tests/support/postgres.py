"""A real Postgres server for tests: one per test process, one fresh database per test."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def find_binaries():
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(debian, key=lambda path: float(path.parts[-3]), default=None)
    return newest.parent if newest else None


class Postgres:
    """A server of its own, which can crash and come back. Any login is trusted."""

    def __init__(self, binaries, *settings):
        self._binaries = binaries
        # Not under pytest's folder, which the postgres account cannot enter.
        self._temporary = tempfile.TemporaryDirectory(prefix="steward-postgres-")
        self.folder = Path(self._temporary.name)
        self.log = self.folder / "log"
        port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{port}"  # without a database
        self._options = f"-p {port} -h 127.0.0.1 -k {self.folder} "
        self._options += " ".join(f"-c {setting}" for setting in ("fsync=off", *settings))
        self._account = []
        if os.geteuid() == 0:  # Postgres refuses to run as root
            shutil.chown(self.folder, "postgres")
            runuser = shutil.which("runuser") or "/usr/sbin/runuser"
            self._account = [runuser, "-u", "postgres", "--"]

    def __enter__(self):
        self._run(
            "initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_):
        with self._temporary:
            self.crash()

    def start(self):
        self._run("pg_ctl", "-o", self._options, "-l", self.log, "-w", "start")

    def crash(self):
        self._run("pg_ctl", "-m", "immediate", "-w", "stop")

    def _run(self, program, *arguments):
        command = [*self._account, self._binaries / program, "-D", self.folder / "data", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{program} failed:\n{done.stdout}{done.stderr}")


@contextmanager
def running_postgres(binaries, *settings):
    with Postgres(binaries, *settings) as server:
        yield server.url


@contextmanager
def fresh_database(server):
    import psycopg

    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield f"{server}/{name}"
    finally:
        with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
            admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def postgres_server():
    pytest.importorskip("psycopg", reason="the postgres extra is not installed")
    binaries = find_binaries()
    if binaries is None:
        pytest.skip("Postgres is not installed: no initdb on PATH or in /usr/lib/postgresql")
    with running_postgres(binaries) as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    """The superuser's URL of a new, empty database."""
    with fresh_database(postgres_server) as url:
        yield url
