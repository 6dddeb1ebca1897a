"""Refuses broken SQL that sqlglot would quietly repair.

It reads a JOIN that was cut off before its ON as a cross join, and `IN ('a' 'b')` as `IN ('ab')`.
Either gives a confident wrong total.
"""

from collections import Counter
from collections.abc import Sequence

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from steward.policy.guard.denial import Denial, quoted
from steward.policy.guard.syntax import duckdb_parser
from steward.policy.guard.syntax.parsing import Parsed

_T = TokenType
_WANT_MORE = {
    *(_T.COMMA, _T.SELECT, _T.FROM, _T.JOIN, _T.ON, _T.USING, _T.WHERE, _T.GROUP_BY, _T.HAVING),
    *(_T.QUALIFY, _T.ORDER_BY, _T.FETCH, _T.IS, _T.IN, _T.ALIAS, _T.L_PAREN),
}
_START_NOTHING = {_T.COMMA, _T.R_PAREN, _T.JOIN, _T.WHERE, _T.GROUP_BY, _T.HAVING, _T.ORDER_BY}
_STRINGS = {_T.STRING, _T.RAW_STRING}


def check_strictly(parsed: Parsed, nodes: Sequence[exp.Expr], generated: str, dialect: str) -> None:
    """`generated` is what sqlglot made of the statement."""
    pairs = list(zip(parsed.tokens, [*parsed.tokens[1:], None], strict=True))
    for token, following in pairs:
        if token.token_type in _STRINGS and following and following.token_type in _STRINGS:
            raise _incomplete(f"between two strings (line {token.line}): a comma or an operator")
    if dialect == "duckdb":
        duckdb_parser.check(parsed.text)
        return
    for token, following in pairs:
        if token.token_type in _WANT_MORE and _starts_nothing(following, token):
            raise _incomplete(f"after {quoted(token.text)} (line {token.line})")
    counts = Counter(token.token_type for token in parsed.tokens)
    if counts[_T.L_PAREN] != counts[_T.R_PAREN]:
        raise _incomplete("from a pair of brackets")
    if dialect == "postgres":  # the others do read a JOIN without ON as a cross join
        complete = sum(isinstance(node, exp.Join) and _has_condition(node) for node in nodes)
        if complete < counts[_T.JOIN]:
            raise _incomplete("from a JOIN: its ON or USING")
        duckdb_parser.check_not_repaired(parsed.text, generated)


def _starts_nothing(token: Token | None, before: Token) -> bool:
    if token is None:
        return True
    if before.token_type == _T.L_PAREN:
        return token.token_type == _T.COMMA
    return token.token_type in _START_NOTHING


def _has_condition(join: exp.Join) -> bool:
    return bool(
        join.args.get("on") or join.args.get("using") or join.method or join.kind == "CROSS"
    )


def _incomplete(place: str) -> Denial:
    return Denial("syntax", f"Something is missing {place}. Complete the statement.")
