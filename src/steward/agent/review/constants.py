"""Numbers that a model wrote into a result, where they would pass for figures from the data."""

import re
from collections.abc import Iterable, Iterator

from sqlglot import exp

from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement

LARGEST_STEP = 366  # calendars and bands need small numbers, on single rows
_UNITS = {2, 3, 4, 7, 12, 24, 30, 52, 60, 365, 365.25, 1024, 1440, 3600, 86400}
_FACTORS = _UNITS | {10.0**power for power in range(-9, 10)}
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[+-]?\d+)?", re.IGNORECASE)
_WRAPPERS = (exp.Paren, exp.Neg, exp.Cast, exp.Alias)
_SCALINGS = (exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Pow)
_CARRIERS = (exp.Add, exp.Sub, exp.Coalesce, exp.Greatest, exp.Least, exp.Tuple, exp.Select)


def check_constants(statement: Statement, said: str, known: Iterable[str]) -> Iterator[Finding]:
    """A number may enter a figure from the question or from what is `known`, but be none itself."""
    stated = _numbers(said)
    grounds = stated.union(*map(_numbers, known))
    # A rate is written as a factor.
    grounds |= {round(f, 9) for n in grounds for f in (n / 100, 1 + n / 100, 1 - n / 100)}
    for literal in statement.tree.find_all(exp.Literal):
        if _NUMBER.fullmatch(literal.name.rstrip("%")) and _is_invented(literal, stated, grounds):
            yield _invented(literal.name)
    written = _numbers(" ".join(node.name for node in statement.tree.find_all(exp.Literal)))
    for alias in statement.tree.find_all(exp.Alias):
        for word in alias.alias.split():
            if _NUMBER.match(word) and not _numbers(word) <= grounds | written:
                yield _invented(word)


def _is_invented(literal: exp.Literal, stated: set[float], grounds: set[float]) -> bool:
    [number] = _numbers(literal.name)
    node: exp.Expr = literal
    while isinstance(node.parent, _WRAPPERS):
        node = node.parent
    column, parent = _output_of(literal), node.parent
    if column is None:
        return False
    if not column.find(exp.Column, exp.Star, exp.Count, exp.Window, exp.Values):
        return number not in {0, 1, *stated}
    if isinstance(parent, _SCALINGS):
        if number == 0 or number in _FACTORS:
            return number == 0
    elif not (isinstance(parent, _CARRIERS) or _is_value_of(parent, node)):
        return False  # a function's setting, such as the places to round to
    is_step = number.is_integer() and number <= LARGEST_STEP and not column.find(exp.AggFunc)
    return not (is_step or number in {0, 1, *grounds})


def _output_of(literal: exp.Literal) -> exp.Expr | None:
    """The selected column that it is part of, unless it only decides which rows count."""
    if literal.find_ancestor(exp.Predicate, exp.Order, exp.Interval):
        return None
    node: exp.Expr = literal
    while node.parent and not isinstance(node, exp.Values):
        if isinstance(node.parent, exp.Select):
            return node if node.arg_key == "expressions" else None
        node = node.parent
    return node if isinstance(node, exp.Values) else None


def _is_value_of(parent: exp.Expr | None, node: exp.Expr) -> bool:
    if isinstance(parent, exp.If | exp.Case):
        return node.arg_key != "this"
    is_aggregate = isinstance(parent, exp.Sum | exp.Avg | exp.Min | exp.Max | exp.AnyValue)
    return is_aggregate and node.arg_key == "this"


def _numbers(text: str) -> set[float]:
    return {float(found.replace(",", "")) for found in _NUMBER.findall(text)}


def _invented(text: str) -> Finding:
    return Finding("invented", f"{text} comes from neither the data nor the question.")
