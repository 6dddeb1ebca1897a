"""Writes a tree as SQL of the dialect that it was parsed in, with the operators as written."""

from collections.abc import Callable, Sequence

from sqlglot import exp
from sqlglot.errors import ErrorLevel, UnsupportedError

from steward.policy.guard.denial import unsupported
from steward.policy.guard.syntax.parsing import dialect_named

Printer = Callable[[exp.Expr], str]

_ARROWS = {exp.JSONExtract: "->", exp.JSONExtractScalar: "->>"}


def printer(dialect: str) -> Printer:
    generator = dialect_named(dialect).generator(
        comments=False, normalize_functions=False, unsupported_level=ErrorLevel.IMMEDIATE
    )

    def print_sql(node: exp.Expr) -> str:
        try:
            return generator.generate(node, copy=False)
        except UnsupportedError as error:
            raise unsupported(f"Part of this query ({error})") from None

    return print_sql


def pin_spellings(nodes: Sequence[exp.Expr], dialect: str) -> None:
    """Replace by their text the nodes that sqlglot would write with another meaning or name."""
    print_sql = printer(dialect)
    for node in reversed(nodes):
        if type(node) in _RESPELT and (text := _RESPELT[type(node)](node, print_sql, dialect)):
            node.replace(exp.Var(this=text))


def _null_treatment(node: exp.Expr, sql: Printer, _: str) -> str:
    return f"{sql(node.this)} {'IGNORE' if isinstance(node, exp.IgnoreNulls) else 'RESPECT'} NULLS"


def _power(node: exp.Expr, sql: Printer, _: str) -> str:
    return f"{sql(node.this)} ^ {sql(node.expression)}"


def _arrow(node: exp.Expr, sql: Printer, dialect: str) -> str | None:
    if dialect not in ("duckdb", "postgres"):
        return None
    step = node.expression
    if isinstance(step, exp.JSONPath):
        last = step.expressions[-1].this
        step = exp.Literal.number(last) if isinstance(last, int) else exp.Literal.string(last)
    return f"{sql(node.this)} {_ARROWS[type(node)]} {sql(step)}"


_RESPELT: dict[type, Callable[[exp.Expr, Printer, str], str | None]] = {
    exp.IgnoreNulls: _null_treatment,
    exp.RespectNulls: _null_treatment,
    exp.Pow: _power,
    exp.JSONExtract: _arrow,
    exp.JSONExtractScalar: _arrow,
}
