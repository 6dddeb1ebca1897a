"""A condition as it was written, with a marker where each :name stood."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

MAX_CHARACTERS = 100_000

_MARKER = "steward attribute "
# Right after one of these, a colon is a JSON path, a slice or a struct's key.
_OPERANDS = (
    TokenType.VAR,
    TokenType.IDENTIFIER,
    TokenType.NUMBER,
    TokenType.STRING,
    TokenType.R_PAREN,
    TokenType.R_BRACKET,
)
_PASSES_TRUTH_ON = (exp.And, exp.Or, exp.Paren, exp.Where, exp.Subquery, exp.Exists)
_PLAIN_CLAUSES = {"expressions", "from_", "joins", "where", "distinct"}


class BadCondition(Exception):
    """The message names the cause and the fix; the caller adds the place."""


@dataclass(frozen=True)
class Template:
    tree: exp.Expr  # shared: copy it before any change
    names: frozenset[str]
    single: frozenset[str]  # those used where only one value fits
    widening: frozenset[str]  # those for which more values can only admit more rows
    # Those of which every admitted row matches a value, so that the values describe the rows.
    limiting: frozenset[str]


@lru_cache(maxsize=5_000)
def parse_condition(text: str, dialect: str) -> Template:
    if len(text) > MAX_CHARACTERS:
        raise BadCondition(f"longer than {MAX_CHARACTERS:,} characters. Put long lists in a table.")
    try:
        trees = [tree for tree in sqlglot.parse(_marked(text, dialect), dialect=dialect) if tree]
    except SqlglotError as error:
        cause = str(error).splitlines()[0].partition(". Line ")[0].partition(" but got <")[0]
        raise BadCondition(f"not valid {dialect} SQL: {cause}.") from error
    except RecursionError as error:
        raise BadCondition("nested too deeply. Simplify it.") from error
    if len(trees) != 1 or not isinstance(trees[0], exp.Condition | exp.Subquery):
        raise BadCondition("write one condition, as it would stand after WHERE.")
    tree = trees[0]
    _check_shape(tree)
    used = list(markers(tree))
    return Template(
        tree,
        names=frozenset(name for name, _ in used),
        single=frozenset(name for name, node in used if not in_list(node)),
        widening=frozenset(name for name, _ in used) - {n for n, node in used if not _widens(node)},
        limiting=_limiting(tree),
    )


def markers(tree: exp.Expr) -> Iterator[tuple[str, exp.Expr]]:
    for node in list(tree.find_all(exp.Column)):
        if is_marker(node):
            yield node.name.removeprefix(_MARKER), node


def is_marker(column: exp.Column) -> bool:
    return column.name.startswith(_MARKER)


def in_list(node: exp.Expr) -> bool:
    return isinstance(node.parent, exp.In) and node.arg_key == "expressions"


def _marked(text: str, dialect: str) -> str:
    """Dialects disagree about what a colon means, so each :name becomes a quoted column."""
    tokens = sqlglot.tokenize(text, dialect=dialect)
    pieces, position = [], 0
    for before, colon, word in zip([None, *tokens], tokens, tokens[1:], strict=False):
        name = text[word.start : word.end + 1]
        if (
            colon.token_type != TokenType.COLON
            or not _touch(colon, word)
            or not name.isidentifier()
        ):
            continue
        if before and before.token_type in _OPERANDS and _touch(before, colon):
            continue
        marker = exp.to_identifier(_MARKER + name, quoted=True).sql(dialect)
        after_in = before and before.token_type == TokenType.IN
        pieces += [text[position : colon.start], f" ({marker})" if after_in else f" {marker}"]
        position = word.end + 1
    return "".join([*pieces, text[position:]])


def _touch(left: Token, right: Token) -> bool:
    return left.end + 1 == right.start


def _check_shape(tree: exp.Expr) -> None:
    if tree.find(exp.DML, exp.DDL, exp.Into, exp.Lock, exp.Command):
        raise BadCondition("a condition may only read. Remove the part that writes or locks.")
    if tree.find(exp.Placeholder, exp.Parameter, exp.SessionParameter, exp.PositionalColumn):
        raise BadCondition("write an attribute as :name, and a column by its name.")
    for node in tree.find_all(exp.AggFunc, exp.Window):
        if not node.find_ancestor(exp.Select):
            raise BadCondition("an aggregate or a window needs a subquery around it.")
    for test in tree.find_all(exp.In):
        if isinstance(test.args.get("field"), exp.Column):
            raise BadCondition(f"after IN, write :{test.args['field'].name} or a list in brackets.")


def _widens(marker: exp.Expr) -> bool:
    """It is the list of an IN that nothing negates, counts or limits."""
    if not in_list(marker):
        return False
    node = marker.parent
    while node is not None and node.parent is not None:
        parent = node.parent
        if isinstance(parent, exp.Select):
            clauses = {name for name, value in parent.args.items() if value}
            plain = all(isinstance(e, exp.Column | exp.Literal) for e in parent.selects)
            passes = node.arg_key == "where" and plain and clauses <= _PLAIN_CLAUSES
        elif isinstance(parent, exp.In):
            passes = node.arg_key == "query"
        else:
            passes = isinstance(parent, _PASSES_TRUTH_ON) and not parent.args.get("limit")
        if not passes or (isinstance(node, exp.Subquery) and not isinstance(parent, exp.In)):
            return False
        if node.args.get("negate"):
            return False
        node = parent
    return node is not None and not node.args.get("negate")


def _limiting(node: exp.Expr) -> frozenset[str]:
    """Returns the attributes that a row must match to meet the condition.

    There are none for `region NOT IN :regions`, or for `region IN :regions OR is_public`.
    """
    if node.args.get("negate"):
        return frozenset()
    if isinstance(node, exp.And | exp.Or):
        sides = [_limiting(side) for side in node.flatten()]
        is_limited = isinstance(node, exp.And) or all(sides)
        return frozenset[str]().union(*sides) if is_limited else frozenset()
    if isinstance(node, exp.Paren | exp.Subquery | exp.Exists | exp.Where):
        return _limiting(node.this)
    if isinstance(node, exp.Select):
        is_plain = not any(item.find(exp.AggFunc) for item in node.selects)
        return _limiting(node.args["where"]) if is_plain and node.args.get("where") else frozenset()
    if isinstance(node, exp.In) and node.args.get("query"):
        return _limiting(node.args["query"])
    if isinstance(node, exp.In):
        are_markers = all(isinstance(e, exp.Column) and is_marker(e) for e in node.expressions)
        return frozenset(name for name, _ in markers(node) if are_markers)
    if isinstance(node, exp.EQ):
        if any(side.find(exp.Query, exp.Predicate, exp.Case) for side in (node.left, node.right)):
            return frozenset()
        return frozenset(name for name, _ in markers(node))
    return frozenset()
