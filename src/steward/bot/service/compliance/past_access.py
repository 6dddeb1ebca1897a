"""Who could see what at a past moment, under the policy, directory and catalog of that moment."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from steward.audit.search import Filter
from steward.bot.service.project import Project
from steward.policy.access import Treatment
from steward.policy.admin.state import PolicyState
from steward.policy.admin.wording import rows_in_words
from steward.policy.directory import past
from steward.policy.file import PolicyFile, parse_policy
from steward.policy.stand_ins.store import read_stand_ins
from steward.policy.subjects import Subject
from steward.policy.treatments import rank
from steward.policy.validation import Tables


class Sight(NamedTuple):
    """What one subject could see of one table. A column counts at its clearest in any row."""

    table: str
    rows: str
    personal_in_clear: str
    masked_or_hidden: str
    granted_by: str


class PastAccess:
    def __init__(self, project: Project, moment: datetime) -> None:
        self._project, self.moment = project, moment
        versions = [v.version for v in project.policies.history() if v.created_at <= moment]
        self.version = max(versions, default=0)
        self.text = project.policies.text(self.version) if self.version else ""
        policy = parse_policy(self.text, "the policy") if self.version else PolicyFile()
        with project.state.connect() as connection:
            people = past.people_at(connection, moment)
            self._known_since = past.known_since(connection)
            stand_ins = [each for each in read_stand_ins(connection) if each.found_at <= moment]
        catalog = project.catalogs.at(moment)
        self.state = PolicyState(policy, people, catalog, lambda: moment, stand_ins)
        self.tables = Tables(self.state.catalog)

    @cached_property
    def subjects(self) -> list[Subject]:
        return sorted((s for s in self.state.subjects() if s.seats), key=lambda s: s.id.lower())

    @cached_property
    def caveat(self) -> str:
        """Records of syncs that came before any past was kept show that some of it is missing."""
        if self._known_since and self._known_since <= self.moment:
            return ""
        changes = self._project.audit.stream(Filter(kind="policy_change"))
        if any(
            "directory" in change.details
            and self.moment < change.recorded_at
            and (self._known_since is None or change.recorded_at < self._known_since)
            for change in changes
        ):
            return "The directory has changed since, and its past was not kept: groups may differ."
        return ""

    def sights(self, subject: Subject, only: str = "") -> Iterator[Sight]:
        access = self.state.resolver.access(subject)
        grants = (grant for held in access.holdings for grant in held.role.entry.grants)
        named = [only] if only else sorted({t.name for g in grants for t in self.tables.of(g)})
        for found in filter(None, map(access.table, named)):
            shown = [
                (column, min((g.treatments[column.name] for g in found.grants), key=rank))
                for column in found.table.columns
            ]
            yield Sight(
                found.table.name,
                rows_in_words(found),
                ", ".join(c.name for c, how in shown if c.pii and how == Treatment.CLEAR),
                ", ".join(f"{c.name} ({how})" for c, how in shown if how != Treatment.CLEAR),
                "; ".join(dict.fromkeys(f"{g.role}, grant {g.position}" for g in found.grants)),
            )
