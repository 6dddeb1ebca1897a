"""Finds the ways in which an edit to the catalog could show someone more than they see now."""

from collections.abc import Iterator
from contextlib import suppress

import sqlglot
from sqlglot import exp

from steward.catalog.carried import carrying_routes
from steward.catalog.model import ColumnRef, Dimension, Metric, Table
from steward.catalog.snapshot import Snapshot
from steward.catalog.unsaved import Unsaved
from steward.policy.file import Grant, PolicyFile
from steward.policy.follows import NoRoute, as_via, lineage, route_of
from steward.policy.patterns import matches_any

_WORDS = {"description", "synonyms", "pitfalls", "owner", "values", "format", "min", "max"}
_FILTERS = {"mandatory_filter", "filter_carries", "default_filter", "findings"}
_ROWS = {"key", "label", "time", "joins", *_FILTERS}
_COLUMN = {"name", "role", "stored_as", "over_time", "currency"}


def widenings(policy: PolicyFile, before: Snapshot, after: Unsaved) -> Iterator[str]:
    """Yields a sentence for each. They name no role, and nothing that the edit does not."""
    limited = [
        name
        for role, entry in policy.roles.items()
        if entry.metrics_only
        for held in lineage(role, policy.roles.get)
        for grant in policy.roles[held].grants
        for name in grant.tables
    ]
    touched = set(_tables_of_changed_entries(before, after))
    for name in after.changed("table"):
        old, new = before.table(name), after.table(name)
        assert old and new, "an edit adds and removes no table"
        if shape_of(old) != shape_of(new):
            touched |= {name, *(join.one for join in set(old.joins) ^ set(new.joins))}
        if new.filter_carries and _conditions(new, after.dialect) != _carried(old, after.dialect):
            touched.add("*")  # it reaches every table that joins to this one
        is_carried = _carried_to(name, before) <= _carried_to(name, after)
        if not (is_carried and _keeps_filter(old, new, after.dialect)):
            yield "It ends or loosens a mandatory filter."
    if scans_less(before, after):
        yield "It has a column scanned less for personal data."
    # A metric is all that such a role may run, so its SQL decides what the role can learn.
    if any(name == "*" or matches_any(limited, name) for name in touched if limited):
        yield "It changes what can be asked of a table that some people see only in totals."
    if moves_followed_rows(policy, before, after):
        yield "It changes a join that a row rule of the policy follows."


def moves_followed_rows(policy: PolicyFile, before: Snapshot, after: Unsaved) -> bool:
    """Whether a grant that follows joins gains its route, or loses it."""
    grants = (grant for role in policy.roles.values() for grant in role.grants if grant.follows)
    return any(
        _route(g, name, before) != _route(g, name, after) for g in grants for name in g.tables
    )


def _tables_of_changed_entries(before: Snapshot, after: Unsaved) -> Iterator[str]:
    for kind in ("metric", "dimension"):
        for name in after.changed(kind):
            old, new = (getattr(catalog, kind)(name) for catalog in (before, after))
            if new and not (old and meaning_of(old) == meaning_of(new)):
                yield from _tables_behind(new, after)
    if any(map(after.changed, ("entity", "event", "experiment"))):
        yield "*"


def _tables_behind(entry: Metric | Dimension, catalog: Snapshot) -> Iterator[str]:
    """Yields `*` for a subquery, which may read any table."""
    yield from (read.table for read in entry.reads)
    yield from ["*"] if has_subquery(entry) else []
    if isinstance(entry, Dimension):
        yield from (column.table for column in entry.also)
        return
    yield from [entry.table] if entry.table else []
    yield from (column.table for column in dating_columns(entry, catalog.dialect))
    for part in filter(None, map(catalog.metric, (*entry.parts, *entry.needs))):
        yield from _tables_behind(part, catalog)


def has_subquery(entry: Metric | Dimension) -> bool:
    """Its SQL is as sqlglot writes it, so each subquery has this word."""
    return "SELECT " in entry.model_dump_json(exclude=_WORDS)


def dating_columns(metric: Metric, dialect: str) -> list[ColumnRef]:
    """Returns those of its `time`, which its `reads` leave out."""
    found = sqlglot.parse_one(metric.time or "NULL", dialect=dialect).find_all(exp.Column)
    return [ColumnRef(c.table, c.name) for c in found if not c.find_ancestor(exp.Query)]


def meaning_of(entry: Metric | Dimension) -> object:
    """Returns all that decides its figures."""
    return entry.model_dump(exclude=_WORDS)


def shape_of(table: Table) -> object:
    """Returns all that decides which rows a query of the table counts, and how it groups them."""
    columns = [column.model_dump(include=_COLUMN) for column in table.columns]
    return table.model_dump(include=_ROWS), columns


def _keeps_filter(old: Table, new: Table, dialect: str) -> bool:
    """Whether each of its conditions still has to hold, wherever it had to."""
    if old.mandatory_filter and old.filter_carries and not new.filter_carries:
        return False
    return _conditions(old, dialect) <= _conditions(new, dialect)


def scans_less(before: Snapshot, after: Unsaved) -> bool:
    """Whether personal data in some column's text would be replaced less often."""
    pairs = ((before.table(name), after.table(name)) for name in after.changed("table"))
    return any(
        was.text_scan and column.text_scan not in (was.text_scan, "all")
        for old, new in pairs
        if old and new
        for was, column in zip(old.columns, new.columns, strict=True)
    )


def _carried_to(name: str, catalog: Snapshot) -> set[tuple[str, ...]]:
    return {tuple(as_via(route)) for route in carrying_routes(name, catalog.table)}


def _carried(table: Table, dialect: str) -> set[exp.Expr]:
    return _conditions(table, dialect) if table.filter_carries else set()


def _conditions(table: Table, dialect: str) -> set[exp.Expr]:
    found: set[exp.Expr] = set()
    waiting = [sqlglot.parse_one(table.mandatory_filter or "TRUE", dialect=dialect)]
    while waiting:
        node = waiting.pop().unnest()
        if isinstance(node, exp.And):
            waiting += [node.left, node.right]
        elif node != exp.true():
            found.add(node)
    return found


def _route(grant: Grant, child: str, catalog: Snapshot) -> list[str] | None:
    with suppress(NoRoute):
        if table := catalog.table(child):
            return as_via(route_of(grant, table, catalog))
    return None
