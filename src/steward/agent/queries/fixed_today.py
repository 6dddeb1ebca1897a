"""Makes the clock in a statement show the question's today, where that is not the real one."""

import re

import sqlglot
from sqlglot import exp

from steward.agent.scope.scope import Scope

_MAY_READ_CLOCK = re.compile(r"current_|\b(now|today|getdate)\s*\(", re.IGNORECASE)


def as_of_today(sql: str, scope: Scope) -> str:
    """Returns it with that day for `current_date`, and the day's last second for `now()`."""
    if not _MAY_READ_CLOCK.search(sql) or (today := scope.today()) == scope.clock_day():
        return sql

    def fixed(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.CurrentDate):
            return exp.cast(exp.convert(str(today)), "date")
        is_now = isinstance(node, exp.Anonymous) and node.name.lower() == "now"
        if is_now or isinstance(node, exp.CurrentTimestamp | exp.CurrentDatetime):
            return exp.cast(exp.convert(f"{today} 23:59:59"), "timestamp")
        return node

    try:
        [tree] = sqlglot.parse(sql, dialect=scope.view.dialect)
    except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
        return sql  # the guard says what is wrong with it
    if tree is None or (changed := tree.transform(fixed)) == tree:
        return sql
    return changed.sql(scope.view.dialect, pretty="\n" in sql)
