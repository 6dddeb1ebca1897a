"""Keeps the names that DuckDB and Snowflake make from an expression's text.

The rewritten text may be spelt differently, and a subquery's would show the policy and the key.
"""

from collections.abc import Iterator, Mapping, Sequence

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from steward.policy.guard.denial import unsupported
from steward.policy.guard.resolve.expressions import QUERIES
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.select_list import expands
from steward.policy.guard.syntax import duckdb_parser
from steward.policy.guard.syntax.as_written import select_position
from steward.policy.guard.syntax.parsing import Parsed
from steward.policy.guard.syntax.printing import printer

_OPENERS = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE}
_CLOSERS = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE}
_ENDS = {
    TokenType[name]
    for name in """FROM WHERE GROUP_BY HAVING QUALIFY WINDOW ORDER_BY LIMIT OFFSET FETCH UNION
    INTERSECT EXCEPT""".split()
}


def unnamed_items(parsed: Parsed, select: exp.Select, found: Findings) -> dict[int, str]:
    """By their places, the written text of the items that the engine will name after it."""
    if found.dialect not in ("duckdb", "snowflake"):
        return {}
    if any(window.find(exp.Table) for window in select.args.get("windows") or ()):
        raise unsupported("A subquery in a WINDOW clause")  # its text would go into a name
    places = []
    for place, item in enumerate(select.expressions):
        if isinstance(item, exp.Alias | exp.Star) or isinstance(item.unnest(), exp.Column):
            continue
        if not expands(item, found):
            places.append(place)
        elif item.find(exp.Table):
            if any(isinstance(n, exp.Columns | exp.Star) for n in item.walk(prune=_is_query)):
                raise unsupported("An unnamed COLUMNS expression with a subquery")
            places.append(place)
    written = list(_written_items(parsed, select)) if places else []
    if len(written) == len(select.expressions):
        return {place: written[place] for place in places}
    return {place: printer(found.dialect)(select.expressions[place].copy()) for place in places}


def pin_names(select: exp.Expr, written: Mapping[int, str], dialect: str) -> None:
    """Once the items are rewritten, give the old name to each whose text has changed."""
    for place, text in written.items():
        item = select.expressions[place]
        rewritten = printer(dialect)(item.copy())
        if _squeezed(rewritten) != _squeezed(text):
            name = duckdb_parser.column_name(text) if dialect == "duckdb" else text.upper()
            alias = exp.Alias(alias=exp.to_identifier(name, quoted=True))
            item.replace(alias)
            alias.set("this", item)


def _is_query(node: exp.Expr) -> bool:
    return isinstance(node, QUERIES)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _written_items(parsed: Parsed, select: exp.Select) -> Iterator[str]:
    position = select_position(select)
    if position is None:
        return
    tokens = parsed.tokens
    start = index = _after_modifiers(tokens, position + 1)
    depth = 0
    while index < len(tokens):
        kind = tokens[index].token_type
        depth += (kind in _OPENERS) - (kind in _CLOSERS)
        is_operator = tokens[index - 1].token_type in (TokenType.DISTINCT, TokenType.DOT)
        if depth < 0 or (depth == 0 and kind in _ENDS and not is_operator):
            break
        if depth == 0 and kind == TokenType.COMMA:
            yield parsed.text[tokens[start].start : tokens[index - 1].end + 1]
            start = index + 1
        index += 1
    if start < index:
        yield parsed.text[tokens[start].start : tokens[index - 1].end + 1]


def _after_modifiers(tokens: Sequence[Token], index: int) -> int:
    if tokens[index].token_type in (TokenType.ALL, TokenType.DISTINCT):
        index += 1
    if tokens[index].token_type == TokenType.TOP:
        return index + 2
    if tokens[index].token_type == TokenType.ON:
        depth = 0
        while depth or tokens[index].token_type == TokenType.ON or tokens[index].text == "(":
            kind = tokens[index].token_type
            depth += (kind in _OPENERS) - (kind in _CLOSERS)
            index += 1
            if kind in _CLOSERS and not depth:
                break
    return index
