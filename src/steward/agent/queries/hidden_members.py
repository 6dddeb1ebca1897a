"""Declines a set of entities that the asker's access would make wrong, or should keep from them.

An entity whose rows are hidden would fall out of the set, and so into its opposite.
"""

from steward.agent.compile.compilation import Compilation, Membership, Selection
from steward.agent.queries.row_limits import hides_whole_entities, row_conditions, tables_hiding
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Field
from steward.agent.wording.populations import things_of
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef
from steward.policy.access import Treatment


def check_memberships(wording: Wording, compilation: Compilation) -> None:
    for membership in compilation.memberships:
        _check_group_sizes(wording, membership)
        _check_cells(wording, membership)
        if hiding := _hiding(wording.scope, membership):
            tables = wording.listed(map(wording.table, sorted(hiding)))
            things = things_of(wording, membership.entity)
            raise Declined(
                "partial_rows", wording.say("hidden_rows_of", tables=tables, things=things)
            )


def _tables(membership: Membership) -> set[str]:
    return {rows.table for rows in membership.rows} | membership.joined


def _check_group_sizes(wording: Wording, membership: Membership) -> None:
    """Being in a set is a fact about one entity, however large the set is."""
    for name in sorted(_tables(membership)):
        if wording.scope.is_totals_only(name):
            names = {"table": wording.table(name), "things": things_of(wording, membership.entity)}
            raise Declined("metrics_only", wording.say("set_small_groups", **names))


def _check_cells(wording: Wording, membership: Membership) -> None:
    """Each cell must be clear or hashed, and the two keys alike, or they would never match."""
    access, definitions = wording.access, wording.definitions

    def is_hashed(column: ColumnRef) -> bool:
        table = access.table(column.table)
        treatments = {grant.treatments[column.column] for grant in table.grants} if table else ()
        return treatments == {Treatment.HASH}

    keys = [read for key in membership.keys for read in definitions.dimension(key).reads]
    masked = [c for c in sorted(membership.reads) if not (access.sees_clear(*c) or is_hashed(c))]
    if not all(map(is_hashed, keys)):
        masked += [key for key in keys if not access.sees_clear(*key)]
    if masked:
        name = wording.field(Field(table=masked[0].table, name=masked[0].column))
        raise Declined("masked", wording.say("masked", name=name))


def _hiding(scope: Scope, membership: Membership) -> set[str]:
    """Returns the tables in which an entity of the limited rows may have hidden rows."""
    outer, entity = membership.things, scope.definitions.dimension(membership.entity).column
    # A row whose parent is hidden is still there, unless the join to that parent narrows.
    things = Selection(outer.table, narrowing=set(outer.narrowing))
    hiding = set()
    for rows in membership.rows:
        for table in {rows.table, *membership.joined}:
            if table not in {things.table, *things.narrowing}:
                hiding.update(tables_hiding(scope, things, Selection(table, rows.joins)))
            elif row_conditions(scope, table) and not (
                entity and hides_whole_entities(scope, table, entity)
            ):
                hiding.add(table)
    return hiding & _tables(membership)
