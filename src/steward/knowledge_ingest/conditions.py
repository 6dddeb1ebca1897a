"""Another tool's SQL conditions as those of a saved query."""

from collections.abc import Sequence
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from sqlglot import exp

from steward.knowledge_ingest.imported import Entry, Untranslatable, filled

DAY = timedelta(1)
_TESTS: dict[type[exp.Expr], str] = {
    exp.EQ: "in",
    exp.GT: "gt",
    exp.GTE: "gte",
    exp.LT: "lt",
    exp.LTE: "lte",
}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
Scalar = bool | int | float | str


def plain_test(tree: exp.Expr) -> tuple[str, list[Scalar], bool] | None:
    """Returns the test, the values and the negation of `column op constants`."""
    tree, negated = tree.unnest(), False
    if isinstance(tree, exp.Not):
        tree, negated = tree.this.unnest(), True
    if isinstance(tree, exp.Column):
        return "in", [not negated], False
    if not isinstance(tree.this, exp.Column):
        return None
    match tree:
        case exp.Is() if isinstance(tree.expression, exp.Null):
            return "missing", [], negated != bool(tree.args.get("negate"))
        case exp.NEQ():
            test, nodes, negated = "in", [tree.expression], not negated
        case exp.In():
            test, nodes = "in", tree.expressions
        case exp.Between():
            test, nodes = "between", [tree.args["low"], tree.args["high"]]
        case _:
            test, nodes = _TESTS.get(type(tree), ""), [tree.expression]
    values = [_constant(node) for node in nodes] if test else []
    known = [value for value in values if value is not None]
    return (test, known, negated) if values and known == values else None


def _constant(node: exp.Expr) -> Scalar | None:
    if isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.TEMPORAL_TYPES):
        node = node.this
    if node.is_number:
        return int(node.to_py()) if node.is_int else float(node.to_py())
    if isinstance(node, exp.Boolean):
        return bool(node.this)
    return node.name if node.is_string else None


def conditions_for(field: str, test: str, values: list[Scalar], negated: bool) -> list[Entry]:
    """SQL's negation drops the rows that have no value, and Steward's keeps them."""
    condition = filled({"field": field, "test": test, "values": values, "negated": negated})
    has_value = {"field": field, "test": "missing", "negated": True}
    return [condition, has_value] if negated and test != "missing" else [condition]


def days_passing(
    test: str, values: Sequence[Scalar], negated: bool, grain: str
) -> tuple[date | None, date | None]:
    """Returns the first and last day whose period of that grain starts at a time that passes."""
    try:
        days = [date.fromisoformat(str(value).removesuffix(" 00:00:00")) for value in values]
    except ValueError:
        days = []
    if negated or len(days) != (2 if test == "between" else 1):
        raise Untranslatable("its filter on time is not one range of days")
    low = None if test in ("lt", "lte") else days[0] + DAY * (test == "gt")
    high = None if test in ("gt", "gte") else days[-1] - DAY * (test == "lt")
    return low and _next_start(low - DAY, grain), high and _next_start(high, grain) - DAY


def _next_start(day: date, grain: str) -> date:
    """Returns the first day of the period after the one that holds the day."""
    if grain not in _MONTHS:
        return day + DAY * (7 - day.weekday() if grain == "week" else 1)
    months = _MONTHS[grain]
    return day + relativedelta(day=1, months=months - (day.month - 1) % months)
