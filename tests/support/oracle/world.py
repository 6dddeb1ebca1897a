"""A real project over given tables, beside the reference that builds each person's copy."""

from contextlib import ExitStack
from dataclasses import replace

import yaml

from steward.bot.service.project import Project
from steward.policy.oracle.inputs import people, read_table
from steward.policy.oracle.reference.copies import Copier
from steward.policy.oracle.reference.engines import DuckDb, Postgres
from steward.policy.oracle.verdict import judge, reply_to
from steward.policy.request import Request, SystemSubject

MASK_KEY = "the mask key of the tests"


class World(ExitStack):
    """On DuckDB, or on the Postgres server at `server`. A table's path is (schema, name) here,
    and the schema `main` is the default one."""

    def __init__(self, folder, tables, server=None, settings=None):
        super().__init__()
        self.dialect = "postgres" if server else "duckdb"
        self._server = server
        self._file = folder / "warehouse.duckdb"
        (folder / "catalog").mkdir(parents=True)
        home = {"main": "public"} if server else {}
        tables = [replace(t, path=(home.get(t.path[0], t.path[0]), t.path[1])) for t in tables]
        self._warehouse = self._engine() if server else None
        self.store(tables)
        url = f"{server}/{self._warehouse.database}" if server else "duckdb:///warehouse.duckdb"
        written = {"mask_key": MASK_KEY, "warehouse": {"url": url}, **(settings or {})}
        (folder / "steward.yaml").write_text(yaml.safe_dump(written))
        catalog = {
            t.name: {"columns": {c.name: {"pii": c.pii[0]} for c in t.columns if c.pii}}
            for t in tables
        }
        (folder / "catalog" / "catalog.yaml").write_text(yaml.safe_dump({"tables": catalog}))
        self.project = self.enter_context(Project(folder))
        self.gateway = self.project.gateway
        schema = self.gateway.read_schema(Request(SystemSubject("ingest")))
        self.project.catalogs.publish(self.project.catalog_folder, schema)
        self._full, self.copy = self._engine(), self._engine()
        self.tables = self.people = self.copier = self._copied = None

    def store(self, tables):
        """Replace the warehouse's data."""
        if self._warehouse:
            self._warehouse.hold(tables)
            return
        draft = self._file.with_suffix(".new")
        with DuckDb("warehouse", str(draft)) as engine:
            engine.hold(tables)
        draft.replace(self._file)

    def govern(self, policy):
        text = yaml.safe_dump(policy)
        self.project.policy_file.write_text(text)
        self.project.policies.import_text(text, "policy.yaml", "operator:test", "")
        self.people = people(self.project.policies, list(policy["users"]))
        if self.tables is None:
            self.tables = [
                read_table(self.gateway, t) for t in self.project.catalogs.current().tables()
            ]
            self.copier = self.copier_of(self.tables)
        self._copied = None

    def copier_of(self, tables):
        return Copier(self._full, tables, MASK_KEY.encode())

    def run(self, sql, person="north"):
        return self.gateway.run(sql, Request(person))

    def rows(self, sql, person="north"):
        return list(self.run(sql, person).rows)

    def reply(self, sql, person):
        return reply_to(self.gateway, sql, Request(person))

    def judge(self, sql, person, reply=None):
        if self._copied != person:
            self.copy.hold(self.copier.copy_for(self.people[person]))
            self._copied = person
        return judge(sql, reply or self.reply(sql, person), self.copy, self.project.pii.scrub)

    def _engine(self):
        engine = Postgres(f"{self._server}/postgres") if self._server else DuckDb("warehouse")
        return self.enter_context(engine)
