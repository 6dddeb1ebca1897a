"""Lineage the other way round. The database does the scan, so no catalog is loaded whole."""

import json

import sqlalchemy as sa

from steward.catalog.model import Table
from steward.catalog.tables import entries


def built_from(state: sa.Engine, name: str) -> list[str]:
    """The current tables that have this one in their lineage. It knows nothing of access."""
    body = entries.c.body
    query = sa.select(body).where(
        entries.c.kind == "table",
        entries.c.removed_in.is_(None),
        body.contains('"lineage":'),
        body.contains(json.dumps(name, ensure_ascii=False), autoescape=True),
    )
    with state.connect() as connection:
        tables = map(Table.model_validate_json, connection.scalars(query))
        return sorted(table.name for table in tables if name in table.lineage)
