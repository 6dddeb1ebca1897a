"""Finds the warehouse's table that a statement names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from sqlglot import exp

from steward.catalog.model import Table
from steward.warehouse.schema import TableSchema

Known = Table | TableSchema
Called = Callable[[str], Sequence[Known]]  # the tables of that name, in any schema and letter case


def called_among(tables: Iterable[Known]) -> Called:
    by_name = defaultdict(list)
    for table in tables:
        by_name[table.path[-1].lower()].append(table)
    return lambda name: by_name.get(name.lower(), ())


def find_table(node: exp.Table, called: Called, home: str = "") -> Known | None:
    """`home` is the schema in which the statement ran, if that is known."""
    named = called(node.name) if node.name else ()

    def within(schema: str) -> list[Known]:
        found = [table for table in named if table.path[-2].lower() == schema.lower()]
        # Code names the production database, where Steward may read a copy of it.
        exact = [table for table in found if table.path[0].lower() == node.catalog.lower()]
        return exact or found

    if node.db:
        # Data files lose their schema, and one of several databases has its `main` renamed.
        found = (node.db == "main" and within(home)) or within(node.db) or within("main")
    else:
        found = within(home) or [table for table in named if "." not in table.name] or list(named)
    found = found if len(found) == 1 else [t for t in found if t.path[-1] == node.name]
    return found[0] if len(found) == 1 else None
