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


def preview(
    before: PolicyState, after: PolicyState, has_time: Callable[[], bool] = lambda: True
) -> Iterator[Change]:
    """Conditions are compared as text, so a reworded one shows as both a gain and a loss."""
    old, new = ({(s.kind, s.id): s for s in state.subjects()} for state in (before, after))
    tables = Tables(after.catalog)
    retagged = before.resolver.definitions.not_pii ^ after.resolver.definitions.not_pii
    terms_of = cache(_terms)
    names_user = cache(
        lambda role: any("user" in (g.rows or "").lower() for g in role.entry.grants)
    )
    worked_out: dict[object, list[Change]] = {}  # people who hold the same get the same

    def held(access: SubjectAccess) -> frozenset[tuple[IndexedRole, int, str]]:
        return frozenset(
            (h.role, h.min_group_size, _values(h.seat, names_user(h.role))) for h in access.holdings
        )

    def work_out(was: SubjectAccess, now: SubjectAccess) -> list[Change]:
        # Only a table that a changed grant or deny names can differ.
        terms_before, terms_after = (
            {(term, *how) for role, *how in held(access) for term in terms_of(role)}
            for access in (was, now)
        )
        names = {term[0] for term, *_ in terms_before ^ terms_after}
        names |= {name.rpartition(".")[0] for name in retagged}
        touched = sorted({table for name in names for table in tables.names(name)})
        return list(_changes(was, now, touched, has_time))

    for key in old | new:
        then, later = old.get(key, Subject(*key)), new.get(key, Subject(*key))
        had, has = _standing(before, then), _standing(after, later)
        yield from (Change(later.id, "gains", what) for what in sorted(has - had))
        yield from (Change(later.id, "loses", what) for what in sorted(had - has))
        was, now = before.resolver.access(then), after.resolver.access(later)
        if was.fingerprint == now.fingerprint:
            continue
        if not has_time():
            yield Change(later.id, "unlisted", "")
            continue
        if (alike := (held(was), held(now))) not in worked_out:
            worked_out[alike] = work_out(was, now)
        yield from (replace(change, subject=later.id) for change in worked_out[alike])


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
    was: SubjectAccess, now: SubjectAccess, tables: list[str], has_time: Callable[[], bool]
) -> Iterator[Change]:
    if was.may_download != now.may_download:
        yield Change(now.subject, "gains" if now.may_download else "loses", "download")
    for name in tables:
        if not has_time():
            yield Change(now.subject, "unlisted", "")
            return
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
