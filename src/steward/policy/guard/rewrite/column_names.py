"""Keeps the names that DuckDB and Snowflake make from an expression's text.

The rewritten text may be spelt differently, and a subquery's would show the policy and the key.
"""

from collections.abc import Iterator, Sequence

from sqlglot import exp
from sqlglot.tokens import Token, TokenType

from steward.policy.guard.denial import Denial, unsupported
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.select_list import expands
from steward.policy.guard.syntax.parsing import Parsed, select_position
from steward.policy.guard.syntax.printing import printer

_OPENERS = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE}
_CLOSERS = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE}
_ENDS = {
    TokenType[name]
    for name in """FROM WHERE GROUP_BY HAVING QUALIFY WINDOW ORDER_BY LIMIT OFFSET FETCH UNION
    INTERSECT EXCEPT""".split()
}


def pin_column_names(parsed: Parsed, nodes: Sequence[exp.Expr], found: Findings) -> None:
    if found.dialect not in ("duckdb", "snowflake"):
        return
    for select in nodes:
        if not isinstance(select, exp.Select):
            continue
        written: list[str] | None = None
        for place, item in enumerate(list(select.expressions)):
            if isinstance(item.unnest(), exp.Column | exp.Star) and not item.find(exp.Table):
                continue
            if isinstance(item, exp.Alias | exp.Star | exp.Column):
                continue
            if expands(item, found) and not item.find(exp.Table):
                continue
            if any(isinstance(n, exp.Columns) or n.name.lower() == "columns" for n in item.walk()):
                raise unsupported("An unnamed COLUMNS expression with a subquery")
            written = list(_written_items(parsed, select)) if written is None else written
            if len(written) == len(select.expressions):
                text = written[place]
            else:
                text = printer(found.dialect)(item.copy())
            if not _is_plain(item):
                name = _duckdb_name(text) if found.dialect == "duckdb" else text.upper()
                alias = exp.Alias(alias=exp.to_identifier(name, quoted=True))
                item.replace(alias)
                alias.set("this", item)


def _is_plain(item: exp.Expr) -> bool:
    """Whether it is written out as it came in."""
    return all(
        isinstance(node, exp.Anonymous | exp.Identifier | exp.Star | exp.Distinct | exp.Literal)
        or (isinstance(node, exp.Column) and not node.args.get("db"))
        for node in item.walk()
    )


def _duckdb_name(text: str) -> str:
    import duckdb

    try:
        return duckdb.SQLExpression(text).get_name()  # parses it, and runs nothing
    except duckdb.Error:
        raise Denial("syntax", "This is not valid duckdb SQL. Check the select list.") from None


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
