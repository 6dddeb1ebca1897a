"""The filter that a new metric starts with, so that it counts what a question by columns does."""

from dataclasses import replace

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.agent.queries.guesses.rules import is_readable
from steward.agent.queries.queries import Queries
from steward.bot.service.curation.rights import BeyondAccess
from steward.bot.service.drafting.things import Ground, Thing
from steward.core.errors import ConfigError


def starting_filter(queries: Queries, table: str, sql: str, own: str) -> str:
    """Returns the steward's filter after the table's conditions on the columns that it leaves.

    A table or SQL that is wrong is left for the edit to report.
    """
    dialect, whole = queries.view.dialect, queries.view.whole_table(table)
    try:
        call = sqlglot.condition(sql, dialect=dialect)
        given = [sqlglot.condition(own, dialect=dialect)] if own else []
    except SqlglotError:
        return own
    if whole is None or not queries.view.table(table):
        return own
    choices = [*call.find_all(exp.Predicate, exp.CountIf, exp.Where)]
    choices += (branch.this for branch in call.find_all(exp.If))
    decided = {c.name.lower() for each in (*given, *choices) for c in each.find_all(exp.Column)}
    thing = Thing(Ground(queries, (), ()), whole)
    # A question applies a supported finding as it does a settled one.
    thing.rules = [
        replace(rule, standing="settled")
        for rule in thing.rules
        if rule.standing in ("settled", "supported")
        and decided.isdisjoint(name.lower() for name in rule.columns)
    ]
    if not all(is_readable(queries.scope, rule) for rule in thing.rules):
        raise BeyondAccess
    if len(tests := thing.kept()) < len(thing.rules):
        raise ConfigError(
            f"Figures of {whole.name} leave rows out by a table to which several joins lead. "
            "Give each join a role first."
        )
    return exp.and_(*tests, *given).sql(dialect) if tests else own
