"""Stored JSON and SQL made easy to read, for pages and terminals."""

from collections.abc import Mapping

import sqlglot
from sqlglot import TokenType

LONGEST_SQL_LAID_OUT = 20_000
_CLAUSES = "SELECT FROM WHERE GROUP_BY HAVING QUALIFY ORDER_BY LIMIT UNION LEFT INNER CROSS FULL"
_LINE_STARTS = {TokenType[name] for name in _CLAUSES.split()}
_DEPTH = {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}


def plain(value: object) -> str:
    """Empty parts are left out."""
    if isinstance(value, Mapping):
        named = ((name, _part(part)) for name, part in value.items())
        return ", ".join(f"{name}: {text}" for name, text in named if text)
    if isinstance(value, list | tuple):
        return ", ".join(filter(None, map(_part, value)))
    if isinstance(value, bool):
        return "yes" if value else ""
    return "" if value is None else str(value)


def laid_out(sql: str, dialect: str) -> str:
    """With each clause on a line. It is evidence, so only the space between words changes."""
    if "\n" in sql or len(sql) > LONGEST_SQL_LAID_OUT:
        return sql
    try:
        tokens = sqlglot.tokenize(sql, dialect)
    except sqlglot.errors.TokenError:
        return sql
    lines, start, depth, indent = [], 0, 0, 0
    for token in tokens:
        if token.token_type in _LINE_STARTS and token.start > start:
            lines.append("  " * indent + sql[start : token.start].rstrip())
            start, indent = token.start, min(depth, 8)
        depth += _DEPTH.get(token.token_type, 0)
    return "\n".join([*lines, "  " * indent + sql[start:]])


def _part(value: object) -> str:
    text = plain(value)
    is_several = isinstance(value, Mapping) or (isinstance(value, list | tuple) and len(value) > 1)
    return f"({text})" if text and is_several else text
