"""Finds the two dates between which a table's rows last, by their names."""

from steward.agent.tasks.intent import Field
from steward.catalog.model import Table
from steward.catalog.words import name_words

_STARTS = frozenset(
    "start started begin began hire hired join joined joining signup opened activated enrolled "
    "subscribed".split()
)
_LEAVING = frozenset("leave leaving left exit termination terminated resigned resignation".split())
_ENDS = _LEAVING | frozenset(
    "end ended closed canceled cancelled cancellation churn churned deactivated".split()
)
# The end of one of these is not the end of the row.
_STAGES = frozenset("trial probation period billing cycle planned expected".split())


def lifetime_of(table: Table) -> tuple[Field, Field] | None:
    """Returns the start and the end, if the table has just one of each."""
    starts, ends = _dates(table, _STARTS), _dates(table, _ENDS)
    return (starts[0], ends[0]) if len(starts) == len(ends) == 1 and starts != ends else None


def is_leaving(column: str) -> bool:
    """Whether it is the date on which a person leaves."""
    return not _LEAVING.isdisjoint(name_words(column))


def _dates(table: Table, words: frozenset[str]) -> list[Field]:
    return [
        Field(table=table.name, name=column.name)
        for column in table.columns
        if column.kind in ("date", "timestamp", "instant")
        if words.intersection(name_words(column.name))
        if _STAGES.isdisjoint(name_words(column.name))
    ]
