"""Makes the clock in a statement show the question's today, where that is not the real one."""

import re

import sqlglot
from sqlglot import exp

from steward.agent.scope.scope import Scope

# The engines' names for the present moment that sqlglot may leave as plain function calls.
_NOW_FUNCTIONS = (
    *("now", "getdate", "sysdate", "systimestamp", "localtimestamp", "current_localtimestamp"),
    *("get_current_timestamp", "transaction_timestamp", "statement_timestamp", "clock_timestamp"),
)
_NOW_NODES = (exp.CurrentTimestamp, exp.CurrentDatetime, exp.Localtimestamp, exp.Systimestamp)
# Most statements have none of these words, and so need no parsing.
_MAY_READ_CLOCK = re.compile(
    rf"current_|\b(today|curdate|{'|'.join(_NOW_FUNCTIONS)})\b", re.IGNORECASE
)


def as_of_today(sql: str, scope: Scope) -> str:
    """Returns the statement with the question's today wherever it reads the clock.

    `current_date` becomes that day, and `now()` or the like becomes its last second.
    """
    if not _MAY_READ_CLOCK.search(sql) or (today := scope.today()) == scope.clock_day():
        return sql

    def fixed(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.CurrentDate):
            return exp.cast(exp.convert(str(today)), "date")
        is_now = isinstance(node, exp.Anonymous) and node.name.lower() in _NOW_FUNCTIONS
        if is_now or isinstance(node, _NOW_NODES):
            return exp.cast(exp.convert(f"{today} 23:59:59"), "timestamp")
        return node

    try:
        [tree] = sqlglot.parse(sql, dialect=scope.view.dialect)
    except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
        return sql  # the guard says what is wrong with it
    if tree is None or (changed := tree.transform(fixed)) == tree:
        return sql
    return changed.sql(scope.view.dialect, pretty="\n" in sql)
