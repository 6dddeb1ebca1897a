"""Finds the two dates between which a table's rows last, and what its versions are versions of."""

from steward.agent.tasks.intent import Field
from steward.catalog.entries import Finding, FindingKind
from steward.catalog.model import Table
from steward.catalog.view import CatalogView
from steward.catalog.words import name_words

_STARTS = frozenset(
    "start started begin began hire hired join joined joining signup opened activated enrolled "
    "subscribed".split()
)
_LEAVING = frozenset(
    "leave leaving left exit termination terminated resigned resignation offboarded quit".split()
)
_ENDS = _LEAVING | frozenset(
    "end ended closed canceled cancelled cancellation churn churned deactivated".split()
)
# The end of one of these is not the end of the row.
_STAGES = frozenset("trial probation period billing cycle planned expected".split())


def standing_findings(table: Table, kind: FindingKind) -> list[Finding]:
    """Returns the findings of that kind that are open or confirmed."""
    found = (each for each in table.findings if each.kind == kind)
    return [each for each in found if table.settled.get(each.name, True)]


def lifetime_of(view: CatalogView, name: str) -> tuple[Field, Field] | None:
    """Returns the start and the end that ingest found, or else those that the names suggest."""
    table = view.whole_table(name)
    if table is None:
        return None
    if any(each.kind == "span" for each in table.findings):
        pairs = [each.columns for each in standing_findings(table, "span")]
    else:
        starts, ends = _dates(table, _STARTS), _dates(table, _ENDS)
        pairs = [(*starts, *ends)] if len(starts) == len(ends) == 1 and starts != ends else []
    if len(pairs) != 1 or not all(view.column(table.name, date) for date in pairs[0]):
        return None
    return Field(table=table.name, name=pairs[0][0]), Field(table=table.name, name=pairs[0][1])


def versioned_id(view: CatalogView, name: str) -> str | None:
    """Returns the column that the versions of one thing share, if the table has versions."""
    table = view.whole_table(name)
    ids = (each.columns[0] for each in standing_findings(table, "versions")) if table else ()
    return next((column for column in ids if view.column(name, column)), None)


def is_leaving(column: str) -> bool:
    """Whether it is the date on which a person leaves."""
    return not _LEAVING.isdisjoint(name_words(column))


def is_end(column: str) -> bool:
    return not _ENDS.isdisjoint(name_words(column))


def holds_people(table: Table, end: str) -> bool:
    return is_leaving(end) or any("name" in column.pii for column in table.columns)


def _dates(table: Table, words: frozenset[str]) -> list[str]:
    return [
        column.name
        for column in table.columns
        if column.kind in ("date", "timestamp", "instant")
        if words.intersection(name_words(column.name))
        if _STAGES.isdisjoint(name_words(column.name))
    ]
