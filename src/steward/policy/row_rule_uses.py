"""Tells what a person's result rests on: their statement, and the row rules that limit it."""

from collections.abc import Iterator
from functools import cached_property

from sqlglot import exp

from steward.catalog.drift.model import REPEATS, Premise, Verdict
from steward.catalog.drift.uses import Uses
from steward.catalog.drift.watch import Watch
from steward.catalog.model import Table
from steward.policy.access import Access, RowCondition

# A rule only asks whether a row has a match, so a second match changes nothing.
_HARMLESS = (*REPEATS, "one", "versions")


class UsesUnderRules(Uses):
    def __init__(self, sql: str, access: Access) -> None:
        super().__init__(sql, access.catalog)
        self._conditions = [
            (table, condition)
            for table in self.tables.values()
            for condition in _conditions_on(table, access)
        ]

    @property
    def under_broken_rule(self) -> list[str]:
        """The tables of which the person misses rows, since a rule no longer fits the catalog."""
        return sorted({table.name for table, condition in self._conditions if condition.is_broken})

    def rest_on(self, fault: Verdict) -> bool:
        rules = () if fault.premise.kind in _HARMLESS else self._rules
        return super().rest_on(fault) or any(rule.need(fault.premise) for rule in rules)

    def premises(self, watch: Watch) -> Iterator[Premise]:
        yield from super().premises(watch)
        for rule in self._rules:
            yield from (each for each in rule.premises(watch) if each.kind == "matches")

    @cached_property
    def _rules(self) -> list[Uses]:
        dialect = self._catalog.dialect
        return [
            Uses(f"SELECT 1 FROM {_source(table).sql(dialect)} WHERE {rule.sql}", self._catalog)
            for table, rule in self._conditions
        ]


def _conditions_on(table: Table, access: Access) -> list[RowCondition]:
    found = access.table(table.name)
    conditions = [grant.condition for grant in found.grants] if found else []
    return list(filter(None, conditions)) if all(conditions) else []


def _source(table: Table) -> exp.Table:
    parts = (exp.to_identifier(part, quoted=True) for part in reversed(table.path))
    return exp.table_(next(parts), db=next(parts, None), catalog=next(parts, None))
