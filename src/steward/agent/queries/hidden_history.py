"""Keeps hidden rows from cutting short a window, an average, an offset or an entity's past."""

from datetime import date

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.queries.hidden_dates import table_hiding_days
from steward.agent.queries.row_limits import row_conditions
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import Period
from steward.agent.wording.wording import Wording


def check_history(wording: Wording, intent: Intent, compilation: Compilation) -> None:
    """Declines a statement that takes days or earlier rows to be there which may be hidden."""
    asked = intent.period or Period()
    for home, time, read in compilation.days_read:
        # Days that are all hidden must not be set beside visible ones either.
        end = max(read.end or date.max, asked.end or wording.scope.today(intent.zone))
        days = Period(start=read.start, end=end)
        if table := table_hiding_days(wording, home, time, days, intent.zone):
            raise _declined(wording, table)
    for table, entity in compilation.histories:
        if not _shows_whole_entities(wording.scope, table, entity):
            raise _declined(wording, table)


def _shows_whole_entities(scope: Scope, table: str, entity: tuple[str, ...]) -> bool:
    """Whether the row conditions test only the entity, and so show all of its rows or none."""
    trees = map(scope.definitions.tree, entity)
    keys = {node.name for node in trees if isinstance(node, exp.Column) and node.table == table}
    name = scope.definitions.table(table).path[-1]
    return all(
        node.name in keys
        for condition in row_conditions(scope, table)
        for node in scope.definitions.tree(condition.sql).find_all(exp.Column)
        if node.table == name or not node.find_ancestor(exp.Query)
    )


def _declined(wording: Wording, table: str) -> Declined:
    return Declined("partial_rows", wording.say("hidden_history", table=wording.table(table)))
