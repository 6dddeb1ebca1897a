"""Who gains or loses what between two states of the policy and the directory."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from steward.policy.access import TableAccess, Treatment
from steward.policy.admin.state import PolicyState
from steward.policy.admin.wording import rows_in_words
from steward.policy.audience import covers
from steward.policy.definitions import IndexedRole
from steward.policy.file import Deny, Grant
from steward.policy.subject_access import SubjectAccess
from steward.policy.subjects import Subject
from steward.policy.treatments import rank
from steward.policy.validation import Tables

Effect = Literal["gains", "loses"]


@dataclass(frozen=True)
class Change:
    subject: str
    effect: Effect
    what: str  # a table, a table.column, or "download"
    detail: str = ""


def preview(before: PolicyState, after: PolicyState) -> Iterator[Change]:
    """Conditions are compared as text, so a reworded one shows as both a gain and a loss."""
    old, new = ({(s.kind, s.id): s for s in state.subjects()} for state in (before, after))
    tables = Tables(after.catalog)
    retagged = before.resolver.definitions.not_pii ^ after.resolver.definitions.not_pii
    terms_of = cache(_terms)
    for key in old | new:
        was = before.resolver.access(old.get(key, Subject(*key)))
        now = after.resolver.access(new.get(key, Subject(*key)))
        if was.fingerprint == now.fingerprint:
            continue
        # Only a table that a changed grant or deny names can differ.
        held_before, held_after = (
            {
                (term, held.min_group_size, repr(held.seat.attributes))
                for held in access.holdings
                for term in terms_of(held.role)
            }
            for access in (was, now)
        )
        names = {name for (name, _), _, _ in held_before ^ held_after}
        names |= {name.rpartition(".")[0] for name in retagged}
        touched = {table.name for name in names for table in tables.matching(name)}
        yield from _changes(was, now, sorted(touched))


def _terms(role: IndexedRole) -> list[tuple[str, str]]:
    entries: list[Grant | Deny] = [*role.entry.grants, *role.entry.deny]
    return [
        (table, type(entry).__name__ + entry.model_dump_json(exclude={"tables"}))
        for entry in entries
        for table in entry.tables
    ]


def _changes(was: SubjectAccess, now: SubjectAccess, tables: list[str]) -> Iterator[Change]:
    if was.may_download != now.may_download:
        yield Change(now.subject, "gains" if now.may_download else "loses", "download")
    for name in tables:
        old, new = was.table(name), now.table(name)
        if old and new:
            for effect, what, detail in _differences(old, new, now.catalog.dialect):
                yield Change(now.subject, effect, what, detail)
        elif only := old or new:
            yield Change(now.subject, "gains" if new else "loses", name, rows_in_words(only))


def _differences(
    old: TableAccess, new: TableAccess, dialect: str
) -> Iterator[tuple[Effect, str, str]]:
    ways: dict[Effect, tuple[TableAccess, TableAccess]] = {"gains": (old, new), "loses": (new, old)}
    for effect, (less, more) in ways.items():
        same_rows = covers(less, more, [], dialect)
        if not same_rows:
            detail = f"from {rows_in_words(old)} to {rows_in_words(new)}"
            yield effect, f"rows of {new.table.name}", detail
        for column in (column.name for column in new.table.columns):
            clearer = rank(_clearest(more, column)) < rank(_clearest(less, column))
            if clearer or (same_rows and not covers(less, more, [column], dialect)):
                was, now = _clearest(old, column), _clearest(new, column)
                detail = f"from {was} to {now}" if was != now else "in some rows, or in free text"
                yield effect, f"{new.table.name}.{column}", detail


def _clearest(access: TableAccess, column: str) -> Treatment:
    return min((grant.treatments[column] for grant in access.grants), key=rank)
