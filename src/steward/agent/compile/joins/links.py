"""Finds how a table's rows belong to a field of which each may have several values."""

from collections.abc import Iterable
from typing import NamedTuple

from steward.agent.compile.row_dates import is_line
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.catalog.model import Join
from steward.catalog.routes import Route, best_routes, start_of_way
from steward.catalog.versions import Past

_COUNTED_ONCE = ("count", "distinct", "avg", "median", "min", "max")


class Link(NamedTuple):
    """Two routes to one table: from the rows that are measured, and from the bridge's."""

    up: Route
    down: Route

    @property
    def bridge(self) -> str:
        return self.down[0].many


def links_to(definitions: Definitions, table: str, field: Field) -> list[Link]:
    """Returns the shortest links to a table that reaches the field. Hidden ones too.

    There are none where many-to-one joins lead to the field, whether or not the asker sees them.
    Nor is there one through versions or snapshots, whose outdated rows would count.
    """
    links = _shortest_links(definitions, table, field)
    return [link for link in links if not past_along(definitions, link)]


def outdated_links(definitions: Definitions, table: str, field: Field) -> list[Link]:
    """Returns the shortest links, if `links_to` takes none of them."""
    links = _shortest_links(definitions, table, field)
    return links if all(past_along(definitions, link) for link in links) else []


def past_along(definitions: Definitions, link: Link) -> tuple[Join, Past] | None:
    """Returns the link's join from a table that keeps outdated rows, and how it keeps them."""
    found = ((join, definitions.view.past_rows(join)) for join in link.down)
    return next(((join, past) for join, past in found if past), None)


def _shortest_links(definitions: Definitions, table: str, field: Field) -> list[Link]:
    if definitions.reaches(table, field) or not definitions.dimension(field).reads:
        return []
    view = definitions.view
    targets = {read.table for read in definitions.dimension(field).reads}

    def distance(start: str) -> int | None:
        ways = [view.ways(start, target, field.via) for target in targets]
        return max(len(each[0]) for each in ways) if all(ways) else None

    if distance(table) is not None:
        return []
    found: dict[int, list[Link]] = {}
    for bridge in view.leading_to(start_of_way(field.via) or definitions.home(field)):
        onward = distance(bridge)
        for link in _links_between(definitions, table, bridge) if onward is not None else ():
            found.setdefault(len(link.up) + len(link.down) + (onward or 0), []).append(link)
    return found[min(found)] if found else []


def can_split(definitions: Definitions, intent: Intent, measure: Measure, field: Field) -> bool:
    """Whether the measure has a figure for each value of a field that it reaches by a link.

    A sum has none: each row's whole amount would go to every value that the row has.
    """
    is_timed = bool(intent.period or intent.grain)
    return field != intent.dated_by and all(
        metric.timing.is_plain
        and not metric.among
        and definitions.function(metric) in _COUNTED_ONCE
        and _has_link(definitions, metric.table or "", field, is_timed)
        for metric in definitions.aggregates(measure)
    )


def is_visible(definitions: Definitions, link: Link, field: Field) -> bool:
    is_seen = definitions.view.sees_route((*link.up, *link.down))
    return is_seen and definitions.reaches(link.bridge, field)


def overlaps(definitions: Definitions, measure: Measure, groups: Iterable[Field]) -> bool:
    """Whether a row of the measure can be in several of these groups."""
    return any(links_to(definitions, t, g) for g in groups for t in definitions.tables(measure))


def _has_link(definitions: Definitions, table: str, field: Field, is_timed: bool) -> bool:
    links = [e for e in links_to(definitions, table, field) if is_visible(definitions, e, field)]
    # "Members who borrowed poetry in May" is about the loans' date, not about the members'.
    joins = (join for link in links for join in link.down)
    return bool(links) and not (is_timed and any(_has_own_date(definitions, j) for j in joins))


def _links_between(definitions: Definitions, table: str, bridge: str) -> list[Link]:
    view = definitions.view
    return [
        Link(up, down)
        for meeting in view.joined_to(table)
        if meeting != bridge
        for up in best_routes(view.routes(table, meeting))
        for down in best_routes(view.routes(bridge, meeting))
        if not any(join.valid for join in down)
        # That two rows share a region or a currency does not make one belong to the other.
        if not up or all(_is_part(definitions, join) for join in down)
    ]


def _is_part(definitions: Definitions, join: Join) -> bool:
    """Whether the rows on the `many` side only make up the other's, as an order's lines do."""
    table, header = (definitions.view.outline(name) for name in (join.many, join.one))
    is_in_key = set(join.many_columns) <= set(table.key)
    is_undated_detail = bool(header.time) and not table.time and not table.label
    return is_in_key or is_line(table, header, join.many_columns) or is_undated_detail


def _has_own_date(definitions: Definitions, join: Join) -> bool:
    return bool(definitions.view.outline(join.many).time) and not (
        definitions.view.outline(join.one).time and _is_part(definitions, join)
    )
