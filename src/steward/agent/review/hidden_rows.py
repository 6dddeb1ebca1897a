"""SQL that takes rows that are hidden from the asker as absent, or as zero."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.compile.compilation import Selection
from steward.agent.queries.row_limits import (
    always_meet,
    cuts_across,
    hides_chosen_rows,
    row_conditions,
    tables_hiding,
)
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement, and_parts, own
from steward.agent.scope.scope import Scope


def check_hidden_rows(scope: Scope, statement: Statement) -> Iterator[Finding]:
    """Applies the rule of compiled queries wherever finding no row makes a result."""
    for kept, sought in _searches(statement):
        things = sorted({table for part in kept for table in statement.tables_under(part)})
        for table in sorted(statement.tables_under(sought)) if things else ():
            if _may_be_hidden(scope, statement, things, table, kept, sought):
                yield Finding(
                    "hidden_rows",
                    f"This person sees only some rows of {table}, so finding none there does not "
                    "mean that there are none. Use only inner joins to it, or say that their "
                    "access cannot answer this.",
                )


def _searches(statement: Statement) -> Iterator[tuple[list[exp.Expr], exp.Expr]]:
    """Each part in which rows are sought, after the parts whose rows stay if none is found."""
    for difference in statement.tree.find_all(exp.Except):
        yield [difference.this], difference.expression
    for select in (scope.expression for scope in statement.scopes):
        if not select.args.get("from_"):
            continue
        kept = [select.args["from_"].this]
        for join in select.args.get("joins") or ():
            if join.side in ("RIGHT", "FULL"):
                yield from (([join.this], part) for part in kept)
            if join.side in ("LEFT", "FULL") or join.kind == "ANTI":
                yield list(kept), join.this
            else:
                kept.append(join.this)
        for inner in own(select, exp.Query):
            if not isinstance(inner, exp.Subquery) and _tells_of_none(statement, inner):
                yield kept, inner


def _tells_of_none(statement: Statement, query: exp.Expr) -> bool:
    """Whether a subquery gives a result for a row that has no match in it."""
    holder = query.parent
    while isinstance(holder, exp.Subquery):
        holder = holder.parent
    if isinstance(holder, exp.Exists | exp.In | exp.Any):
        # Only as a plain condition does it just drop such a row.
        test = holder.parent if isinstance(holder, exp.Any) else holder
        clause = holder.find_ancestor(exp.Where, exp.Select)
        return not any(part is test for part in and_parts(clause))
    if isinstance(holder, exp.From | exp.Join | exp.CTE | exp.SetOperation):
        return False
    return isinstance(holder, exp.All) or _is_correlated(statement, query)


def _is_correlated(statement: Statement, query: exp.Expr) -> bool:
    scopes = filter(None, (statement.scope_of(node) for node in query.find_all(exp.From)))
    inside = {alias for scope in scopes for alias in statement.sources(scope)}
    holders = (statement.holders(column) for column in query.find_all(exp.Column))
    return any(found and found[0][0] not in inside for found in holders)


def _may_be_hidden(
    scope: Scope,
    statement: Statement,
    things: list[str],
    table: str,
    kept: list[exp.Expr],
    sought: exp.Expr,
) -> bool:
    """Whether the policy may hide rows of a sought table that belong to the kept `things`."""
    conditions = row_conditions(scope, table)
    if not conditions:
        return False
    ours = [test for part in kept for test in _value_tests(statement, part)]
    theirs = _value_tests(statement, sought)
    if always_meet(scope, theirs, conditions):
        return False  # it looks only among rows that the asker sees
    if table in things:
        return hides_chosen_rows(
            scope, Selection(table, conditions=ours), Selection(table, conditions=theirs)
        )
    linking = sought.parent if isinstance(sought.parent, exp.Join) else sought
    read = {o.column.name for o in statement.origins(linking) if o.table.name == table}
    joins = {j for j in scope.definitions.table(table).joins if read.issuperset(j.many_columns)}
    selected = Selection(things[0], narrowing=set(things), conditions=ours)
    rows = Selection(table, joins={join for join in joins if join.one in things})
    if table not in tables_hiding(scope, selected, rows):
        return False
    return not all(cuts_across(scope, table, other) for other in things)


def _value_tests(statement: Statement, part: exp.Expr) -> list[exp.Expr]:
    """The conditions that compare a column with values, for the rows of a source or a query."""
    holder = part.parent
    if isinstance(holder, exp.Join) and (holder.side or holder.kind == "ANTI"):
        clause = holder.args.get("on") if holder.side != "RIGHT" else None
    elif isinstance(holder, exp.From | exp.Join) and holder.parent:
        clause = holder.parent.args.get("where")
    else:
        clause = part.unnest().args.get("where")
    tests = []
    for test in and_parts(clause):
        columns = list(test.find_all(exp.Column))
        origin = statement.origin(columns[0]) if len(columns) == 1 else None
        if origin and not test.find(exp.Query):
            named = exp.column(origin.column.name)
            tests.append(test.transform(_replaced_by, named))
    return tests


def _replaced_by(node: exp.Expr, column: exp.Column) -> exp.Expr:
    return column.copy() if isinstance(node, exp.Column) else node
