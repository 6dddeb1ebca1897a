"""Reads and changes access lists. Each change is audited in the same transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.catalog.documents import source_name
from steward.core.state import exclusive
from steward.policy import versions
from steward.policy.documents.readers import checked_reader
from steward.policy.documents.tables import readers
from steward.policy.store import LOCK, PolicyStore


class AccessLists:
    def __init__(self, policies: PolicyStore) -> None:
        self._policies = policies

    def checked(self, written: Collection[str]) -> list[str]:
        return self._policies.resolve(
            lambda resolver: sorted({checked_reader(w, resolver.definitions) for w in written})
        )

    def every(self) -> dict[int, list[str]]:
        found = defaultdict(list)
        with self._policies.state.connect() as connection:
            for reader, document in connection.execute(sa.select(readers).order_by("reader")):
                found[document].append(reader)
        return found

    def replace(self, documents: Iterable[int], checked: Collection[str], actor: Entry) -> None:
        with exclusive(self._policies.state, LOCK) as connection:
            for document in documents:
                removal = readers.delete().filter_by(document=document)
                before = sorted(connection.scalars(removal.returning(readers.c.reader)))
                for reader in checked:
                    connection.execute(readers.insert(), {"reader": reader, "document": document})
                entry = replace(
                    actor,
                    kind="document_change",
                    reads={source_name(document): ()},
                    details={"action": "access", "before": before, "after": list(checked)},
                )
                self._policies.audit.append(entry, connection)
            versions.move_revision(connection)
