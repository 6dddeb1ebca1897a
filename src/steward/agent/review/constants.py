"""Numbers that a model wrote into a result, where they would pass for figures from the data."""

import re
from collections.abc import Iterable, Iterator

from sqlglot import exp

from steward.agent.parse.numbers import number_at
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement

LARGEST_STEP = 366  # calendars and bands need small numbers, on single rows
_UNITS = {2, 3, 4, 7, 12, 24, 30, 52, 60, 365, 365.25, 1024, 1440, 3600, 86400}
_FACTORS = _UNITS | {10.0**power for power in range(-9, 10)}
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[+-]?\d+)?", re.IGNORECASE)
_NUMBER_START = re.compile(r"(?<![A-Za-z0-9.,])\w")
_YEAR = re.compile(r"(?:19|20)\d\d(?!\d)")
_WRAPPERS = (exp.Paren, exp.Neg, exp.Cast, exp.Alias)
_SCALINGS = (exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Pow)
_CARRIERS = (exp.Add, exp.Sub, exp.Coalesce, exp.Greatest, exp.Least, exp.Tuple, exp.Select)


def check_constants(
    queries: Queries, statement: Statement, known: Iterable[str]
) -> Iterator[Finding]:
    """Finds constants that stand as a figure, or enter one without a source.

    A number of the question may do either. One from the `known` texts may enter a figure.
    """
    stated = _numbers_in_question(queries.request.question)
    grounds = stated.union(*map(_numbers, known))
    # A rate is written as a factor.
    grounds |= {round(f, 9) for n in grounds for f in (n / 100, 1 + n / 100, 1 - n / 100)}
    labels = {0, 1, *stated, *_years_tested(statement)}
    for literal in statement.tree.find_all(exp.Literal):
        column = _output_of(literal)
        if column is None or not _NUMBER.fullmatch(literal.name.rstrip("%")):
            continue
        [number] = _numbers(literal.name)
        if not column.find(exp.Column, exp.Star, exp.Count, exp.Window, exp.Values):
            if number not in labels:
                yield _invented(literal.name)
        elif _lacks_source(literal, number, column, grounds):
            finding = _invented(literal.name)
            if number and _may_be_said_in_words(number):
                warning = queries.wording.say("warning_own_number", number=literal.name)
                finding = finding._replace(warning=warning)
            yield finding
    written = _numbers(" ".join(node.name for node in statement.tree.find_all(exp.Literal)))
    written |= {number + step for number in written for step in (-1, 1)}  # "31-60" for > 30
    for alias in statement.tree.find_all(exp.Alias):
        for word in alias.alias.split():
            if _NUMBER.match(word) and not _numbers(word) <= grounds | written:
                yield _invented(word)


def _lacks_source(
    literal: exp.Literal, number: float, column: exp.Expr, grounds: set[float]
) -> bool:
    """Whether the number changes the column's value, and is no unit or known number."""
    node: exp.Expr = literal
    while isinstance(node.parent, _WRAPPERS):
        node = node.parent
    parent = node.parent
    if isinstance(parent, _SCALINGS):
        if number == 0 or number in _FACTORS:
            return number == 0
    elif not (isinstance(parent, _CARRIERS) or _is_value_of(parent, node)):
        return False  # a function's setting, such as the places to round to
    is_step = number.is_integer() and number <= LARGEST_STEP and not column.find(exp.AggFunc)
    return not (is_step or number in {0, 1, *grounds})


def _may_be_said_in_words(number: float) -> bool:
    """Whether it is round, like "a fifth more", which code cannot read in every language."""
    forms = (number, round(number - 1, 9)) if 1 < number < 2 else (number,)
    return any(float(f"{form:.2g}") == form for form in forms)


def _years_tested(statement: Statement) -> set[float]:
    """The years in the conditions, which may label the rows that they select."""
    literals = (node for test in statement.conditions() for node in test.find_all(exp.Literal))
    return {float(found[0]) for node in literals if (found := _YEAR.match(node.name))}


def _numbers_in_question(text: str) -> set[float]:
    """With a decimal point or a decimal comma, and as in "5k" or "twelve"."""
    found = _numbers(text) | _numbers(text.translate(str.maketrans(",.", ".,")))
    for start in (match.start() for match in _NUMBER_START.finditer(text)):
        if read := number_at(text, start):
            found.add(abs(float(read[1].value)))
    return found


def _output_of(literal: exp.Literal) -> exp.Expr | None:
    """The selected column that it is part of, unless it only decides which rows count."""
    if literal.find_ancestor(exp.Predicate, exp.Order, exp.Interval, exp.DataType):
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
    return Finding("invented", f"{text} is not from the data. Use it only if the person gave it.")
