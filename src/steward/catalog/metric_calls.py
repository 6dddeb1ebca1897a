"""What a metric's SQL says of entities: which it counts, and which it tests by another metric."""

from sqlglot import exp

from steward.catalog.model import ColumnRef, Table


def metric_calls(tree: exp.Expr) -> list[exp.Anonymous]:
    """Returns each `metric('name', key)`, which is that metric's figure for the row's entity."""
    return [call for call in tree.find_all(exp.Anonymous) if call.name.lower() == "metric"]


def counted_column(call: exp.Expr, table: Table) -> ColumnRef | None:
    """Returns the column whose values an aggregate counts once each, if it does."""
    while isinstance(call, exp.Paren | exp.Filter | exp.Coalesce | exp.Cast):
        call = call.this
    if isinstance(call, exp.Count) and isinstance(call.this, exp.Distinct):
        counted, *others = call.this.expressions
        if isinstance(counted, exp.Case) and len(counted.args["ifs"]) == 1:
            is_filter = isinstance(counted.args.get("default") or exp.null(), exp.Null)
            counted = counted.args["ifs"][0].args["true"] if is_filter else counted
        is_one_column = isinstance(counted, exp.Column) and not others
        return ColumnRef(counted.table, counted.name) if is_one_column else None
    is_sum_of_ones = isinstance(call, exp.Sum) and call.this == exp.convert(1)
    counts_rows = isinstance(call, exp.Count | exp.CountIf) or is_sum_of_ones
    return ColumnRef(table.name, table.key[0]) if counts_rows and len(table.key) == 1 else None
