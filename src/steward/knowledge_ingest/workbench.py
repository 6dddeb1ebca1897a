"""What the steps of an ingest share."""

import hmac
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from threading import Event

from steward.catalog.store import CatalogStore
from steward.core.settings.ingest import IngestSettings
from steward.knowledge_ingest.scout.probe import Probe
from steward.knowledge_ingest.store import Facts, digest
from steward.policy.gateway import Gateway
from steward.policy.pii import PiiScanner
from steward.policy.store import PolicyStore
from steward.warehouse.activity import TableState
from steward.warehouse.schema import TableSchema

# Raise it when scouting or the reading of SQL finds something new, so that all is read again.
METHOD = 4
_UNKNOWN = TableState()


@dataclass
class Workbench:
    gateway: Gateway
    catalogs: CatalogStore
    policies: PolicyStore
    folder: Path  # of the catalog's files
    facts: Facts
    pii: PiiScanner
    sketch_key: bytes
    settings: IngestSettings
    workers: int
    progress: Callable[[str, int, int], None]
    deadline: float = 0  # for queries that read rows
    cancel: Event = field(default_factory=Event)

    @property
    def method(self) -> str:
        """Sketches made under different keys cannot be compared, so the key is part of it."""
        return f"{METHOD}-{hmac.new(self.sketch_key, b'method', 'sha256').hexdigest()[:8]}"

    def start_clock(self, share: float) -> None:
        """Gives the next step this share of the budget, and whatever the last one left."""
        now = time.monotonic()
        self.deadline = max(self.deadline, now) + share * 60 * self.settings.budget_minutes

    def probe(self, tables: Sequence[TableSchema], *, is_empty: bool = False) -> Probe:
        draft = None if is_empty else self.catalogs.draft(tables)
        return Probe(self.gateway, draft, self.cancel)


@dataclass
class Listing:
    """The warehouse as it is now."""

    tables: dict[str, TableSchema]
    states: dict[str, TableState]
    method: str  # when it changes, every table is scouted again

    @cached_property
    def shapes(self) -> dict[str, str]:
        return {name: digest(table) for name, table in self.tables.items()}

    def state(self, name: str) -> TableState:
        return self.states.get(name, _UNKNOWN)

    def stamp(self, name: str) -> str | None:
        stamp = self.state(name).stamp
        return stamp and f"{self.shapes[name]} {self.method} {stamp}"
