"""The review of one quarter: its activity, the access that went unused, and sign-offs."""

import hashlib
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from pyroaring import BitMap64

from steward.audit.entry import Entry
from steward.audit.finder import Finder, newest
from steward.audit.index import union
from steward.audit.rows import Record, indexable, timestamp
from steward.audit.search import Filter
from steward.audit.terms import TRIAL, read_term, subject_term
from steward.bot.service.compliance.chain import verify_recorded
from steward.bot.service.compliance.past_access import PastAccess
from steward.bot.service.compliance.quarter import Quarter
from steward.bot.service.project import Project
from steward.core.errors import ConfigError, StewardError
from steward.policy.holdings import current, holdings_of
from steward.policy.subjects import Subject

COUNTED = ("query", "export", "policy_change", "erasure")
LONGEST_NOTE = 2_000
VERIFICATIONS_READ = 20


class BrokenChain(StewardError):
    """The log does not verify, so a review of it cannot simply be signed."""


class UnusedGrant(NamedTuple):
    role: str
    grant: int
    tables: str
    holders: int


class Review:
    """Grants and their holders are those at the quarter's end."""

    def __init__(self, project: Project, finder: Finder, quarter: Quarter) -> None:
        self._project, self._finder, self.quarter = project, finder, quarter
        self.past = PastAccess(project, quarter.last_moment)
        self.wanted = Filter(since=quarter.start, before=quarter.end)
        self.ids = finder.matches(self.wanted)
        kinds = finder.index.each("kind", (*COUNTED, "delivery"), self.ids)
        trials = finder.index.ids(TRIAL, within=self.ids)
        self._trial_queries = self.ids & trials & kinds.get("query", BitMap64())
        self._real = self.ids - trials
        self.kinds = {k: self._real & kinds.get(k, BitMap64()) for k in (*COUNTED, "delivery")}

    @cached_property
    def idle(self) -> list[str]:
        """People and channels that held a grant and used none."""
        holders = {subject.id for each in self._holders.values() for subject in each}
        return [s.id for s in self.past.subjects if s.id in holders and not self._uses[s.id]]

    @cached_property
    def unused(self) -> list[UnusedGrant]:
        """Those of which no holder read any table."""
        found = []
        for name, role in self.past.state.policy.roles.items():
            holders = self._holders[name]
            used = union([self._uses[subject.id] for subject in holders])
            for position, grant in enumerate(role.grants, 1):
                tables = [read_term(table.name) for table in self.past.tables.of(grant)]
                is_used = used.intersect(self._finder.index.ids(*tables, within=used))
                if current(grant.expires, self.past.moment) and not is_used:
                    found.append(UnusedGrant(name, position, ", ".join(grant.tables), len(holders)))
        return found

    @cached_property
    def digest(self) -> str:
        """Of what a reviewer signs. It stays the same until the access or its use changes."""
        held = [(s.id, [(x.group, x.attributes) for x in s.seats]) for s in self.past.subjects]
        roles = {name: [s.id for s in each] for name, each in self._holders.items()}
        tables = self.past.state.catalog.version
        signed = (str(self.quarter), self.past.text, tables, held, roles, self.unused, self.idle)
        return hashlib.sha256(repr(signed).encode()).hexdigest()

    @cached_property
    def sign_offs(self) -> list[Record]:
        ids = self._finder.matches(Filter(kind="sign_off", since=self.quarter.start))
        return [r for r in self._finder.records(ids) if r.details["quarter"] == str(self.quarter)]

    def sign_off(self, by: Entry, note: str, seen: str, despite_broken_chain: bool = False) -> int:
        """Verifies the whole log, records the sign-off, and returns its record's id.

        `seen` is the digest of the review as the reviewer read it. If the log does not verify,
        it raises `BrokenChain`, unless the reviewer accepts that and says why in the note.
        """
        if seen != self.digest:
            raise ConfigError("The review has changed since you opened it. Read it again.")
        if len(note) > LONGEST_NOTE:
            raise ConfigError(f"The note is longer than {LONGEST_NOTE:,} characters.")
        report = verify_recorded(self._project, by)
        if not report.intact and not (despite_broken_chain and note.strip()):
            raise BrokenChain(
                f"{self.quarter} is not signed off: the audit log does not verify, so this review "
                f"may be missing records or resting on altered ones. {report.problems[0].message} "
                "Find the cause with `steward audit verify`. To sign all the same, explain it in "
                "the note, and tick the box in the console or pass --despite-broken-chain."
            )
        details = {
            "quarter": str(self.quarter),
            "digest": seen,
            "through": self.through,
            "chain": "intact" if report.intact else "broken",
        }
        entry = replace(by, kind="sign_off", details=details, note=note)
        return self._project.audit.append(replace(entry, policy_version=self.past.version))

    @property
    def through(self) -> str:
        return timestamp(self.past.moment)

    def summary(self) -> dict[str, Any]:
        denied = self._finder.index.ids(("decision", "deny"), within=self.ids)
        return {
            "quarter": str(self.quarter),
            "through": self.through,
            "policy_version": self.past.version,
            "catalog_version": self.past.state.catalog.version,
            "caveats": self.caveats,
            "records": {"all": len(self.ids), "denied": len(self._real & denied)}
            | {kind: len(self.kinds[kind]) for kind in COUNTED}
            | {"trial": len(self._trial_queries)},
            "chain_broken": self.is_chain_broken,
            "unused_grants": [grant._asdict() for grant in self.unused],
            "idle": self.idle,
            "digest": self.digest,
            "sign_offs": [
                {
                    "by": record.subject,
                    "operator": record.operator,
                    "at": timestamp(record.recorded_at),
                    "through": record.details["through"],
                    "note": record.note,
                    "record": record.id,
                    "still_matches": record.details["digest"] == self.digest,
                    "chain": record.details.get("chain", "not checked"),
                }
                for record in self.sign_offs
            ],
        }

    @cached_property
    def is_chain_broken(self) -> bool:
        """Whether the latest recorded verification found a fault."""
        ids = newest(self._finder.matches(Filter(kind="verification")), VERIFICATIONS_READ)
        ended = [r.outcome for r in self._finder.records(ids) if r.outcome != "started"]
        return ended[:1] == ["broken"]

    @cached_property
    def caveats(self) -> list[str]:
        found = [self.past.caveat] if self.past.caveat else []
        if self.is_chain_broken:
            found.append("The audit log did not verify when last checked, so this may be wrong.")
        pruned = self._finder.matches(Filter(kind="retention"))
        for record in self._finder.records([pruned.max()] if pruned else []):
            if (cut := record.details["before"]) > timestamp(self.quarter.start):
                found.append(f"Records before {cut[:10]} were deleted, so some use may not show.")
        return found

    @cached_property
    def _holders(self) -> dict[str, list[Subject]]:
        """Of each role that has grants."""
        role_named = self.past.state.resolver.definitions.role
        found: dict[str, list[Subject]] = {name: [] for name in self.past.state.policy.roles}
        for subject in self.past.subjects:
            holdings = holdings_of(subject, role_named, self.past.moment)
            for name in {held.role.name for held in holdings if held.role.entry.grants}:
                found[name].append(subject)
        return found

    @cached_property
    def _uses(self) -> dict[str, BitMap64]:
        """A person's queries, or the replies that were posted in a channel."""
        index = self._finder.index
        people = index.each("subject", within=self.ids)
        places = index.each("delivered_to", self.past.state.policy.channels, self.ids)
        found: dict[str, BitMap64] = defaultdict(BitMap64)
        for subject in self.past.subjects:
            if subject.kind == "channel" and (ids := places.get(indexable(subject.id))):
                found[subject.id] = ids & self.kinds["delivery"]
            elif ids := people.get(subject_term(subject.id)[1]):
                found[subject.id] = ids & self.kinds["query"]
        return found
