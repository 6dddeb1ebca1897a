"""A stand-in: a new table or column that resembles one that was there before, its origin."""

from collections.abc import Mapping
from datetime import UTC, datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from steward.catalog.model import Column
from steward.policy.file import Grant
from steward.policy.patterns import is_pattern

# gone: the origin went as the stand-in came. returned: the stand-in is its own origin.
# missing (the origin has gone) and namesake: nothing else ties the two together, so these count
# only for a role that names the origin.
Evidence = Literal[
    "lineage", "values", "columns", "name", "gone", "missing", "namesake", "returned"
]

_EVIDENCE_IN_WORDS: dict[Evidence, str] = {
    "lineage": "it is built from that",
    "values": "its values match",
    "columns": "its columns match",
    "name": "its name is alike",
    "gone": "which has gone",
    "missing": "which has gone",
    "namesake": "it has the same name",
    "returned": "before its rule was removed",
}


class Hold(StrEnum):
    """How a stand-in is kept from a role. It is as strong as the rule on the origin."""

    DENY = "deny"  # it beats every grant of every role
    ALL_GRANTS = "all_grants"  # none of this role's grants gives it
    UNLESS_NAMED = "unless_named"  # only a grant that names it gives it


class Place(BaseModel, frozen=True):
    """A table, or one column of it as it was when ingest saw it."""

    table: str
    column: Column | None = None

    @property
    def name(self) -> str:
        return f"{self.table}.{self.column.name}" if self.column else self.table

    @property
    def key(self) -> tuple[str, str]:
        """The table and the column in lower case. A whole table's column is empty."""
        return self.table.lower(), self.column.name.lower() if self.column else ""

    def is_named_by(self, grant: Grant) -> bool:
        """Whether the grant spells it out, rather than taking it in with a table or a pattern."""
        if self.column:
            return self.column.name.lower() in map(str.lower, grant.columns)
        return self.table.lower() in (name.lower() for name in grant.tables if not is_pattern(name))


class Origin(Place, frozen=True):
    evidence: Evidence
    # Ids and dates recur all over a warehouse. That a restricted table holds them too says
    # nothing, so only a rule on this very column counts.
    is_commonplace: bool = False
    is_category: bool = False  # commonplace for a role that reads the same values elsewhere

    def in_words(self) -> str:
        return f"{self.name} ({_EVIDENCE_IN_WORDS[self.evidence]})"


class StandIn(Place, frozen=True):
    origins: tuple[Origin, ...]
    holds: dict[str, Hold] = {}  # by role
    found_at: datetime = datetime.max.replace(tzinfo=UTC)  # until it is stored

    def is_decided(self, reviewed: Mapping[str, datetime]) -> bool:
        """Whether the policy's `reviewed` covers it. One that is found again is decided again."""
        moment = reviewed.get(self.name.lower())
        return moment is not None and self.found_at <= moment

    @property
    def awaits_return(self) -> bool:
        """Whether it stands in for nothing but its former self."""
        return all(origin.evidence == "returned" for origin in self.origins)

    def is_denied_to(self, role: str) -> bool:
        return self.holds.get(role) is Hold.DENY

    def is_held_from(self, role: str, grant: Grant) -> bool:
        """Whether this grant of the role leaves the stand-in out."""
        hold = self.holds.get(role)
        if hold is Hold.UNLESS_NAMED:
            return not self.is_named_by(grant)
        return hold is not None

    def origins_in_words(self, most: int = 3) -> str:
        listed = " or ".join(origin.in_words() for origin in self.origins[:most])
        more = len(self.origins) - most
        return f"{listed} or {more} more" if more > 0 else listed
