"""Who gains or loses what between two states of the policy, the directory and the PII tags."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import groupby
from typing import Literal, NamedTuple

from steward.policy.access import TableAccess, Treatment
from steward.policy.admin.slips import is_channel_id
from steward.policy.admin.state import PolicyState
from steward.policy.admin.wording import rows_in_words
from steward.policy.audience import covers
from steward.policy.conditions.bind import NO_ROWS
from steward.policy.definitions import IndexedRole
from steward.policy.file import Deny, Grant
from steward.policy.holdings import holdings_of
from steward.policy.resolver import Resolver
from steward.policy.subject_access import SubjectAccess
from steward.policy.subjects import Seat, Subject
from steward.policy.treatments import rank
from steward.policy.validation import Tables

Effect = Literal["gains", "loses", "unlisted"]  # the last stands for what there was no time for


@dataclass(frozen=True)
class Change:
    subject: str
    effect: Effect
    what: str  # a table, a table.column, "download", "agents", a duty or an alias
    detail: str = ""


class _HeldRole(NamedTuple):
    """All that decides what a role gives to one holder at one moment."""

    role: IndexedRole
    min_group_size: int
    attributes: str
    expired: int  # how many of the role's expiry dates have passed


Held = frozenset[_HeldRole]
_UNLISTED = Change("", "unlisted", "")


def preview(
    before: PolicyState,
    after: PolicyState,
    has_time: Callable[[], bool] = lambda: True,
    retagged: Iterable[str] = (),
) -> Iterator[Change]:
    """Yields each change in access: now, and after each date on which something expires.

    `retagged` names the tables whose PII tags differ between the two states' catalogs.
    Conditions are compared as text, so a reworded one shows as both a gain and a loss.
    """
    old, new = ({(s.kind, s.id): s for s in state.subjects()} for state in (before, after))
    comparison = _Comparison(before, after, has_time, retagged)
    for key in old | new:
        then, later = old.get(key, Subject(*key)), new.get(key, Subject(*key))
        if later.kind == "channel" and not is_channel_id(later.id):
            continue  # no channel has that id, and a warning says so
        had, has = _standing(before, then), _standing(after, later)
        yield from (Change(later.id, "gains", what) for what in sorted(has - had))
        yield from (Change(later.id, "loses", what) for what in sorted(had - has))
        yield from (replace(it, subject=later.id) for it in comparison.changes(then, later))


class _Comparison:
    """People who hold the same get the same, so each case is worked out once."""

    def __init__(
        self,
        before: PolicyState,
        after: PolicyState,
        has_time: Callable[[], bool],
        retagged: Iterable[str],
    ) -> None:
        self._before, self._after, self._has_time = before, after, has_time
        self._tables = Tables(after.catalog)
        self._not_pii = after.resolver.definitions.not_pii
        cleared = before.resolver.definitions.not_pii ^ self._not_pii
        self._retagged = {*retagged, *(name.rpartition(".")[0] for name in cleared)}
        self._retagged |= {table for table, *_ in _holds(before) ^ _holds(after)}
        self._terms = cache(_terms)
        self._names_user = cache(_names_user)
        self._resolver_at = cache(_resolver_at)
        self._by_holdings: dict[object, list[Change]] = {}
        self._by_table: dict[object, list[Change]] = {}

    def changes(self, then: Subject, later: Subject) -> list[Change]:
        """Returns one subject's changes. Those that do not last from now on say when they hold."""
        now = self._after.now
        expiries = _expiries(self._before, then) | _expiries(self._after, later)
        moments = [now, *sorted(moment for moment in expiries if moment > now)]
        positions: dict[Change, set[int]] = defaultdict(set)
        for position, moment in enumerate(moments):
            for change in self._changes_at(moment, then, later):
                positions[change].add(position)
        return [_dated(change, at, moments) for change, at in positions.items()]

    def _changes_at(self, moment: datetime, then: Subject, later: Subject) -> list[Change]:
        held = (self._held(self._before, then, moment), self._held(self._after, later, moment))
        old, new = ({(role.digest, *how) for role, *how in side} for side in held)
        if old == new and not self._retagged:
            return []
        if not self._has_time():
            return [_UNLISTED]
        if held not in self._by_holdings:
            was = self._resolver_at(self._before, moment).access(then)
            now = self._resolver_at(self._after, moment).access(later)
            self._by_holdings[held] = list(self._work_out(was, now, held))
        return self._by_holdings[held]

    def _held(self, state: PolicyState, subject: Subject, moment: datetime) -> Held:
        return frozenset(
            _HeldRole(
                held.role,
                held.min_group_size,
                _values(held.seat, self._names_user(held.role)),
                sum(expiry <= moment for expiry in held.role.expiries),
            )
            for held in holdings_of(subject, state.resolver.definitions.role, moment)
        )

    def _work_out(
        self, was: SubjectAccess, now: SubjectAccess, held: tuple[Held, Held]
    ) -> Iterator[Change]:
        if was.may_download != now.may_download:
            yield Change("", "gains" if now.may_download else "loses", "download")
        if was.agent_rows_per_day != now.agent_rows_per_day:
            if was.agent_rows_per_day:
                yield Change("", "loses", "agents", f"{was.agent_rows_per_day:,} rows a day")
            if now.agent_rows_per_day:
                yield Change("", "gains", "agents", f"{now.agent_rows_per_day:,} rows a day")
        for table in self._tables_at_stake(held):
            if not self._has_time():
                yield _UNLISTED
                return
            case = (table, *(_bearing_on(table, side) for side in held))
            if case not in self._by_table:
                self._by_table[case] = list(_changes(was, now, table, self._not_pii))
            yield from self._by_table[case]

    def _tables_at_stake(self, held: tuple[Held, Held]) -> list[str]:
        """Those that a changed grant or deny names, and those whose rows follow another's."""
        terms_before, terms_after = (
            {
                (term, it.min_group_size, it.attributes)
                for it in side
                for term in self._terms(it.role)
            }
            for side in held
        )
        names = {name for (name, _), _, _ in terms_before ^ terms_after} | self._retagged
        grants = (grant for side in held for it in side for grant in it.role.entry.grants)
        names |= {name for grant in grants if grant.follows for name in grant.tables}
        return sorted({table for name in names for table in self._tables.names(name)})


def _resolver_at(state: PolicyState, moment: datetime) -> Resolver:
    return Resolver(state.resolver.definitions, state.catalog, lambda: moment)


def _expiries(state: PolicyState, subject: Subject) -> set[datetime]:
    """Returns the moments at which one of the subject's roles, or a grant of one, ends."""
    holdings = holdings_of(subject, state.resolver.definitions.role, state.now)
    memberships = (membership for seat in subject.seats for membership in seat.memberships)
    of_grants = {moment for held in holdings for moment in held.role.expiries}
    return of_grants | {membership.expires for membership in memberships if membership.expires}


def _dated(change: Change, positions: Set[int], moments: Sequence[datetime]) -> Change:
    """Adds when the change holds: from each of these positions in `moments` to the next."""
    if len(positions) == len(moments) or change.effect == "unlisted":
        return change
    spans = []
    for holds, run in groupby(range(len(moments)), positions.__contains__):
        if holds:
            span = list(run)
            words = []
            if span[0] > 0:
                words.append(f"after {moments[span[0]]:%Y-%m-%d %H:%M} UTC")
            if span[-1] + 1 < len(moments):
                words.append(f"until {moments[span[-1] + 1]:%Y-%m-%d %H:%M} UTC")
            spans.append(" and ".join(words))
    return replace(change, detail="; ".join(filter(None, (change.detail, ", or ".join(spans)))))


def _holds(state: PolicyState) -> set[tuple[str, ...]]:
    return {(*each.key, *hold) for each in state.stand_ins for hold in each.holds.items()}


def _bearing_on(table: str, held: Held) -> Held:
    bearing = frozenset(
        it for it in held if it.role.grants.find(table) or it.role.denies.find(table)
    )
    follows = any(grant.follows for it in bearing for grant in it.role.entry.grants)
    return held if follows else bearing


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


def _changes(
    was: SubjectAccess, now: SubjectAccess, name: str, not_pii: Set[str]
) -> Iterator[Change]:
    old, new = was.table(name), now.table(name)
    if old and new:
        yield from _differences(old, new, now.catalog.dialect, not_pii)
    elif new:
        yield Change("", "gains", name, rows_in_words(new) + _exposure(new, not_pii))
    elif old:
        yield Change("", "loses", name, rows_in_words(old))


def _differences(
    old: TableAccess, new: TableAccess, dialect: str, not_pii: Set[str]
) -> Iterator[Change]:
    rows = f"from {rows_in_words(old)} to {rows_in_words(new)}"
    if not covers(old, new, [], dialect):
        rows += _exposure(new, not_pii)
    personal = _personal_columns(new, not_pii)
    ways: dict[Effect, tuple[TableAccess, TableAccess]] = {"gains": (old, new), "loses": (new, old)}
    for effect, (less, more) in ways.items():
        same_rows = covers(less, more, [], dialect)
        if not same_rows:
            yield Change("", effect, f"rows of {new.table.name}", rows)
        for column in (column.name for column in new.table.columns):
            clearer = rank(_clearest(more, column)) < rank(_clearest(less, column))
            if clearer or (same_rows and not covers(less, more, [column], dialect)):
                was, now = _clearest(old, column), _clearest(new, column)
                detail = f"from {was} to {now}" if was != now else "in some rows, or in free text"
                if effect == "gains" and now == Treatment.CLEAR and column in personal:
                    detail += "; personal data in clear"
                yield Change("", effect, f"{new.table.name}.{column}", detail)


def _exposure(access: TableAccess, not_pii: Set[str]) -> str:
    """Names the personal data, and the unscanned prose, that these rows show as they are."""
    grants = [g for g in access.grants if g.condition is None or g.condition.sql != NO_ROWS]
    personal = _personal_columns(access, not_pii)
    clear = [c for c in personal if any(g.treatments[c] == Treatment.CLEAR for g in grants)]
    prose = [c.name for c in access.table.columns if c.text_scan == "all" and c.name not in clear]
    unscanned = [name for name in prose if any(name in grant.unscanned for grant in grants)]
    words = f"; personal data in clear: {', '.join(clear)}" if clear else ""
    return words + (f"; free text that is not scanned: {', '.join(unscanned)}" if unscanned else "")


def _personal_columns(access: TableAccess, not_pii: Set[str]) -> list[str]:
    tagged = (column.name for column in access.table.columns if column.pii)
    return [name for name in tagged if f"{access.table.name}.{name}".lower() not in not_pii]


def _clearest(access: TableAccess, column: str) -> Treatment:
    return min((grant.treatments[column] for grant in access.grants), key=rank)
