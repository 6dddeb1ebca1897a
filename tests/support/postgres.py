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


@contextmanager
def running_postgres(binaries):
    """Yields the server's URL without a database. Any login is trusted."""
    # Not under pytest's folder, which the postgres account cannot enter.
    with tempfile.TemporaryDirectory(prefix="steward-postgres-") as folder:
        account = []
        if os.geteuid() == 0:  # Postgres refuses to run as root
            shutil.chown(folder, "postgres")
            account = [shutil.which("runuser") or "/usr/sbin/runuser", "-u", "postgres", "--"]

        def run(program, *arguments):
            command = [*account, binaries / program, "-D", f"{folder}/data", *arguments]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if done.returncode:
                raise RuntimeError(f"{program} failed:\n{done.stdout}{done.stderr}")

        port = free_port()
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
        run(
            "initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"
        )
        run("pg_ctl", "-o", options, "-l", f"{folder}/log", "-w", "start")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")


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
