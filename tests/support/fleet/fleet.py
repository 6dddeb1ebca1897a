"""Steward as it is deployed: web and worker processes over Postgres and Redis."""

import itertools
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import yaml

from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from tests.support.chat.office import wait_for
from tests.support.fleet.disk import small_disk
from tests.support.fleet.slack import UnsteadySlack
from tests.support.fleet.warehouse import CATALOG, REGIONS, SlowWarehouse
from tests.support.model import scripted_model
from tests.support.postgres import Postgres, find_binaries, free_port
from tests.support.redis_server import Redis

STEWARD = Path(sys.executable).with_name("steward")
ROLES = {
    "analyst": {"grants": [{"tables": ["*"], "pii": "clear"}]},
    "regional": {"grants": [{"tables": ["orders"], "rows": "region IN :regions"}]},
}


class Process(subprocess.Popen):
    def __init__(self, arguments, log):
        self.log, self._cpu = log, 0
        with log.open("w") as output:
            super().__init__([STEWARD, *map(str, arguments)], stderr=output, cwd=log.parent)

    def await_start(self):
        def has_started():
            assert self.poll() is None, self.log.read_text()
            return any(word in self.log.read_text() for word in ('"serving"', '"working"'))

        wait_for(has_started, 180)
        return self

    def megabytes(self):
        pages = Path(f"/proc/{self.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def cpu_seconds(self):
        """Of one that has ended, as last read."""
        if self.returncode is None:
            fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
            self._cpu = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return self._cpu

    def send_signal(self, number):
        self.cpu_seconds()
        super().send_signal(number)


class Fleet:
    def __init__(self, folder, running, people, disk_megabytes, fsync, settings):
        self.folder, self.webs, self.workers, self.ports = folder, [], [], []
        self._names = itertools.count()
        self.postgres = running.enter_context(Postgres(find_binaries(), f"fsync={fsync}"))
        self.disk = running.enter_context(small_disk(self.postgres.folder / "disk", disk_megabytes))
        self.warehouse = SlowWarehouse(running.enter_context(Postgres(find_binaries())))
        self.redis = running.enter_context(Redis())
        self.model = running.enter_context(scripted_model())
        self.slack = running.enter_context(UnsteadySlack())
        # Every second person sees one region, so a leak changes their figures.
        self.people = [self.slack.add_user(f"person{n}") for n in range(people)]
        self.regions = {each.id: REGIONS[n % 4] for n, each in enumerate(self.people[1::2])}
        self.channel = self.slack.add_channel("sales", self.people[:10])
        self._make_project(self._state_url(), settings)
        self.project = running.enter_context(Project(self.pod))
        running.callback(self._end_processes)

    def add_web(self):
        self.ports.append(port := free_port())
        self.webs.append(self._start("serve", "--no-worker", "--port", port))
        return self.webs[-1]

    def add_worker(self):
        self.workers.append(self._start("worker"))
        return self.workers[-1]

    def policy(self):
        users = {
            person.address: {"roles": ["regional"], "attributes": {"regions": [region]}}
            if (region := self.regions.get(person.id))
            else {"roles": ["analyst"]}
            for person in self.people
        }
        channels = {f"slack:{self.channel.id}": {"roles": ["analyst"]}}
        return {"roles": ROLES, "users": users, "channels": channels}

    def _start(self, command, *options):
        log = self.folder / f"{command}-{next(self._names)}.log"
        return Process([command, *options, "--project", self.pod], log)

    def _end_processes(self):
        for process in (*self.webs, *self.workers):
            process.kill()
            process.wait()

    def _state_url(self):
        with psycopg.connect(f"{self.postgres.url}/postgres", autocommit=True) as admin:
            if self.disk:
                shutil.chown(self.disk, "postgres")
                admin.execute(f"CREATE TABLESPACE small LOCATION '{self.disk}'")
            admin.execute(f"CREATE DATABASE state{' TABLESPACE small' if self.disk else ''}")
        return f"{self.postgres.url}/state"

    def _make_project(self, state_url, settings):
        """The processes get a folder with only the settings, as a pod does."""
        sections = {
            "warehouse": {"url": self.warehouse.url, "schemas": ["public"], "pool_size": 8},
            "model": {"name": "scripted", "base_url": self.model.url, "api_key": "none"},
            "slack": self.slack.settings,
        }
        for name, values in settings.items():
            sections[name] = sections.get(name, {}) | values
        shared = {"database_url": state_url, "redis_url": self.redis.url}
        text = yaml.safe_dump(sections | shared | {"mask_key": "m" * 32, "audit_key": "a" * 32})
        source, self.pod = self.folder / "project", self.folder / "pod"
        for folder in (source, source / "catalog", self.pod):
            folder.mkdir()
        for folder in (source, self.pod):
            (folder / "steward.yaml").write_text(text)
        (source / "catalog" / "catalog.yaml").write_text(CATALOG)
        ingest(source)
        with Project(source) as project:
            project.policies.import_text(yaml.safe_dump(self.policy()), "policy", "operator", "")


@contextmanager
def running_fleet(folder, people=8, disk_megabytes=64, fsync=False, **settings):
    with ExitStack() as running:
        yield Fleet(folder, running, people, disk_megabytes, fsync, settings)
