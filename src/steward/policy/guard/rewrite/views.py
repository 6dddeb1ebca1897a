"""The subquery that stands for a table: its permitted rows, with the masks applied."""

from collections.abc import Sequence
from dataclasses import dataclass

from steward.policy.access import RowCondition
from steward.policy.guard.copy import Cell, TableCopy
from steward.policy.guard.names import quote
from steward.policy.guard.rewrite.masks import masked

ROW_NUMBER = "steward_row"

# These engines move no expression below an OFFSET. The others have no such barrier.
_HAS_BARRIER = ("duckdb", "postgres")


@dataclass(frozen=True)
class View:
    copy: TableCopy
    columns: frozenset[str]
    sealed: bool = False  # the query could fail on a value, so it must never meet a hidden row
    hints: tuple[str, ...] = ()  # harmless tests of the query's, repeated inside the barrier
    numbered: bool = False

    def sql(self, key: str, dialect: str) -> str:
        copy = self.copy
        name = quote(copy.table.path[-1], dialect)
        admitted = _any_of(copy.conditions)
        items = []
        for column, cell in copy.cells.items():
            if column in self.columns:
                label = quote(column, dialect)
                value = _value(cell, f"{name}.{label}", key, dialect)
                if self.sealed and dialect not in _HAS_BARRIER:
                    value = f"CASE WHEN {admitted} THEN {value} END"
                items.append(value if value == f"{name}.{label}" else f"{value} AS {label}")
        if self.numbered:
            items.append(f"ROW_NUMBER() OVER (ORDER BY (SELECT 1)) AS {ROW_NUMBER}")
        sql = f"SELECT {', '.join(items) or f'1 AS {ROW_NUMBER}'} FROM {path_of(copy, dialect)}"
        sql += f" AS {name}"
        if admitted:
            sql += (
                f" WHERE ({admitted}) AND {' AND '.join(self.hints)}"
                if self.hints
                else f" WHERE {admitted}"
            )
        return f"({sql} OFFSET 0)" if self.sealed and dialect in _HAS_BARRIER else f"({sql})"


def path_of(copy: TableCopy, dialect: str) -> str:
    return ".".join(quote(part, dialect) for part in copy.table.path)


def _value(cell: Cell, stored: str, key: str, dialect: str) -> str:
    *earlier, (last, _) = cell.cases
    otherwise = masked(last, cell, stored, key, dialect)
    cases = "".join(
        f"WHEN {_any_of(conditions)} THEN {masked(treatment, cell, stored, key, dialect)} "
        for treatment, conditions in earlier
    )
    return f"CASE {cases}ELSE {otherwise} END" if cases else otherwise


def _any_of(conditions: Sequence[RowCondition]) -> str:
    texts = list(dict.fromkeys(condition.sql for condition in conditions))
    return texts[0] if len(texts) == 1 else " OR ".join(f"({text})" for text in texts)
