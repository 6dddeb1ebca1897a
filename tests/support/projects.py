"""Small real projects for tests."""

from textwrap import dedent

import duckdb

from steward.bot.service.project import Project
from steward.policy.request import Request, SystemSubject
from tests.support.state import migrated_url

ADMIN_ONLY = """
roles: {owner: {grants: [{tables: ["*"], pii: clear}], download: true}}
users: {admin: {roles: [owner]}}
"""


def make_project(folder, setup_sql, catalog="", policy="", settings=""):
    """A DuckDB project with the given tables, unscouted: the catalog holds only what is given."""
    (folder / ".steward").mkdir(parents=True)
    (folder / "catalog").mkdir()
    with duckdb.connect(folder / ".steward" / "warehouse.duckdb") as database:
        database.execute(setup_sql)
    (folder / "steward.yaml").write_text(dedent(settings))
    (folder / "catalog" / "catalog.yaml").write_text(dedent(catalog))
    (folder / "policy.yaml").write_text(dedent(policy or ADMIN_ONLY))
    migrated_url(folder / ".steward")
    project = Project(folder)
    schema = project.gateway.read_schema(Request(SystemSubject("ingest")))
    project.catalogs.publish(project.catalog_folder, schema)
    project.policies.sync(project.policy_file)
    return project
