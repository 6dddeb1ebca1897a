"""Joins that the catalog does not know, or that serve nothing."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from steward.agent.review.finding import Finding
from steward.agent.review.links import Links
from steward.agent.review.statement import Origin, Statement
from steward.catalog.model import Table
from steward.catalog.view import CatalogView


def check_joins(links: Links, spoken_of: set[str]) -> Iterator[Finding]:
    for (alias, other), pairs in links.pairs.items():
        yield from _unknown(links.statement, pairs) if alias < other else ()
    for test in links.own(exp.In):
        inner = test.args.get("query")
        pair = (test.this, inner.selects[0].unalias()) if inner and inner.selects else None
        if pair and any(_is_key(links.statement.origin(side)) for side in pair):
            yield from _unknown(links.statement, [pair])
    yield from _unlinked(links)
    yield from _idle(links, spoken_of)


def ways_between(view: CatalogView, one: Table, other: Table) -> str:
    """The catalog's joins from either table to the other, if the asker sees any."""
    routes = (*view.routes(one.name, other.name), *view.routes(other.name, one.name))
    ways = (
        " AND ".join((join.reversed() if join.backwards else join).condition for join in route)
        for route in routes
        if route and view.sees_route(route)
    )
    return " or ".join(dict.fromkeys(ways))


def _unknown(statement: Statement, pairs: Sequence[tuple[exp.Expr, exp.Expr]]) -> Iterator[Finding]:
    origins = [(statement.origin(left), statement.origin(right)) for left, right in pairs]
    known = [(left, right) for left, right in origins if left and right]
    if len(known) < len(pairs):
        return
    if any(_targets(statement, left) & _targets(statement, right) for left, right in known):
        return
    left, right = known[0]
    ways = ways_between(statement.view, left.table, right.table)
    advice = f"Its join is {ways}." if ways else "Use the foreign keys."
    yield Finding("unknown_join", f"The catalog has no join {left} = {right}. {advice}", "doubt")


def _is_key(origin: Origin | None) -> bool:
    if origin is None:
        return False
    keys = (origin.table.key, *(join.many_columns for join in origin.table.joins))
    return any(origin.column.name in key for key in keys)


def _targets(statement: Statement, origin: Origin) -> set[tuple[str, str]]:
    """The column, and every key that it refers to."""
    found, waiting = set(), [(origin.table.name, origin.column.name)]
    while waiting:
        name, column = here = waiting.pop()
        table = statement.view.table(name)
        if table and here not in found:
            found.add(here)
            for join in (join for join in table.joins if column in join.many_columns):
                waiting.append((join.one, join.one_columns[join.many_columns.index(column)]))
    return found


def _unlinked(links: Links) -> Iterator[Finding]:
    linked = {alias for alias, _ in links.pairs}
    tables = [alias for alias, source in links.sources.items() if isinstance(source, Table)]
    for join in links.joins:
        alias = join.this.alias_or_name.lower()
        is_bare = not (join.args.get("on") or join.method or join.kind == "CROSS")
        if is_bare and alias in tables[1:] and alias not in linked:
            message = f"{alias} is joined with no condition, so every row meets every other."
            yield Finding("unknown_join", message, "doubt")


def _idle(links: Links, spoken_of: set[str]) -> Iterator[Finding]:
    """A table with no part in the result or the question, which still drops or repeats rows."""
    select, left = links.select, dict(links.pairs)
    if select.find(exp.Star):
        return
    linking = {id(column) for pairs in left.values() for pair in pairs for column in pair}
    columns = (column for column in select.find_all(exp.Column) if id(column) not in linking)
    used = {alias for column in columns for alias, _ in links.statement.holders(column)}
    tables = {a: s for a, s in links.sources.items() if isinstance(s, Table) and a not in used}
    idle = {alias for alias, table in tables.items() if table.name not in spoken_of}
    # From the ends inwards, since an unused table between two used ones is their bridge.
    while ends := [(a, b) for a, b in left if a in idle and sum(a == x for x, _ in left) == 1]:
        alias, other = ends[0]
        if links.repeats(alias, {own.name.lower() for own, _ in left[alias, other]}):
            message = (
                f"The join to {tables[alias].name} only drops or repeats rows. "
                "Remove it, unless the question needs it."
            )
            yield Finding("idle_join", message, "doubt")
        del left[alias, other], left[other, alias]
