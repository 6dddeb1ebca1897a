"""Mandatory filters that also hold for the rows that join to their table."""

from collections.abc import Callable

from steward.catalog.model import Join, Table
from steward.catalog.routes import Route, plain_joins, routes_from


def carrying_routes(start: str, table_named: Callable[[str], Table | None]) -> list[Route]:
    """Returns every route from a table to another whose mandatory filter carries.

    None takes an as-of join, since a query gives no sign of the date at which to take it.
    """

    def joins_of(name: str) -> tuple[Join, ...]:
        table = table_named(name)
        return plain_joins(table.joins) if table else ()

    return [
        route
        for name, routes in routes_from(start, joins_of).items()
        if name != start and (table := table_named(name)) and carries(table)
        for route in routes
    ]


def carries(table: Table) -> bool:
    return table.filter_carries and bool(table.mandatory_filter)
