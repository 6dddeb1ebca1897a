"""Splits an aggregate in two: what one step works out, and what a later step makes of that."""

from sqlglot import exp

from steward.agent.compile.windows.steps import Steps

_WRAPPERS = (exp.Filter, exp.WithinGroup, exp.IgnoreNulls)
_CLAUSES = (exp.Distinct, exp.Order, exp.Ordered, exp.Where, exp.Tuple, exp.Star)
_COMBINED_BY: dict[type[exp.Expr], type[exp.Expr]] = {
    exp.Sum: exp.Sum,
    exp.Count: exp.Sum,
    exp.CountIf: exp.Sum,
    exp.Min: exp.Min,
    exp.Max: exp.Max,
}


def calls_in(tree: exp.Expr) -> list[exp.Expr]:
    """Returns the aggregate calls, each with its FILTER or WITHIN GROUP, but no subquery's."""
    kinds = (exp.AggFunc, *_WRAPPERS)
    nodes = tree.walk(prune=lambda node: isinstance(node, (*kinds, exp.Query)))
    return [node for node in nodes if isinstance(node, kinds)]


def is_distinct(call: exp.Expr) -> bool:
    """Whether a row that is repeated changes nothing."""
    function = _function(call)
    return isinstance(function.this, exp.Distinct) or isinstance(function, exp.ApproxDistinct)


def has_partials(call: exp.Expr) -> bool:
    """Whether its figures for some sets of rows give its figure for all of them together."""
    return type(_function(call)) in (*_COMBINED_BY, exp.Avg) and not is_distinct(call)


def has_loose_columns(tree: exp.Expr) -> bool:
    """Whether a column stands outside the known calls, as in a warehouse's own aggregate."""
    stops = (exp.AggFunc, *_WRAPPERS, exp.Query)
    nodes = tree.walk(prune=lambda node: isinstance(node, stops))
    return any(isinstance(node, exp.Column) for node in nodes)


def counted_entity(call: exp.Expr) -> exp.Expr | None:
    """Returns what COUNT(DISTINCT …) counts, or None for any other call."""
    function = _function(call)
    if not (isinstance(function, exp.Count) and isinstance(function.this, exp.Distinct)):
        return None
    counted: list[exp.Expr] = function.this.expressions
    entity, *others = counted
    if others:
        return None
    if isinstance(call, exp.Filter):
        return exp.case().when(call.expression.this.copy(), entity.copy())
    return entity.copy()


def _function(call: exp.Expr) -> exp.Expr:
    return _function(call.this) if isinstance(call, _WRAPPERS) else call


class Partials:
    """Rewrites aggregates to read an earlier step, and gathers what that step must give them.

    The rewritten columns name no table, so their aliases are ones that no other column has.
    """

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self.values: dict[str, exp.Expr] = {}  # of single rows
        self.subtotals: dict[str, exp.Expr] = {}  # over the rows that share those values

    def from_rows(self, tree: exp.Expr) -> exp.Expr:
        """Returns the aggregate over a step that keeps every row."""
        return self._rewritten(tree, uses_subtotals=False)

    def from_subtotals(self, tree: exp.Expr) -> exp.Expr:
        """Returns the aggregate over a step that is grouped by `values`."""
        return self._rewritten(tree, uses_subtotals=True)

    def _rewritten(self, tree: exp.Expr, *, uses_subtotals: bool) -> exp.Expr:
        root = exp.paren(tree)
        for call in calls_in(root):
            if uses_subtotals and has_partials(call):
                call.replace(self._combined(call.copy()))
            else:
                self._carry_arguments(call)
        carried = {*self.values, *self.subtotals}
        for node in list(root.find_all(exp.Column)):
            if not node.find_ancestor(exp.Query) and (node.table or node.name not in carried):
                node.replace(self._carried(node, self.values, "value"))
        return root.unnest()

    def _carry_arguments(self, call: exp.Expr) -> None:
        for part in list(call.iter_expressions()):
            if isinstance(part, (exp.AggFunc, *_WRAPPERS, *_CLAUSES)):
                self._carry_arguments(part)
            elif part.find(exp.Column):
                part.replace(self._carried(part, self.values, "value"))

    def _combined(self, call: exp.Expr) -> exp.Expr:
        function = _function(call)
        if isinstance(function, exp.Avg):
            total, count = (self._combined(_as(kind, call)) for kind in (exp.Sum, exp.Count))
            divisor = exp.Nullif(this=count, expression=exp.convert(0))
            return exp.paren(exp.Div(this=total, expression=divisor, typed=False))
        subtotal = self._carried(call, self.subtotals, "subtotal")
        combined = _COMBINED_BY[type(function)](this=subtotal)
        is_count = isinstance(function, exp.Count | exp.CountIf)
        return exp.cast(combined, "bigint") if is_count else combined

    def _carried(self, node: exp.Expr, among: dict[str, exp.Expr], wish: str) -> exp.Expr:
        alias = next((name for name, known in among.items() if known == node), None)
        if alias is None:
            alias = self._steps.alias(wish)
            among[alias] = node.copy()
        return self._steps.column(alias, None)


def _as(kind: type[exp.Expr], call: exp.Expr) -> exp.Expr:
    """Returns the call with another function."""
    root = exp.paren(call)
    function = _function(root.this)
    function.replace(kind(this=function.this))
    return root.unnest()
