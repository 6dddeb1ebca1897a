"""A policy store over a small catalog, with no warehouse behind it."""

from textwrap import dedent

import pytest

from steward.audit.log import AuditLog
from steward.catalog.store import CatalogStore
from steward.core.state import open_state
from steward.policy.resolver import utc_now
from steward.policy.store import PolicyStore
from steward.warehouse.schema import ColumnSchema, TableSchema
from tests.support.state import migrated_url

TABLES = {
    "customers": "id INTEGER, state TEXT, email TEXT, born DATE, tax_id TEXT",
    "orders": "id INTEGER, customer_id INTEGER, amount INTEGER",
    "staff": "id INTEGER, team TEXT, login TEXT, salary INTEGER",
    "hr.payroll": "staff_id INTEGER, paid INTEGER",
}
CATALOG = """
tables:
  customers:
    columns: {email: {pii: email}, born: {pii: birth_date}, tax_id: {pii: national_id}}
joins:
  - {many: orders.customer_id, one: customers.id}
"""


def schema_of(tables):
    return [
        TableSchema(
            name,
            tuple(name.split(".")) if "." in name else ("main", name),
            tuple(ColumnSchema(*column.split(" ", 1)) for column in columns.split(", ")),
        )
        for name, columns in tables.items()
    ]


def open_store(folder, url=None, clock=utc_now, dialect="duckdb"):
    """Each call stands for another process on the same state database."""
    state = open_state(url or migrated_url(folder))
    return PolicyStore(state, CatalogStore(state, dialect), AuditLog(state, b"key"), clock)


def publish(store, folder, tables=TABLES, catalog=CATALOG):
    (folder / "catalog").mkdir(exist_ok=True)
    (folder / "catalog" / "catalog.yaml").write_text(catalog)
    store.catalogs.publish(folder / "catalog", schema_of(tables))


def activate(store, policy):
    return store.import_text(dedent(policy), "policy.yaml", "operator:test", "")


@pytest.fixture
def store(tmp_path):
    opened = open_store(tmp_path)
    publish(opened, tmp_path)
    yield opened
    opened.state.dispose()
