"""What a statement reads, measures, groups by and filters on, so that two can be compared."""

from typing import NamedTuple

from sqlglot import exp

from steward.agent.review.statement import Statement
from steward.catalog.view import CatalogView

_DATED = ("date", "timestamp", "instant")


class Outline(NamedTuple):
    tables: frozenset[str] = frozenset()
    measured: frozenset[str] = frozenset()
    grouped: frozenset[str] = frozenset()
    filtered: frozenset[str] = frozenset()
    dated: frozenset[str] = frozenset()  # the filtered columns that are dates


def outline_of(sql: str, view: CatalogView) -> Outline:
    statement = Statement.parsed(sql, view)
    if statement is None:
        return Outline()
    tree = statement.tree
    tests = [test for test in statement.conditions() if test.find(exp.Literal, exp.Boolean)]
    filtered = [origin for test in tests for origin in statement.origins(test)]
    sums = tree.find_all(exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Median, exp.Distinct)
    measured = {str(origin) for call in sums for origin in statement.origins(call)}
    keys = [
        group.parent.selects[int(key.name) - 1] if key.is_int else key
        for group in tree.find_all(exp.Group)
        if isinstance(group.parent, exp.Select)
        for key in group.expressions
    ]
    return Outline(
        tables=frozenset(t.name for n in tree.find_all(exp.Table) if (t := statement.table(n))),
        measured=frozenset(measured - set(map(str, filtered))),
        grouped=frozenset(str(origin) for key in keys for origin in statement.origins(key)),
        filtered=frozenset(str(origin) for origin in filtered if origin.column.kind not in _DATED),
        dated=frozenset(str(origin) for origin in filtered if origin.column.kind in _DATED),
    )


def has_intent(found: Outline, expected: Outline) -> bool:
    return expected.measured <= found.measured and expected.grouped <= found.grouped


def differences(found: Outline, expected: Outline) -> list[str]:
    """In tables and filters: the faults that shift a figure one way."""
    return [
        *(f"lacks the table {name}" for name in sorted(expected.tables - found.tables)),
        *(f"adds the table {name}" for name in sorted(found.tables - expected.tables)),
        *(f"lacks a filter on {name}" for name in sorted(expected.filtered - found.filtered)),
        *(f"adds a filter on {name}" for name in sorted(found.filtered - expected.filtered)),
        *(f"is not dated by {name}" for name in sorted(expected.dated - found.dated)),
    ]
