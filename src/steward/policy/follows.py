"""Grants whose rows follow a parent table's along catalog joins.

Anyone who edits the catalog can change its joins, and that must never widen access. So a grant's
route is fixed: it is the one that `via` spells out, else the one that the catalog had first. If the
catalog no longer has that route, the grant admits no rows. An as-of join is never followed: a row
would be admitted by any version of its parent, and not just by its own.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from sqlglot import exp

from steward.catalog.model import Column, Join, Table
from steward.catalog.routes import Route, plain_joins, routes_from
from steward.catalog.snapshot import Snapshot
from steward.core.errors import did_you_mean
from steward.policy.access import RowCondition
from steward.policy.conditions.bind import NO_ROWS
from steward.policy.conditions.template import markers, parse_condition
from steward.policy.file import Grant, Role
from steward.policy.patterns import is_pattern, matches_any
from steward.policy.stale import Problem


class NoRoute(Exception):
    """The message names the cause and the fix; the caller adds the place."""


def route_of(grant: Grant, child: Table, catalog: Snapshot) -> Route:
    """Returns the joins from `child` to the table that the grant follows, or raises `NoRoute`."""
    parent = catalog.table(grant.follows or "")
    if parent is None:
        hint = did_you_mean(grant.follows or "", catalog.table_names())
        raise NoRoute(f"unknown table '{grant.follows}'.{hint}")
    if parent.name == child.name:
        raise NoRoute(f"{child.name} cannot follow itself. Give it a `rows` condition.")
    routes = current_routes(child.name, parent.name, catalog)
    between = f"from {child.name} to {parent.name}"
    if not routes:
        raise NoRoute(
            f"no many-to-one joins lead {between}. Add the join to the catalog, "
            "or write a `rows` condition."
        )
    if grant.via:
        wanted = [_plain(condition) for condition in grant.via]
        problem = f"the joins under `via` are not a route of the catalog {between}"
        matching = [r for r in routes if [_plain(join.condition) for join in r] == wanted]
    else:
        first = _first_routes(child.name, parent.name, catalog)
        problem = f"the catalog's joins {between} have changed"
        if len(first) > 1 and len(routes) > 1:
            problem = f"several routes lead {between}"
        matching = [r for r in routes if [as_via(r)] == list(map(as_via, first))]
    if len(matching) != 1:
        raise NoRoute(f"{problem}. {_choose(routes)}")
    return matching[0]


def current_routes(child: str, parent: str, catalog: Snapshot) -> list[Route]:
    """Returns each chain of many-to-one joins from `child` to `parent`, shortest first."""
    return reachable_from(child, catalog).get(parent, [])


def reachable_from(child: str, catalog: Snapshot) -> dict[str, list[Route]]:
    """Returns the routes to each table that `child` could follow, the nearest table first."""

    def joins_of(name: str) -> tuple[Join, ...]:
        table = catalog.table(name)
        return plain_joins(table.joins) if table else ()

    return routes_from(child, joins_of)


def as_via(route: Route) -> list[str]:
    """Returns the route as a grant's `via` spells it."""
    return [join.condition for join in route]


def _first_routes(child: str, parent: str, catalog: Snapshot) -> list[Route]:
    """Returns the routes in the earliest version of the catalog that had any."""
    forms = catalog.past_joins
    reachable, waiting = {child}, [child]
    while waiting:
        further = {join.one for form in forms(waiting.pop()) for join in form.joins} - reachable
        reachable |= further
        waiting += further
    for version in sorted({form.added_in for name in reachable for form in forms(name)}):
        joins = {
            name: plain_joins(j for form in forms(name) if form.was_in(version) for j in form.joins)
            for name in reachable
        }
        found = routes_from(child, joins.__getitem__)
        if parent in found:
            return found[parent]
    return []


def _plain(condition: str) -> str:
    return "".join(condition.lower().split())


def _choose(routes: list[Route]) -> str:
    choices = (f"`via: [{', '.join(as_via(route))}]`" for route in routes)
    return f"Say which to follow, with {' or '.join(choices)}."


def lineage(role: str, role_named: Callable[[str], Role | None]) -> set[str]:
    """Returns the role and all that it inherits: those whose grants its own may follow."""
    found, waiting = {role}, [role]
    while waiting:
        entry = role_named(waiting.pop())
        further = set(entry.inherits if entry else ()) - found
        found |= further
        waiting += further
    return found


def following(
    route: Route, parent: RowCondition | None, own: RowCondition | None, catalog: Snapshot
) -> RowCondition:
    """Returns the condition that admits a row if it meets `own` and its parent row meets `parent`.

    Its text is the subquery that an admin would otherwise write, so that two such conditions
    compare like any others.
    """
    dialect = catalog.dialect
    text = _semi_joins(route, _embeddable(parent, dialect) if parent else None, catalog)
    sql = _semi_joins(route, parent.sql if parent else None, catalog)
    words = f"follow {route[-1].one} (by {', '.join(as_via(route))})"
    if parent:
        words += f" that {parent.words}" if parent.words else f" where {_one_line(parent)}"
    if own:
        text = f"({_embeddable(own, dialect)}) AND {text}"
        sql = f"({own.sql}) AND {sql}"
        words = f"meet {_one_line(own)} and {words}"
    values = {**(parent.values if parent else {}), **(own.values if own else {})}
    return RowCondition(text, values, sql, words, is_broken=bool(parent and parent.is_broken))


def following_nothing(grant: Grant) -> RowCondition:
    """Returns the condition of a grant that has no route, or no parent rows, to follow."""
    return RowCondition(NO_ROWS, {}, NO_ROWS, f"follow {grant.follows}")


def _one_line(condition: RowCondition) -> str:
    return " ".join(condition.text.split())


def _embeddable(condition: RowCondition, dialect: str) -> str:
    """Returns its text without the comments or semicolon that would end the text around it."""
    if condition.words:  # generated here
        return condition.text
    tree = exp.paren(parse_condition(condition.text, dialect).tree)
    for name, marker in markers(tree):
        marker.replace(exp.var(f":{name}"))
    return str(tree.this.sql(dialect, comments=False))


def _semi_joins(route: Route, where: str | None, catalog: Snapshot) -> str:
    """Wraps a condition on the route's last table in one `IN` subquery for each join."""
    dialect = catalog.dialect
    for join in reversed(route):
        many, one = (_table(name, catalog) for name in (join.many, join.one))
        keys, parent_keys = [], []
        for many_name, one_name in zip(join.many_columns, join.one_columns, strict=True):
            key, parent_key = _column(many, many_name), _column(one, one_name)
            keys.append(_comparable(many, key, parent_key, dialect))
            parent_keys.append(_comparable(one, parent_key, key, dialect))
        path = ".".join(_quote(part, dialect) for part in one.path)
        query = f"SELECT {', '.join(parent_keys)} FROM {path} AS {_quote(one.path[-1], dialect)}"
        if where:
            query += f" WHERE {where}"
        if len(keys) == 1:
            where = f"{keys[0]} IN ({query})"
        else:  # DuckDB takes two NULLs inside a tuple to be equal
            filled = " AND ".join(f"{key} IS NOT NULL" for key in keys)
            where = f"{filled} AND ({', '.join(keys)}) IN ({query})"
    return where or NO_ROWS


def _comparable(table: Table, key: Column, other: Column, dialect: str) -> str:
    """Returns the key's SQL, cast so that comparing it with `other` cannot fail on any row."""
    sql = f"{_quote(table.path[-1], dialect)}.{_quote(key.name, dialect)}"
    if (key.kind == "text") == (other.kind == "text"):
        return sql
    if dialect == "duckdb":  # as its own joins do, so '007' matches 7
        return f"TRY_CAST({sql} AS {other.type})" if key.kind == "text" else sql
    return f"CAST({sql} AS {exp.DataType.build('TEXT').sql(dialect)})"


def _table(name: str, catalog: Snapshot) -> Table:
    if table := catalog.table(name):
        return table
    raise NoRoute(f"the catalog has a join to {name}, but not that table. Run `steward ingest`.")


def _column(table: Table, name: str) -> Column:
    if column := table.column(name):
        return column
    raise NoRoute(f"the join's column {table.name}.{name} is gone. Run `steward ingest`.")


def _quote(name: str, dialect: str) -> str:
    return exp.to_identifier(name, quoted=True).sql(dialect)


def follows_problems(roles: Mapping[str, Role], catalog: Snapshot) -> Iterator[Problem]:
    """Yields what is wrong with each grant that follows a table, with its place."""
    for name, role in roles.items():
        followers = [(n, grant) for n, grant in enumerate(role.grants) if grant.follows]
        if not followers:
            continue
        held = [g for r in sorted(lineage(name, roles.get)) if r in roles for g in roles[r].grants]
        for position, grant in followers:
            for problem in _grant_problems(grant, held, catalog):
                text = f"roles.{name}.grants.{position}.follows: {problem}"
                yield Problem(text, ["*"], partial(_was_valid, grant, held))


def _was_valid(grant: Grant, held: list[Grant], catalog: Snapshot, changed: str) -> bool:
    has_tables = any(map(catalog.table, grant.tables))
    return has_tables and not any(_grant_problems(grant, held, catalog))


def _grant_problems(grant: Grant, held: list[Grant], catalog: Snapshot) -> Iterator[str]:
    """`held` has the grants of the grant's role and of those that it inherits."""
    if patterns := [name for name in grant.tables if is_pattern(name)]:
        yield f"name each table. With '{patterns[0]}', adding a join to the catalog would open one."
        return
    for child in filter(None, map(catalog.table, grant.tables)):
        try:
            route = route_of(grant, child, catalog)
        except NoRoute as error:
            yield str(error)
            continue
        parent = route[-1].one
        routes = current_routes(child.name, parent, catalog)
        if len(routes) > 1 and not grant.via:
            yield f"several routes lead from {child.name} to {parent}. {_choose(routes)}"
        if _leads_to(child.name, parent, held):
            yield f"{child.name} and {parent} follow each other. Give one a `rows` condition."


def _granting(table: str, grants: list[Grant]) -> list[Grant]:
    return [grant for grant in grants if matches_any(grant.tables, table)]


def _leads_to(child: str, parent: str, grants: list[Grant]) -> bool:
    """Whether `parent`, or a table that it follows however indirectly, follows `child`."""
    found, waiting = {parent.lower()}, [parent]
    while waiting:
        further = {g.follows.lower() for g in _granting(waiting.pop(), grants) if g.follows} - found
        found |= further
        waiting += further
    return child.lower() in found
