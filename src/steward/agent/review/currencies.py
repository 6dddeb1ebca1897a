"""Finds SQL that adds, averages or ranks amounts in different currencies."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.review.finding import Finding
from steward.agent.review.probes import Probes
from steward.agent.review.statement import Origin, Statement
from steward.catalog.model import ColumnRef

_COMBINING = (exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Median, exp.Quantile)


def check_currencies(probes: Probes, statement: Statement) -> Iterator[Finding]:
    currencies = probes.queries.scope.currencies
    for call in statement.tree.find_all(*_COMBINING):
        select = call.parent_select
        whole = call.parent if isinstance(call.parent, exp.Filter | exp.Window) else call
        read = {origin.reference for origin in statement.origins_behind(whole)}
        if select is None or any(map(currencies.is_rate, read)):
            continue
        for origin in (each for part in _values(call) for each in statement.origins_behind(part)):
            currency = currencies.column_for(origin.reference)
            if not currency or _is_kept_apart(statement, select, whole, currency):
                continue
            if _holds_several(probes, statement, select, currency):
                advice = "Say so in place of a figure."
                if currencies.is_clear(currency):
                    advice = (
                        f"Group by {currency}, keep to one of its values, or give a query task."
                    )
                yield Finding("currencies", f"It combines {origin} across currencies. {advice}")


def _values(call: exp.Expr) -> list[exp.Column]:
    """Returns the columns that are combined, and not those that only pick the rows."""
    return [node for node in call.find_all(exp.Column) if not node.find_ancestor(exp.Predicate)]


def _is_kept_apart(
    statement: Statement, select: exp.Select, call: exp.Expr, currency: ColumnRef
) -> bool:
    def is_currency(node: exp.Expr) -> bool:
        return any(each.reference == currency for each in statement.origins_behind(node))

    if is_currency(call):  # it tests the currency, converts by it or is partitioned by it
        return True
    if not isinstance(call, exp.Window) and any(map(is_currency, _group_keys(select))):
        return True
    for inner in statement.selects_under(select):
        for test in inner.find_all(exp.EQ, exp.In):
            values = test.expressions if isinstance(test, exp.In) else [test.expression]
            is_one = len(values) == 1 and values[0].is_string
            if is_one and not test.find_ancestor(exp.Or, exp.Not) and is_currency(test.this):
                return True
    return False


def _group_keys(select: exp.Select) -> list[exp.Expr]:
    """Returns what the query is grouped by, also where it says so by place, alias or ALL."""
    group = select.args.get("group")
    if group is None:
        return []
    plain = [each for each in select.expressions if not each.find(exp.AggFunc)]
    return [*group.expressions, *plain]


def _holds_several(
    probes: Probes, statement: Statement, select: exp.Select, currency: ColumnRef
) -> bool:
    """Asks the query's own rows where it can, and else the whole table."""
    queries = probes.queries
    if not queries.scope.currencies.is_clear(currency):
        return len(queries.access.catalog.values.some(currency, 2)) != 1
    table = queries.definitions.table(currency.table)
    origin = Origin(table, queries.definitions.column_at(currency))
    code = probes.column(origin)
    query = probes.select(origin, _count_of(code))
    nodes = [
        node
        for node in select.find_all(exp.Table)
        if node.parent_select is select and statement.table(node) == table
    ]
    if select is statement.tree and not select.ctes and len(nodes) == 1:
        code.set("table", (nodes[0].args.get("alias") or nodes[0]).this.copy())
        query = exp.select(_count_of(code))
        for clause in ("from_", "joins", "where"):
            query.set(clause, select.copy().args.get(clause))
    rows = probes.rows(query)
    return rows is None or rows[0][0] > 1


def _count_of(code: exp.Column) -> exp.Expr:
    tidy = exp.Upper(this=exp.Trim(this=exp.cast(code, "text")))
    return exp.Count(this=exp.Distinct(expressions=[tidy]))
