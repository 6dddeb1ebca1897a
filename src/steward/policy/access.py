"""A subject's resolved access: what Casbin decided, in the form that the guard enforces."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot
from steward.catalog.visibility import Visibility

Scalar = str | int | float | bool
Attribute = Scalar | tuple[Scalar, ...]


class Treatment(StrEnum):
    """Clearest first."""

    CLEAR = "clear"
    DOMAIN = "domain"
    LAST4 = "last4"
    YEAR = "year"
    HASH = "hash"
    REDACT = "redact"
    NULLIFY = "nullify"
    HIDDEN = "hidden"


@dataclass(frozen=True)
class RowCondition:
    text: str  # as the policy has it, with its :name placeholders
    values: Mapping[str, Attribute]  # the subject's values for those placeholders
    # Ready to stand in the WHERE of `SELECT … FROM <path> AS <the table's own last name>`:
    # values are literals, and every table has its full path, so no CTE can capture it.
    # It is FALSE when an attribute is missing or empty.
    sql: str
    # For admins, when the text was generated from `follows`. It completes "rows that …".
    words: str = ""
    # It admits no rows because a column that it names, or a join that it follows, has gone.
    is_broken: bool = False


@dataclass(frozen=True)
class GrantAccess:
    role: str
    position: int  # among that role's grants, from 1
    condition: RowCondition | None
    treatments: Mapping[str, Treatment]  # for every ingested column, with denies applied
    unscanned: frozenset[str] = frozenset()  # columns whose free text is shown as it is
    # Columns that it showed scanned until a PII tag masked them. They show no more than they did.
    late_tagged: frozenset[str] = frozenset()


@dataclass(frozen=True)
class TableAccess:
    table: Table
    grants: tuple[GrantAccess, ...]  # at least one
    # Set when the table may be read only through catalog metrics: smaller groups are left out.
    min_group_size: int | None = None


class Access(Visibility, Protocol):
    """Immutable. Tables resolve on demand, so its cost does not grow with the catalog."""

    @property
    def subject(self) -> str:
        """The id in the policy, whichever alias was used."""

    @property
    def roles(self) -> tuple[str, ...]:
        """With the inherited ones."""

    @property
    def catalog(self) -> Snapshot: ...

    @property
    def policy_version(self) -> int: ...

    @property
    def fingerprint(self) -> str:
        """A cache key: equal only for the same subject with the same access and catalog."""

    @property
    def grants_digest(self) -> str:
        """The same as `fingerprint`, whatever the catalog's version."""

    @property
    def may_download(self) -> bool: ...

    @property
    def agent_rows_per_day(self) -> int:
        """How many rows outside programs may get in their name. 0: they may not call at all."""

    @property
    def documents(self) -> frozenset[int]:
        """Those whose access lists admit them."""

    def table(self, name: str) -> TableAccess | None:
        """None if it is unknown, not granted or denied."""

    def why(self, table: str, column: str | None = None) -> str:
        """The role and grant or deny behind a decision, for the audit log and for admins."""
