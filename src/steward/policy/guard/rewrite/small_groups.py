"""Tables that a person may read only through catalog metrics, and only in large enough groups."""

from sqlglot import exp

from steward.policy.guard.denial import Denial
from steward.policy.guard.resolve.expressions import QUERIES
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Reference
from steward.policy.guard.rewrite.views import ROW_NUMBER
from steward.policy.guard.syntax.functions import Functions, called


def limit_groups(found: Findings, origin: str) -> None:
    """Refuse a query for rows, and note the tables whose rows each group must have enough of."""
    limited = [reference for reference in found.references if reference.copy.min_group_size]
    measured = {id(r.select) for r in limited if isinstance(r.node.parent, exp.From)}
    for reference in limited:
        _require_aggregate(reference, origin, found.functions)
        # A group has one row of the table that it is grouped by: harmless, unless that is a person.
        is_lookup = id(reference.select) in measured and isinstance(reference.node.parent, exp.Join)
        if not is_lookup or any(column.pii for column in reference.copy.table.columns):
            reference.min_rows = reference.copy.min_group_size


def _require_aggregate(reference: Reference, origin: str, functions: Functions) -> None:
    select = reference.select
    if origin != "metrics" or reference.whole or not _aggregates(select, functions):
        raise Denial(
            "metrics_only",
            f"You may see {reference.copy.table.name} only as totals. "
            "Ask for a metric, not for rows or SQL.",
        )


def suppress(reference: Reference, alias: exp.Expr, size: int) -> None:
    """Counts the table's own rows, since a join can repeat one of them many times."""
    number = exp.Column(this=exp.to_identifier(ROW_NUMBER), table=alias.copy())
    count = exp.Anonymous(this="COUNT", expressions=[exp.Distinct(expressions=[number])])
    large = exp.GTE(this=count, expression=exp.Literal.number(size))
    if having := reference.select.args.get("having"):
        having.set("this", exp.And(this=exp.Paren(this=having.this), expression=large))
    else:
        reference.select.set("having", exp.Having(this=large))


def _aggregates(select: exp.Expr, functions: Functions) -> bool:
    if not isinstance(select, exp.Select):
        return False
    return bool(select.args.get("group")) or any(
        isinstance(node, exp.Anonymous) and called(node) in functions.aggregates
        for item in select.expressions
        for node in item.walk(prune=lambda node: isinstance(node, (*QUERIES, exp.Window)))
    )
