"""How one grant treats each column of a table."""

from collections.abc import Set

from steward.catalog.entries import PiiType
from steward.catalog.model import Column, Table
from steward.policy.access import Treatment
from steward.policy.file import Grant

DATED_KINDS = ("date", "timestamp", "instant")

_DEFAULT_MASKS: dict[PiiType, Treatment] = {
    "email": Treatment.DOMAIN,
    "phone": Treatment.LAST4,
    "card": Treatment.LAST4,
    "iban": Treatment.LAST4,
    "birth_date": Treatment.YEAR,
}
_RANKS = {treatment: rank for rank, treatment in enumerate(Treatment)}


def rank(treatment: Treatment) -> int:
    """0 for the clearest."""
    return _RANKS[treatment]


def grant_treatments(grant: Grant, table: Table, not_pii: Set[str]) -> dict[str, Treatment]:
    """`not_pii` holds table.column in lower case."""
    named = {c.name: how for name, how in grant.columns.items() if (c := table.column(name))}
    treatments = {}
    for column in table.columns:
        exempt = grant.pii == "clear" or f"{table.name}.{column.name}".lower() in not_pii
        treatment = named.get(column.name) or (Treatment.CLEAR if exempt else default_mask(column))
        # The column's type can change after the policy is imported.
        fits = treatment != Treatment.YEAR or column.kind in DATED_KINDS
        treatments[column.name] = treatment if fits else Treatment.REDACT
    return treatments


def default_mask(column: Column) -> Treatment:
    masks = {_DEFAULT_MASKS.get(tag, Treatment.REDACT) for tag in column.pii} or {Treatment.CLEAR}
    return masks.pop() if len(masks) == 1 else Treatment.REDACT
