"""Decides whether an answer may be called certified."""

from collections.abc import Sequence

from steward.agent.compile.joins.links import links_to
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Basis
from steward.agent.tasks.intent import Field, Figures, Measure
from steward.agent.tasks.task import parts_of
from steward.catalog.model import ColumnRef, Event


def basis_of(scope: Scope, *parts: object, events: Sequence[Event] = ()) -> Basis:
    """Returns `certified` only if a person defined every metric, field, date and join in these.

    The parts are intents, tasks, measures or fields. Give all that the figures rest on, and any
    of the catalog's events whose rows they count.
    """
    measures, fields = list(parts_of(parts, Measure)), list(parts_of(parts, Field))
    is_dated = any(each.grain or getattr(each, "period", None) for each in parts_of(parts, Figures))
    is_certified = (
        bool(measures or events)
        and all(_is_defined_field(scope, field) for field in fields)
        and all(_is_defined_measure(scope, measure, fields, is_dated) for measure in measures)
        and all(_has_defined_joins(scope, event.table, event.reads, fields) for event in events)
    )
    return "certified" if is_certified else "catalog"


def _is_defined_field(scope: Scope, field: Field) -> bool:
    return not field.table and scope.definitions.dimension(field).curated


def _is_defined_measure(
    scope: Scope, measure: Measure, fields: list[Field], is_dated: bool
) -> bool:
    definitions = scope.definitions
    if measure.filters or measure.waived or not definitions.metric(measure).curated:
        return False
    for metric in definitions.aggregates(measure):
        if not metric.curated or (is_dated and not metric.time):
            return False
        if not _has_defined_joins(scope, metric.table or "", metric.reads, fields):
            return False
    return True


def _has_defined_joins(
    scope: Scope, home: str, reads: Sequence[ColumnRef], fields: list[Field]
) -> bool:
    definitions, tables = scope.definitions, {read.table for read in reads}
    for field in fields:
        seen = definitions.dimension(definitions.seen_from(home, field))
        tables |= {read.table for read in seen.reads}
    routes = [route for table in tables for route in scope.view.ways(home, table)]
    for field in fields:
        end = definitions.home(field)
        routes += scope.view.ways(home, end, field.via) if field.via else ()
        for link in links_to(definitions, home, field):
            routes += (*link, *scope.view.ways(link.bridge, end, field.via))
    return all(join.curated for route in routes for join in route)
