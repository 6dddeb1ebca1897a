"""Warns of a new PII tag that masks nothing, because the policy has cleared its column."""

import sqlalchemy as sa

from steward.catalog import tables
from steward.policy.admin.tagging import written_tag
from steward.policy.store import PolicyStore

_WRITTEN = tables.written.c


def cleared_tag_warnings(store: PolicyStore, since: int) -> list[str]:
    """Returns a warning for each column under `not_pii` that got a tag after version `since`."""
    version = store.catalogs.current().version
    if version == since:
        return []
    return [
        f"{name} is tagged as {tag} in {file}, but is not masked, since the policy lists it under "
        "`not_pii`. To mask it, remove it from that list."
        for name in sorted(store.resolve(lambda resolver: resolver.definitions.not_pii))
        for file, tag in sorted(_tags_on(store, name, version) - _tags_on(store, name, since))
    ]


def _tags_on(store: PolicyStore, name: str, version: int) -> set[tuple[str, str]]:
    """Returns each file that tags the column in that version, with its tag."""
    table, _, column = name.rpartition(".")
    query = sa.select(_WRITTEN.file, _WRITTEN.body).where(
        tables.in_version(tables.written, version),
        _WRITTEN.section == "tables",
        sa.func.lower(_WRITTEN.name) == table,
    )
    with store.state.connect() as connection:
        rows = connection.execute(query).all()
    return {(file, tag) for file, body in rows if (tag := written_tag(body, column))}
