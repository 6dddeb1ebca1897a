"""One turn of a draft, as every surface shows it."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from steward.bot.service.drafting.proposal import Proposal
from steward.catalog.entries import Finding
from steward.catalog.findings import Entries
from steward.catalog.model import Join
from steward.catalog.routes import Route
from steward.knowledge_ingest.store import digest

Kind = Literal["overview", "findings", "proposals", "choice", "golden", "done"]

HINTS: dict[Kind, str] = {
    "overview": "Write as much as you like on one line, or reply none.",
    "findings": "Say which are right: all · none · all but 2 and 5 · only 1 · all; unsure 3",
    "proposals": (
        "Say which to keep: all · none · all but 3 and 5 · only 1-4. Add changes after a "
        "semicolon: 2 is called turnover; 4 is also called takings; 5 where status = 'paid'. "
        "What is saved goes by its name: turnover dated by paid_at; drop turnover"
    ),
    "choice": "Reply with one number, the name of any other metric, or none.",
    "golden": "Say which to keep: all · none · all but 3 and 5",
    "done": "",
}


class Fork(NamedTuple):
    """The ways from one table to another, each by the join that it begins with."""

    end: str
    ways: dict[Join, Route]
    likely: Join | None


@dataclass(frozen=True)
class Item:
    """Its texts are plain, and may come from the warehouse."""

    table: str
    id: str  # what the table's `settled` calls it
    title: str
    figure: str = ""  # today's; for a finding, the one either way
    definition: str = ""
    words: tuple[str, ...] = ()
    note: str = ""  # the evidence, or where it comes from
    sql: str = ""  # the statement that gave the figure
    subject: Finding | Proposal | Fork | None = None
    case: dict[str, Any] = field(default_factory=dict)  # a golden question
    alike: tuple[str, ...] = ()  # other tables for which the same answer is kept

    @property
    def is_likely(self) -> bool:
        """Whether the evidence points to yes."""
        if isinstance(self.subject, Fork):
            return bool(self.subject.likely)
        return isinstance(self.subject, Finding) and self.subject.supported


class Said(NamedTuple):
    """What one part of a reply writes, and how that is shown back."""

    entries: Entries
    shown: Item
    default: Join | None = None  # the way that a table's bare name is now to take


@dataclass(frozen=True)
class Step:
    kind: Kind
    title: str
    items: tuple[Item, ...] = ()
    words: tuple[str, ...] = ()  # those whose meaning a choice settles

    @property
    def hint(self) -> str:
        return HINTS[self.kind]

    @property
    def mark(self) -> str:
        """It changes if a number would stand for something else."""
        return digest(self.kind, [(i.table, i.id, i.title, i.definition) for i in self.items])

    def public_json(self) -> dict[str, Any]:
        keys = ("title", "table", "definition", "words", "note", "figure", "sql")
        items = [
            {"number": number, **{key: getattr(item, key) for key in keys}}
            for number, item in enumerate(self.items, start=1)
        ]
        return {"kind": self.kind, "title": self.title, "items": items, "hint": self.hint}
