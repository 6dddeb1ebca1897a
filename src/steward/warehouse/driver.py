"""What every engine's driver offers the gateway."""

from dataclasses import dataclass
from threading import Event
from typing import Any, Protocol

from steward.warehouse.activity import PastQuery, TablePath, TableState
from steward.warehouse.schema import TableSchema

LARGEST_RESULT = 500_000_000  # bytes, for Steward's own work, such as sampling a table


@dataclass(frozen=True)
class GovernedQuery:
    """A statement that passed the guard and is in the audit log. Only the gateway builds one."""

    sql: str
    audit_id: int
    max_rows: int
    roles: tuple[str, ...] = ()  # the subject's Steward roles, which may map to a warehouse role
    cancel: Event | None = None
    answer_id: str = ""
    max_bytes: int = LARGEST_RESULT

    @property
    def ids(self) -> dict[str, int | str]:
        """What the warehouse's own history shows of it. They go into a comment, so only words."""
        answer = {"answer_id": self.answer_id} if self.answer_id.isalnum() else {}
        return {"audit_id": self.audit_id, **answer}

    @property
    def tag(self) -> str:
        named = (f"{name.removesuffix('_id')} {value}" for name, value in self.ids.items())
        return " ".join(("steward", *named))


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    truncated: bool
    query_id: str | None = None  # the warehouse's own id


class Driver(Protocol):
    """Thread-safe; connects on first use. Every failure is a `WarehouseError`."""

    dialect: str  # sqlglot's name for it

    def execute(self, query: GovernedQuery) -> Rows: ...

    def estimate_bytes(self, query: GovernedQuery) -> int | None:
        """An upper bound on what the query would scan, where the engine can tell."""

    def read_schema(self) -> tuple[TableSchema, ...]: ...

    def read_states(self) -> dict[TablePath, TableState]:
        """Of the tables that the engine can tell something about."""

    def read_history(self, days: int, limit: int) -> list[PastQuery] | None:
        """The most frequent statements of others; None where the engine keeps none."""

    def data_version(self) -> str:
        """Changes when the data may have. Runs no query."""

    def close(self) -> None: ...
