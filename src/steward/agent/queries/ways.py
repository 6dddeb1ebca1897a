"""Checks the ways that a question's fields take."""

from itertools import product

from steward.agent.compile.joins.outdated import check_not_outdated
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.agent.wording.wording import Wording
from steward.catalog.model import Join
from steward.catalog.routes import start_of_way, steps_of, via_of
from steward.catalog.view import CatalogView
from steward.catalog.words import identifier_key


def check_measured_ways(wording: Wording, intent: Intent) -> None:
    """Stops a way that would count outdated rows, or an owner's salary once for each account."""
    definitions = wording.definitions
    for measure in intent.measures:
        fields = (*intent.groups, *(each.field for each in (*intent.filters, *measure.filters)))
        for table, field in product(definitions.tables(measure), fields):
            check_not_outdated(wording, table, field)
        if measure.of and measure.function in ("sum", "avg", "median"):
            columns = own_columns(definitions.tree(definitions.metric(measure).sql))
            if all(node.db for node in columns):
                raise NotUnderstood(
                    wording.say("repeated_along_way", name=wording.field(measure.of))
                )


def spelt_way(view: CatalogView, via: str, end: str) -> str | None:
    """Returns a `via` with each role spelt as its join. None unless the asker has just one such."""
    steps: list[str] = []
    for step in reversed(steps_of(via)):
        joins = [view.join(step)] if view.join(step) else _of_role(view, step, end)
        if len(joins) != 1:
            return None
        steps.insert(0, str(joins[0]))
        end = start_of_way(steps[0])
    return via_of(*steps)


def _of_role(view: CatalogView, name: str, end: str) -> list[Join]:
    """`name` is a role, or `table.role`."""
    owner, _, role = name.rpartition(".")
    tables = filter(None, map(view.table, [owner] if owner else view.leading_to(end)))
    return [
        join
        for table in tables
        for join in view.all_joins(table.name)
        if join.role and identifier_key(join.role) == identifier_key(role)
        if view.routes(join.one, end)
    ]
