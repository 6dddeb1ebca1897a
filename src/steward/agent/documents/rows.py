"""Records from a document as SQL that carries them. Nothing is written to the warehouse."""

import re
from collections.abc import Sequence

from sqlglot import exp

from steward.catalog.words import name_words
from steward.policy.documents.readers import rows_alias

# Only spellings that mean one thing: 1,200 and 1.5, but not 1.200 or 007.
_NUMBER = re.compile(
    r"(?P<sign>[-−]?)(?P<currency>[$£€¥]?)"
    r"(?P<digits>(?![1-9]\d{0,2}\.\d{3}$)(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,17})(?:\.\d+)?)"
    r"(?P<percent>%?)",
    re.ASCII,
)
_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


def column_names(asked: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, ("_".join(name_words(name))[:40] for name in asked))))


def rows_sql(
    document: int, names: Sequence[str], rows: Sequence[Sequence[str]], dialect: str
) -> str:
    """The alias tells the guard whose access list applies."""
    typed = [
        _typed(name, cells) for name, cells in zip(names, zip(*rows, strict=True), strict=True)
    ]
    columns = [exp.to_identifier(name, quoted=None) for name, _ in typed]
    alias = exp.TableAlias(this=exp.to_identifier(rows_alias(document)), columns=columns)
    tuples = [exp.Tuple(expressions=list(row)) for row in zip(*(c for _, c in typed), strict=True)]
    return exp.select("*").from_(exp.Values(expressions=tuples, alias=alias)).sql(dialect)


def _typed(name: str, cells: Sequence[str]) -> tuple[str, list[exp.Expr]]:
    numbers = {cell: _NUMBER.fullmatch(cell) for cell in cells if cell}
    units = {found and found["currency"] + found["percent"] for found in numbers.values()}
    is_figure = len(units) == 1 and None not in units
    is_dated = all(map(_DAY.fullmatch, numbers))

    def literal(cell: str) -> exp.Expr:
        if not cell:
            return exp.null()
        if is_figure and (found := numbers[cell]):
            return exp.Literal.number("-" * bool(found["sign"]) + found["digits"].replace(",", ""))
        return exp.cast(exp.Literal.string(cell), "date") if is_dated else exp.Literal.string(cell)

    return name + "_percent" * (units == {"%"}), list(map(literal, cells))
