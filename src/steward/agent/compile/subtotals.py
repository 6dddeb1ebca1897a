"""Aggregates rows before the work that a subtotal needs only once: spellings and exchange rates.

    SELECT CASE WHEN kind = 'ale' THEN 'Ale' ELSE kind END, SUM(price * rate) FROM sales JOIN rates

becomes the same over the subtotals of `price` by kind, currency and day. A query is left as it is
unless its figures are sure to stay the same.
"""

from sqlglot import exp

from steward.agent.compile.cells import as_stored
from steward.agent.compile.exchange import DAY_OF_RATE, JOINS_RATES, RATE
from steward.agent.compile.plan import Aliases
from steward.agent.compile.spelling import column, identifier, named

_STEP = "subtotals"
_COMBINED_BY: dict[type[exp.Expr], type[exp.Expr]] = {
    exp.Sum: exp.Sum,
    exp.Count: exp.Sum,
    exp.Min: exp.Min,
    exp.Max: exp.Max,
}

_MAY_READ_ROWS = (exp.Query, exp.Star, exp.Anonymous)  # an unknown function may be an aggregate


class _NeedsRows(Exception):
    """Something in the query cannot be worked out from subtotals."""


def with_subtotals_first(query: exp.Select, dialect: str) -> exp.Select:
    """Returns the query with each part that gains from it in two steps. It is changed in place.

    Not for a policy that leaves out small groups, since it would leave out small subtotals.
    """
    for select in reversed(list(query.find_all(exp.Select))):
        if _joins_rates(select) or any(as_stored(key) is not key for key in _keys(select)):
            try:
                _TwoSteps(select, dialect).apply()
            except _NeedsRows:
                continue
    return query


def _keys(select: exp.Select) -> list[exp.Expr]:
    return select.args["group"].expressions if select.args.get("group") else []


def _joins_rates(select: exp.Select) -> list[exp.Join]:
    return [join for join in select.args.get("joins") or () if join.meta.get(JOINS_RATES)]


class _TwoSteps:
    def __init__(self, select: exp.Select, dialect: str) -> None:
        self._select, self._dialect = select, dialect
        self._rate_joins = _joins_rates(select)
        self._rate_tables = {join.alias_or_name for join in self._rate_joins}
        matches = (node for join in self._rate_joins for node in join.args["on"].walk())
        self._day = next((node for node in matches if node.meta.get(DAY_OF_RATE)), None)
        self._aliases = Aliases()
        self._groups: dict[exp.Expr, str] = {}
        self._subtotals: dict[exp.Expr, str] = {}

    def apply(self) -> None:
        """Changes nothing if it raises."""
        select = self._select
        others = [j for j in select.args.get("joins") or () if not j.meta.get(JOINS_RATES)]
        where = select.args.get("where")
        if any(map(self._reads_rates, filter(None, (where, *others, *_keys(select))))):
            raise _NeedsRows
        columns = [
            named(self._outer(each.unalias()), each.output_name, self._dialect)
            if each.output_name
            else self._outer(each)
            for each in select.selects
        ]
        clauses = {
            name: self._outer(select.args[name])
            for name in ("group", "having", "order")
            if select.args.get(name)
        }
        matches = [self._by_groups(join.args["on"]) for join in self._rate_joins]
        if not self._subtotals:
            raise _NeedsRows
        given = {**self._groups, **self._subtotals}.items()
        inner = exp.select(*(named(node.copy(), alias, self._dialect) for node, alias in given))
        inner.set("from_", select.args["from_"])
        inner.set("joins", others)
        inner.set("where", where)
        inner.group_by(*(key.copy() for key in self._groups), copy=False)
        for join, match in zip(self._rate_joins, matches, strict=True):
            join.set("on", match)
        step = inner.subquery(identifier(_STEP, self._dialect), copy=False)
        clauses["from_"] = exp.From(this=step)
        for name, clause in {**clauses, "expressions": columns, "joins": self._rate_joins}.items():
            select.set(name, clause)
        select.set("where", None)

    def _outer(self, tree: exp.Expr) -> exp.Expr:
        """Returns an expression over the groups, as one over the subtotals."""

        def rewritten(node: exp.Expr) -> exp.Expr:
            if node in _keys(self._select):
                return self._key(node)
            is_windowed = isinstance(node.parent, exp.Window) and node.arg_key == "this"
            if isinstance(node, exp.AggFunc | exp.Filter) and not is_windowed:
                return self._combined(node)
            is_of_rows = isinstance(node, exp.Column) and node.table
            if is_of_rows or isinstance(node, _MAY_READ_ROWS):
                raise _NeedsRows
            return node

        return tree.transform(rewritten)

    def _key(self, key: exp.Expr) -> exp.Expr:
        is_cheap_later = as_stored(key) is not key or self._follows_from_day(key)
        return self._by_groups(key) if is_cheap_later else self._carried(key, self._groups, "key")

    def _follows_from_day(self, key: exp.Expr) -> bool:
        """Whether it is the week, month or the like of the day that picks the rate."""
        start = key.this if isinstance(key, exp.Cast) else None
        return isinstance(start, exp.TimestampTrunc) and self._is_dated_by(start.this)

    def _is_dated_by(self, time: exp.Expr) -> bool:
        return self._day is not None and self._day in (time, exp.cast(time, "date"))

    def _by_groups(self, tree: exp.Expr) -> exp.Expr:
        """Returns an expression over single rows, which the subtotals are then grouped to keep."""

        def rewritten(node: exp.Expr) -> exp.Expr:
            is_truncated = isinstance(node.parent, exp.TimestampTrunc) and node.arg_key == "this"
            if self._day and (node == self._day or (is_truncated and self._is_dated_by(node))):
                return self._carried(self._day, self._groups, "rate_day")
            if isinstance(node, exp.Column) and node.table not in self._rate_tables:
                return self._carried(node, self._groups, node.name)
            return node

        return tree.transform(rewritten)

    def _combined(self, call: exp.Expr) -> exp.Expr:
        """Returns the aggregate over the subtotals."""
        if type(call) not in _COMBINED_BY or call.expressions or call.find(exp.Distinct, exp.Query):
            raise _NeedsRows
        subtotal: exp.Expr
        rates = {node for node in call.walk() if node.meta.get(RATE)}
        if not self._reads_rates(call):
            subtotal = self._carried(call, self._subtotals, "subtotal")
        elif len(rates) != 1:
            raise _NeedsRows
        elif isinstance(call, exp.Count) and call.this in rates:
            has_rate = exp.not_(self._by_groups(call.this).is_(exp.null()))
            count = self._carried(exp.Count(this=exp.Star()), self._subtotals, "subtotal")
            subtotal = exp.case().when(has_rate, count)
        elif isinstance(call, exp.Sum):
            amount, operation = self._unconverted(call.this)
            total = self._carried(exp.Sum(this=amount.unnest()), self._subtotals, "subtotal")
            subtotal = operation(this=total, expression=self._by_groups(rates.pop()))
        else:
            raise _NeedsRows
        combined: exp.Expr = _COMBINED_BY[type(call)](this=subtotal)
        if isinstance(call, exp.Count):
            return exp.cast(exp.Coalesce(this=combined, expressions=[exp.convert(0)]), "bigint")
        return combined

    def _unconverted(self, amount: exp.Expr) -> tuple[exp.Expr, type[exp.Binary]]:
        """Splits an amount into one in its own currency, and what the rate does to all of that."""
        inner = amount.unnest()
        if not isinstance(inner, exp.Mul | exp.Div | exp.Add | exp.Sub):
            raise _NeedsRows
        left, right = inner.left, inner.right
        if right.meta.get(RATE):
            return left.copy(), type(inner)
        converted = self._reads_rates(left), self._reads_rates(right)
        if isinstance(inner, exp.Add | exp.Sub):
            is_linear = all(converted)
        else:  # without the rate, whole numbers might be divided as such
            is_linear = isinstance(inner, exp.Mul) and converted[0] != converted[1]
        if not is_linear:
            raise _NeedsRows
        result = inner.copy()
        for side in (result.left, result.right):
            if self._reads_rates(side):
                own, operation = self._unconverted(side)
                side.replace(own)
        return exp.paren(result, copy=False), operation

    def _reads_rates(self, tree: exp.Expr) -> bool:
        return any(node.table in self._rate_tables for node in tree.find_all(exp.Column))

    def _carried(self, node: exp.Expr, among: dict[exp.Expr, str], wish: str) -> exp.Expr:
        if node not in among:
            name = node.name if isinstance(node, exp.Column) else wish
            among[node.copy()] = self._aliases.new(name)
        return column(among[node], _STEP, self._dialect)
