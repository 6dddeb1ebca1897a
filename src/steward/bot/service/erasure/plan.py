"""What an erasure will change, and the trail that leads from erased words to their copies."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.bot.service.erasure.target import Target, has_phrase, normalized
from steward.core.sequences import batches

KEYS_IN_A_STATEMENT = 1000

# What a preview counts, in its order: each kind's name in the singular and the plural.
KINDS = {
    "records": ("record in the audit log", "records in the audit log"),
    "answers": ("stored answer, with its trace", "stored answers, with their traces"),
    "quotations": ("quotation in another answer", "quotations in other answers"),
    "messages": ("message that waits for an answer", "messages that wait for an answer"),
    "requests": ("open request or handed-over question", "open requests or handed-over questions"),
    "memories": ("memory", "memories"),
    "recipes": ("recipe", "recipes"),
    "dashboards": ("dashboard", "dashboards"),
    "tiles": ("tile of a dashboard", "tiles of dashboards"),
    "settings": (
        "name, period or filter of a dashboard",
        "names, periods or filters of dashboards",
    ),
    "schedules": ("digest or alert", "digests or alerts"),
    "cases": ("golden question", "golden questions"),
    "grades": ("graded question in an eval run", "graded questions in eval runs"),
    "trials": ("trial of a memory", "trials of memories"),
    "downloads": ("downloaded report", "downloaded reports"),
    "passages": ("passage of a document", "passages of documents"),
    "annotations": ("annotation in the catalog", "annotations in the catalog"),
    "reasons": ("reason for a policy change", "reasons for policy changes"),
    "tokens": ("token's name", "tokens' names"),
    "unreadable": ("item that an earlier mask key sealed", "items that an earlier mask key sealed"),
}


@dataclass
class Plan:
    target: Target
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)  # what others will notice, and what stays
    names: list[str] = field(default_factory=list)  # people's words, so only for an operator
    authors: set[str] = field(default_factory=set)  # of the audit records that are asked for

    records: list[int] = field(default_factory=list)  # audit records that are asked for
    copies: list[int] = field(default_factory=list)  # audit records that repeat erased words
    forgotten: list[int] = field(default_factory=list)  # memories
    files: dict[Path, bytes | None] = field(default_factory=dict)  # None removes the file
    first: list[Callable[[Entry], None]] = field(default_factory=list)  # before the statements
    statements: list[sa.Executable] = field(default_factory=list)  # for one transaction

    def count(self, kind: str, number: int = 1) -> None:
        if number:
            self.counts[kind] += number

    def delete(self, column: sa.Column[Any], keys: Collection[Any]) -> None:
        for some in batches(sorted(keys), KEYS_IN_A_STATEMENT):
            self.statements.append(column.table.delete().where(column.in_(some)))

    def update(self, column: sa.ColumnClause[Any], keys: Collection[Any], **values: Any) -> None:
        assert isinstance(column.table, sa.TableClause)
        for some in batches(sorted(keys), KEYS_IN_A_STATEMENT):
            self.statements.append(sa.update(column.table).where(column.in_(some)).values(values))

    def summary(self) -> dict[str, int]:
        return {kind: self.counts[kind] for kind in KINDS if self.counts[kind]}

    def lines(self) -> list[str]:
        """The counts in words, such as "2 memories"."""
        return [f"{number:,} {KINDS[kind][number != 1]}" for kind, number in self.summary().items()]


@dataclass
class Trail:
    """A copy is recognised by where it came from, and never by its words alone.

    Two people who both ask "revenue last month" have not copied each other.
    """

    since: datetime | None = None  # no copy is older than the first erased item
    answers: set[str] = field(default_factory=set)  # erased whole, with their audit records
    showing: set[str] = field(default_factory=set)  # erased, but not their audit records
    # By "memory", "recipe", "dashboard", "schedule" or "proposal": the ids of the erased ones.
    saved: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    # By each erased message, normalized: who wrote it, and who ran it again as themselves.
    authors: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    borrowers: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    public: set[tuple[str, str]] = field(default_factory=set)  # a channel, and a message in it
    statements: set[str] = field(default_factory=set)  # the erased SQL, normalized
    # Of erased items that may have been deleted since: the log and the answers still name them.
    memory_texts: dict[int, str] = field(default_factory=dict)
    recipe_names: set[str] = field(default_factory=set)
    dashboard_names: set[str] = field(default_factory=set)
    retyped: set[str] = field(default_factory=set)  # answers to the same words, typed afresh
    # By dashboard: the erased messages that changed it.
    dashboard_changes: dict[int, list[str]] = field(default_factory=dict)
    # By kind and id: the other answers that saved or changed an item, each with its message.
    savings: dict[tuple[str, int], dict[str, str]] = field(default_factory=dict)

    def begin(self, at: datetime) -> None:
        self.since = min(at, self.since or at)

    def add_message(self, text: str, author: str, channel: str = "") -> None:
        if message := normalized(text):
            self.authors[message].add(author)
            if channel:
                self.public.add((channel, message))

    def is_held_by(self, person: str, text: str) -> bool:
        """Whether the text is an erased message that this person wrote or ran again."""
        message = normalized(text)
        return person in self.authors.get(message, ()) or person in self.borrowers.get(message, ())

    def follow_unlinked(self, kind: str, item: int, owner: str, messages: Iterable[str]) -> bool:
        """Whether a saved item holds an erased message that its owner did not type to save it.

        Then it was made from "this", though no link says so: it is from before links were kept,
        or from a follow-up that has expired. The answers that saved it show it.
        """
        savings = self.savings.get((kind, item), {})
        is_copy = bool(savings) and any(
            self.is_held_by(owner, message) and not has_phrase(list(savings.values()), message)
            for message in messages
        )
        if is_copy:
            self.showing.update(savings)
        return is_copy
