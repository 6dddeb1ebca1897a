"""The metrics and dimensions that drafts have saved, as one reply changes them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.document import combined
from steward.bot.service.drafting.proposal import Proposal, Section, dropped_mark, is_taken, settled
from steward.bot.service.drafting.replies import NotAReply
from steward.bot.service.drafting.things import Ground
from steward.bot.service.drafting.vocabulary import is_one_of
from steward.catalog.findings import Entries
from steward.catalog.layers import REMOVED
from steward.catalog.words import spoken

NAMED: tuple[Section, ...] = ("metrics", "dimensions")
_ROWS = ("filter", "time", "rate_date")


class Saved:
    def __init__(self, ground: Ground, drafted: Mapping[str, Entries]) -> None:
        """`drafted` has them by section and name, as they are written."""
        self._ground = ground
        self._before = dict(_visible(ground, drafted))
        self._now = list(self._before.values())
        self._marks: list[Entries] = []
        self.written: list[Proposal] = []  # what the reply changed or added

    def find(self, word: str) -> Proposal | None:
        found = [each for each in self._now if is_one_of(word, each.words)]
        found.sort(key=lambda each: not is_one_of(word, each.words[:1]))
        return next(iter(found), None)

    def aggregates(self) -> list[Proposal]:
        return [each for each in self._now if "table" in each.entry]

    def accept(self, proposal: Proposal) -> None:
        """Takes one that was kept as it was offered."""
        self._now.append(proposal)

    def put(
        self, new: Proposal, old: Proposal | None = None, *, with_averages: bool = True
    ) -> None:
        """Saves it in place of `old`. Its words are taken from the others."""
        if not new.words:
            raise NotAReply(f"{old.name if old else 'It'} would have no name. Drop it, or name it.")
        if is_taken(self._ground, new) and (new.section, new.name) not in self._before:
            raise NotAReply(f"The name {new.name} is in use outside the draft. Choose another.")
        for other in [each for each in self._now if each is not old]:
            words = tuple(word for word in other.words if not is_one_of(word, new.words))
            if not words:
                raise NotAReply(f"{other.name} has no other name. Add: drop {other.words[0]}")
            if words != other.words:
                self._replace(other, replace(other, words=words))
        self._replace(old, new)
        if old and with_averages:
            self._move_averages(old, new)

    def drop(self, proposal: Proposal) -> None:
        self._marks += [settled(proposal.table, proposal.id, False)] if proposal.id else []
        self._take_out(proposal)

    def _take_out(self, proposal: Proposal) -> None:
        self._now = [each for each in self._now if each is not proposal]
        self.written = [each for each in self.written if each is not proposal]

    def with_names(self, formula: str) -> str:
        """Returns the formula with each metric under its name, whichever word it was given by."""
        return self._renamed(formula, {w: each.name for each in self._now for w in each.words})

    def entries(self) -> Entries:
        """Returns what differs from the catalog."""
        names = {(each.section, each.name) for each in self._now}
        untouched = list(self._before.values())
        parts = [each.entries() for each in self._now if each not in untouched]
        for (section, name), old in self._before.items():
            if (section, name) not in names and old not in self._now:
                parts.append({section: {name: {REMOVED: True}}})
                parts.append(settled(old.table, dropped_mark(name), False))
        return combined(*parts, *self._marks)

    def _replace(self, old: Proposal | None, new: Proposal) -> None:
        if old:
            self._take_out(old)
        self._now.append(new)
        self.written.append(new)
        if not old or old.name == new.name or old.section != "metrics":
            return
        for each in list(self._now):
            entry, parts = self._following(each.entry, old.name, new.name), each.parts
            parts = {name: self._following(e, old.name, new.name) for name, e in parts.items()}
            if (entry, parts) != (each.entry, each.parts):
                self._replace(each, replace(each, entry=entry, parts=parts))

    def _following(self, entry: Entries, old: str, new: str) -> Entries:
        if "formula" in entry:
            return entry | {"formula": self._renamed(entry["formula"], {old: new})}
        return entry | {"of": new} if entry.get("of") == old else entry

    def _renamed(self, formula: str, names: Mapping[str, str]) -> str:
        if not (tree := self._tree(formula)):
            return formula
        is_changed = False
        for node in list(tree.find_all(exp.Column)):
            name = next((n for word, n in names.items() if is_one_of(node.name, [word])), node.name)
            if name != node.name:
                node.set("this", sql.column(name).this)
                is_changed = True
        return tree.sql(self._ground.view.dialect) if is_changed else formula

    def _move_averages(self, old: Proposal, new: Proposal) -> None:
        """An average of a total's amount goes on having that total's rows and date."""
        total = self._tree(old.entry.get("sql", ""))
        if not isinstance(total, exp.Sum) or _rows(old) == _rows(new) or old.table != new.table:
            return
        for each in [e for e in self._now if e.table == old.table and _rows(e) == _rows(old)]:
            mean = self._tree(each.entry.get("sql", ""))
            mean = mean.this if isinstance(mean, exp.Div) and mean.find(exp.Count) else mean
            is_mean = mean and (isinstance(mean, exp.Avg) or mean.parent)
            if mean and is_mean and mean.this == total.this:
                entry = {key: value for key, value in each.entry.items() if key not in _ROWS}
                self._replace(each, replace(each, entry=entry | _rows(new)))

    def _tree(self, text: str) -> exp.Expr | None:
        try:
            return sqlglot.parse_one(text, dialect=self._ground.view.dialect)
        except SqlglotError:
            return None


def _rows(proposal: Proposal) -> Entries:
    return {key: proposal.entry[key] for key in _ROWS if key in proposal.entry}


def _visible(
    ground: Ground, drafted: Mapping[str, Entries]
) -> Iterator[tuple[tuple[str, str], Proposal]]:
    view = ground.view
    homes = {
        "metrics": {m.name: view.tables_of(m.name)[0] for m in view.metrics() if not m.hidden},
        "dimensions": {d.name: d.reads[0].table for d in view.dimensions() if d.reads},
    }
    for section in NAMED:
        for name, entry in drafted[section].items():
            if table := homes[section].get(name):
                words = (spoken(name), *_listed(entry.get("synonyms", ())))
                keys = {key: value for key, value in entry.items() if key != "synonyms"}
                yield (section, name), Proposal(table, "", section, words, keys)


def _listed(value: Any) -> Collection[str]:
    return [value] if isinstance(value, str) else list(map(str, value))
