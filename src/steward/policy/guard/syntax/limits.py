"""Bounds on the parser's work. It is compiled, so nothing else stops it overflowing the stack."""

from collections.abc import Sequence

from sqlglot.tokenizer_core import Token, TokenType

from steward.policy.guard.denial import too_complex

MAX_NESTING = 50  # brackets and CASE
MAX_CHAIN = 500  # tokens that may each nest the parser deeper, with no separator between them
MAX_JOINS = 200  # in one FROM clause
MAX_COLUMNS = 100_000

_OPENERS = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE}
_CLOSERS = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE}
# The parser loops over these instead of recursing.
_SEPARATORS = {TokenType.COMMA, TokenType.AND, TokenType.OR, TokenType.WHEN, TokenType.UNION}
_OPERANDS = {
    TokenType.VAR,
    TokenType.IDENTIFIER,
    TokenType.NUMBER,
    TokenType.STRING,
    TokenType.DOT,
}


def check_nesting(tokens: Sequence[Token]) -> None:
    opened: list[tuple[TokenType, int]] = []  # each with the chain's length outside it
    chain = 0
    for token in tokens:
        kind = token.token_type
        if kind in _OPENERS:
            opened.append((kind, chain))
            if len(opened) > MAX_NESTING:
                raise too_complex(f"is nested more than {MAX_NESTING} levels deep")
        elif kind in _CLOSERS or kind == TokenType.END:
            if opened and (opened[-1][0] == TokenType.CASE) == (kind == TokenType.END):
                chain = opened.pop()[1]
        elif kind in _SEPARATORS:
            chain = opened[-1][1] if opened else 0
        elif kind not in _OPERANDS:
            chain += 1
            if chain > MAX_CHAIN:
                raise too_complex(f"chains more than {MAX_CHAIN} operators")


def node_budget(tokens: Sequence[Token]) -> int:
    """The parser backtracks, exponentially for some shapes; each attempt spends nodes."""
    return 20_000 + 10 * len(tokens)
