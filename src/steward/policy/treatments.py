"""How one grant treats each column of a table."""

from collections.abc import Set

from steward.catalog.entries import PiiType
from steward.catalog.model import Column, Table
from steward.policy.access import Treatment
from steward.policy.file import Grant

DATED_KINDS = ("date", "timestamp", "instant")
YEAR_KINDS = (*DATED_KINDS, "text")  # what the `year` mask can be put on

_DEFAULT_MASKS: dict[PiiType, Treatment] = {
    "email": Treatment.DOMAIN,
    "phone": Treatment.LAST4,
    "card": Treatment.LAST4,
    "iban": Treatment.LAST4,
    "birth_date": Treatment.YEAR,
}
_PARTIAL_MASKS = (Treatment.DOMAIN, Treatment.LAST4)
_RANKS = {treatment: rank for rank, treatment in enumerate(Treatment)}


def rank(treatment: Treatment) -> int:
    """0 for the clearest."""
    return _RANKS[treatment]


def shows_no_more(treatment: Treatment, other: Treatment) -> bool:
    """Whether it reveals nothing that the other hides. Two partial masks reveal different parts."""
    if other in (treatment, Treatment.CLEAR):
        return True
    return rank(treatment) >= max(rank(other), rank(Treatment.REDACT))


def grant_treatments(grant: Grant, table: Table, not_pii: Set[str]) -> dict[str, Treatment]:
    """`not_pii` holds table.column in lower case."""
    stated = _stated(grant, table, not_pii)
    return {c.name: stated.get(c.name) or default_mask(c) for c in table.columns}


def unscanned_columns(grant: Grant, table: Table, not_pii: Set[str]) -> frozenset[str]:
    """Those that the policy says are clear, rather than clear for want of a tag."""
    # `not_pii` takes a tag back, so a column that was scanned before its tag is scanned again.
    late = {f"{table.name}.{c.name}".lower() for c in table.columns if c.scan_before_tag}
    stated = _stated(grant, table, not_pii - late if late else not_pii)
    return frozenset(name for name, treatment in stated.items() if treatment == Treatment.CLEAR)


def late_tagged_columns(grant: Grant, table: Table, not_pii: Set[str]) -> frozenset[str]:
    """Those that the grant showed scanned, and now masks only because they have been tagged."""
    late = frozenset(column.name for column in table.columns if column.scan_before_tag)
    return late.difference(_stated(grant, table, not_pii)) if late else late


def default_mask(column: Column) -> Treatment:
    masks = {_DEFAULT_MASKS.get(tag, Treatment.REDACT) for tag in column.pii} or {Treatment.CLEAR}
    mask = masks.pop() if len(masks) == 1 else Treatment.REDACT
    if mask in _PARTIAL_MASKS and column.scan_before_tag == "all":
        return Treatment.REDACT  # any part of any cell may be something that the scan hid
    return Treatment.REDACT if mask == Treatment.YEAR and column.kind not in DATED_KINDS else mask


def _stated(grant: Grant, table: Table, not_pii: Set[str]) -> dict[str, Treatment]:
    exempt = {
        column.name: Treatment.CLEAR
        for column in table.columns
        if grant.pii == "clear" or f"{table.name}.{column.name}".lower() in not_pii
    }
    return exempt | {
        c.name: how for name, how in grant.columns.items() if (c := table.column(name))
    }
