"""Who gains or loses what between two states of the policy and the directory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from steward.policy.access import TableAccess, Treatment
from steward.policy.admin.state import PolicyState
from steward.policy.admin.wording import rows_in_words
from steward.policy.audience import covers
from steward.policy.definitions import IndexedRole
from steward.policy.file import Deny, Grant
from steward.policy.holdings import holdings_of
from steward.policy.subject_access import SubjectAccess
from steward.policy.subjects import Seat, Subject
from steward.policy.treatments import rank
from steward.policy.validation import Tables

Effect = Literal["gains", "loses", "unlisted"]  # the last stands for what there was no time for


@dataclass(frozen=True)
class Change:
    subject: str
    effect: Effect
    what: str  # a table, a table.column, "download", a duty or an alias
    detail: str = ""


Held = frozenset[tuple[IndexedRole, int, str]]  # each role, its smallest group and its values
_UNLISTED = Change("", "unlisted", "")


def preview(
    before: PolicyState, after: PolicyState, has_time: Callable[[], bool] = lambda: True
) -> Iterator[Change]:
    """Conditions are compared as text, so a reworded one shows as both a gain and a loss."""
    old, new = ({(s.kind, s.id): s for s in state.subjects()} for state in (before, after))
    comparison = _Comparison(before, after, has_time)
    for key in old | new:
        then, later = old.get(key, Subject(*key)), new.get(key, Subject(*key))
        had, has = _standing(before, then), _standing(after, later)
        yield from (Change(later.id, "gains", what) for what in sorted(has - had))
        yield from (Change(later.id, "loses", what) for what in sorted(had - has))
        yield from (replace(it, subject=later.id) for it in comparison.changes(then, later))


class _Comparison:
    """People who hold the same get the same, so each case is worked out once."""

    def __init__(
        self, before: PolicyState, after: PolicyState, has_time: Callable[[], bool]
    ) -> None:
        self._before, self._after, self._has_time = before, after, has_time
        self._tables = Tables(after.catalog)
        retagged = before.resolver.definitions.not_pii ^ after.resolver.definitions.not_pii
        self._retagged = {name.rpartition(".")[0] for name in retagged}
        self._terms = cache(_terms)
        self._names_user = cache(_names_user)
        self._by_holdings: dict[object, list[Change]] = {}
        self._by_table: dict[object, list[Change]] = {}

    def changes(self, then: Subject, later: Subject) -> list[Change]:
        held = (self._held(self._before, then), self._held(self._after, later))
        old, new = ({(role.digest, *how) for role, *how in side} for side in held)
        if old == new and not self._retagged:
            return []
        if not self._has_time():
            return [_UNLISTED]
        if held not in self._by_holdings:
            was, now = self._before.resolver.access(then), self._after.resolver.access(later)
            self._by_holdings[held] = list(self._work_out(was, now, held))
        return self._by_holdings[held]

    def _held(self, state: PolicyState, subject: Subject) -> Held:
        return frozenset(
            (held.role, held.min_group_size, _values(held.seat, self._names_user(held.role)))
            for held in holdings_of(subject, state.resolver.definitions.role, state.now)
        )

    def _work_out(
        self, was: SubjectAccess, now: SubjectAccess, held: tuple[Held, Held]
    ) -> Iterator[Change]:
        if was.may_download != now.may_download:
            yield Change("", "gains" if now.may_download else "loses", "download")
        # Only a table that a changed grant or deny names can differ.
        terms_before, terms_after = (
            {(term, size, values) for role, size, values in side for term in self._terms(role)}
            for side in held
        )
        names = {name for (name, _), _, _ in terms_before ^ terms_after} | self._retagged
        for table in sorted({table for name in names for table in self._tables.names(name)}):
            if not self._has_time():
                yield _UNLISTED
                return
            case = (table, *(_bearing_on(table, side) for side in held))
            if case not in self._by_table:
                self._by_table[case] = list(_changes(was, now, table))
            yield from self._by_table[case]


def _bearing_on(table: str, held: Held) -> Held:
    return frozenset(it for it in held if it[0].grants.find(table) or it[0].denies.find(table))


def _names_user(role: IndexedRole) -> bool:
    return any("user" in (grant.rows or "").lower() for grant in role.entry.grants)


def _standing(state: PolicyState, subject: Subject) -> set[str]:
    """Whoever holds an alias gets all that its person has."""
    user = state.policy.users.get(subject.id) if subject.kind == "user" else None
    aliases = {f"the alias {alias}" for alias in (user.aliases if user else ())}
    return aliases | {f"the {duty} duty" for duty in subject.duties}


def _values(seat: Seat, with_user: bool) -> str:
    return repr({name: v for name, v in seat.attributes.items() if with_user or name != "user"})


def _terms(role: IndexedRole) -> list[tuple[str, str]]:
    entries: list[Grant | Deny] = [*role.entry.grants, *role.entry.deny]
    return [
        (table, type(entry).__name__ + entry.model_dump_json(exclude={"tables"}))
        for entry in entries
        for table in entry.tables
    ]


def _changes(was: SubjectAccess, now: SubjectAccess, name: str) -> Iterator[Change]:
    old, new = was.table(name), now.table(name)
    if old and new:
        yield from (Change("", *found) for found in _differences(old, new, now.catalog.dialect))
    elif only := old or new:
        yield Change("", "gains" if new else "loses", name, rows_in_words(only))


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
