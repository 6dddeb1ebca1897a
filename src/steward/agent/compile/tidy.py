"""Takes out of a finished query what its reader does not need."""

from sqlglot import exp


def without_idle_last_step(query: exp.Select) -> exp.Select:
    """Returns the last CTE as the query itself, if the query only repeats that CTE's columns."""
    clauses = {name for name, clause in query.args.items() if clause}
    if not query.ctes or not clauses <= {"with_", "expressions", "from_", "order", "limit"}:
        return query
    *earlier, last = query.ctes
    step, order = last.this, query.args.get("order")
    if not isinstance(step, exp.Select) or query.args["from_"].name != last.alias:
        return query
    is_repeated = all(isinstance(each, exp.Column) for each in query.selects)
    sorts_by_name = not order or all(
        isinstance(each.this, exp.Column) and not each.this.table for each in order.expressions
    )
    has_own_order = any(step.args.get(name) for name in ("order", "limit", "with_"))
    if has_own_order or not (is_repeated and sorts_by_name):
        return query
    if query.named_selects != step.named_selects:
        return query
    step.pop()
    step.set("with_", exp.With(expressions=earlier) if earlier else None)
    step.set("order", order)
    step.set("limit", query.args.get("limit"))
    return step
