"""Makes the catalog's comparisons with a text hold for each of its spellings."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlglot import exp

from steward.catalog.model import ColumnRef
from steward.catalog.words import spelling_key

_CHANGES: dict[type[exp.Expr], Callable[[str], str]] = {
    exp.Paren: str,
    exp.Coalesce: str,
    exp.Cast: str,
    exp.Lower: str.lower,
    exp.Upper: str.upper,
    exp.Trim: lambda text: text.strip(" "),
}
_MARKED = "àáâãäåāąçćčďèéêëēęěìíîïīñńňòóôõöőřśšşťùúûüůűýÿźżž‘’ʼ\u00a0"
_TESTS = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ)


class Spelt(NamedTuple):
    others: tuple[str, ...] = ()
    unnamed: tuple[str, ...] = ()  # they must match too, without standing in the SQL


SpellingsOf = Callable[[ColumnRef, tuple[str, ...]], Spelt]


def with_every_spelling(fragment: exp.Expr, spellings_of: SpellingsOf) -> exp.Expr:
    """Changes the fragment in place, and only where a text has another spelling."""
    for node in reversed(list(fragment.find_all(*_TESTS, exp.In, exp.Case, exp.Nullif))):
        if isinstance(node, exp.Case):
            _widen_branches(node, spellings_of)
        elif wider := _widened(node, spellings_of):
            fragment = wider if node is fragment else fragment
            node.replace(wider)
    return fragment


def _widened(node: exp.Expr, spellings_of: SpellingsOf) -> exp.Expr | None:
    if isinstance(node, exp.In):
        return _among(node.this, node.expressions, spellings_of)
    operand, value = node.this, node.expression
    if isinstance(node, exp.Nullif):
        test = _among(operand, [value], spellings_of)
        return test and exp.case().when(test, exp.null()).else_(operand)
    operand, value = (value, operand) if operand.is_string else (operand, value)
    test = _among(operand, [value], spellings_of)
    if test and isinstance(node, exp.NullSafeEQ | exp.NullSafeNEQ):
        test = exp.Coalesce(this=test, expressions=[exp.false()])
    if not (test and isinstance(node, exp.NEQ | exp.NullSafeNEQ)):
        return test
    is_operand = isinstance(node.parent, exp.Predicate)
    return exp.paren(exp.Not(this=test)) if is_operand else exp.Not(this=test)


def _widen_branches(case: exp.Case, spellings_of: SpellingsOf) -> None:
    """Turns `CASE x WHEN 'a'` into `CASE WHEN x IN ('a', 'A')`."""
    branches = case.args["ifs"] if case.this else []
    tests = [_among(case.this, [branch.this], spellings_of) for branch in branches]
    if any(tests):
        for branch, test in zip(branches, tests, strict=True):
            branch.set("this", test or case.this.eq(branch.this))
        case.set("this", None)


def _among(
    operand: exp.Expr, values: Sequence[exp.Expr], spellings_of: SpellingsOf
) -> exp.Expr | None:
    """Returns a test for the values in every spelling. None if they have no other."""
    texts = tuple(value.name for value in values if value.is_string)
    inner, changes = operand, []
    while type(inner) in _CHANGES:
        changes.append(_CHANGES[type(inner)])
        inner = inner.this
    if not (texts and isinstance(inner, exp.Column)):
        return None
    others, unnamed = spellings_of(_reference(inner), texts)
    for change in reversed(changes):
        others = tuple(map(change, others))
    more = [exp.convert(text) for text in dict.fromkeys(others) if text not in texts]
    if not (more or unnamed):
        return None
    operand, listed = operand.copy(), [*(value.copy() for value in values), *more]
    return (
        _folded(operand, listed, unnamed) if unnamed else exp.In(this=operand, expressions=listed)
    )


def _folded(operand: exp.Expr, values: Sequence[exp.Expr], unnamed: Sequence[str]) -> exp.Expr:
    """Compares without case and padding, and if that is not enough, without accents."""
    texts = [value.name.strip(" ").lower() for value in values if value.is_string]
    operand = exp.Lower(this=exp.Trim(this=operand))
    if not all(text.strip(" ").lower() in texts for text in unnamed):
        texts = [spelling_key(text) for text in texts]
        plain = "".join(spelling_key(letter) or " " for letter in _MARKED)
        operand = exp.func("TRANSLATE", operand, exp.convert(_MARKED), exp.convert(plain))
        operand = exp.func("REPLACE", exp.Trim(this=operand), exp.convert("  "), exp.convert(" "))
    rest = (value for value in values if not value.is_string)
    return exp.In(this=operand, expressions=[*map(exp.convert, dict.fromkeys(texts)), *rest])


def _reference(node: exp.Column) -> ColumnRef:
    """In a subquery, a column is written as its author did: bare, or with an alias."""
    select = node.find_ancestor(exp.Select)
    tables = [t for t in select.find_all(exp.Table) if t.parent_select is select] if select else []
    named = [table for table in tables if node.table in ("", table.alias_or_name)]
    if len(named) != 1:
        return ColumnRef(node.table, node.name)
    return ColumnRef(".".join(part.name for part in named[0].parts), node.name)
