"""The ways from one table to others that cannot repeat its rows."""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

from steward.catalog.model import Join

Route = tuple[Join, ...]
MAX_JOINS = 6
MAX_ROUTES_TO_A_TABLE = 4
_THEN = " then "


def routes_from(start: str, joins_of: Callable[[str], Iterable[Join]]) -> dict[str, list[Route]]:
    """For each table that many-to-one joins reach, the routes to it, shortest first.

    None passes a table twice: a join of a table to itself is taken only where it is named.
    """
    found: dict[str, list[Route]] = {start: [()]}
    frontier: list[Route] = [()]
    for _ in range(MAX_JOINS):
        longer = []
        for route in frontier:
            passed = {start, *(join.one for join in route)}
            for join in joins_of(route[-1].one if route else start):
                if join.one not in passed and len(found.get(join.one, ())) < MAX_ROUTES_TO_A_TABLE:
                    found.setdefault(join.one, []).append((*route, join))
                    longer.append((*route, join))
        frontier = longer
    return found


def best_routes(routes: list[Route]) -> list[Route]:
    """Joins that people wrote come first, and then a direct join, unless each way has a role."""
    routes = [route for route in routes if not _is_detour(route)] or routes
    routes = [route for route in routes if not any(_is_default(o, route) for o in routes)] or routes
    routes = [route for route in routes if not any(_is_usual(o, route) for o in routes)] or routes
    routes = [route for route in routes if all(join.curated for join in route)] or routes
    direct = [route for route in routes if len(route) <= 1]
    has_roles = all(any(join.role for join in route) for route in routes)
    if direct and not has_roles:
        return direct
    return [route for route in routes if not any(_is_shortcut(o, route) for o in routes)]


def _is_default(usual: Route, other: Route) -> bool:
    """Whether the first takes a default join where they part, to a table that both reach."""
    for at, (join, rival) in enumerate(zip(usual, other, strict=False)):
        if join != rival:
            return join.default and not rival.default and any(j.one == join.one for j in other[at:])
    return False


def _is_usual(usual: Route, other: Route) -> bool:
    """Whether it was settled that the first is taken, from where they part to where they meet."""
    for at, (join, rival) in enumerate(zip(usual, other, strict=False)):
        if join != rival:
            return bool(join.usual_for) and meeting_of(usual[at:], other[at:]) in join.usual_for
    return False


def meeting_of(route: Route, other: Route) -> str:
    """Returns the first table on the route that the other one reaches too."""
    return next((join.one for join in route if any(j.one == join.one for j in other)), "")


def way_ruling(end: str, first: Join | None = None) -> str:
    """Returns what `settled` calls the question of the way to a table, or that answer to it."""
    return ":".join(["way", end, *([",".join(first.many_columns)] if first else [])])


def with_usual_ways(join: Join, settled: Mapping[str, bool]) -> Join:
    """Returns the join with the tables to which it is the settled way."""
    named = ((key, key.split(":")[1]) for key, is_so in settled.items() if is_so and ":" in key)
    ends = tuple(end for key, end in named if key == way_ruling(end, join))
    return join.model_copy(update={"usual_for": ends}) if ends else join


def _is_shortcut(short: Route, long: Route) -> bool:
    """Whether both reach one table, from which only the first goes on by a direct join.

    So a row goes the same way as the parent that it belongs to.
    """
    shared = len(short) - 1
    has_role = any(join.role for join in (*short[shared:], *long[shared:]))
    return 0 < shared < len(long) - 1 and short[:shared] == long[:shared] and not has_role


def _is_detour(route: Route) -> bool:
    """Whether it passes a thing's versions only to go on to the thing itself."""
    return any(
        join.valid and join.one_columns == onward.many_columns for join, onward in pairwise(route)
    )


def plain_joins(joins: Iterable[Join]) -> tuple[Join, ...]:
    """Returns those on equal keys alone. An as-of join has several rows for one key."""
    return tuple(join for join in joins if not join.valid)


def via_of(*steps: Join | str) -> str:
    """Spells the joins that a route must take, in their order, as a field's `via` holds them."""
    return _THEN.join(filter(None, map(str, steps)))


def steps_of(via: str) -> list[str]:
    """Returns each join of a `via`, as `Join` spells it."""
    return via.split(_THEN) if via else []


def start_of_way(via: str) -> str:
    """Returns the table from which the first join of a `via` leads."""
    return via.partition(_THEN)[0].rpartition(">")[0].rpartition(".")[0]
