"""Parses exactly one query."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokenizer_core import Token, TokenType

from steward.policy.guard.denial import Denial, quoted, too_complex
from steward.policy.guard.syntax.as_written import as_written
from steward.policy.guard.syntax.limits import check_nesting, node_budget

_QUERY_STARTS = {
    TokenType.SELECT,
    TokenType.WITH,
    TokenType.FROM,
    TokenType.VALUES,
    TokenType.L_PAREN,
    TokenType.PIVOT,
    TokenType.UNPIVOT,
}


@dataclass(frozen=True)
class Parsed:
    text: str
    tokens: Sequence[Token]
    tree: exp.Expr


@cache
def dialect_named(name: str) -> Dialect:
    return Dialect.get_or_raise(name)


def parse_query(text: str, dialect: str) -> Parsed:
    tokens = _tokenize(text, dialect)
    check_nesting(tokens)
    tokens = as_written(tokens, dialect_named(dialect), dialect)
    parser = dialect_named(dialect).parser(max_nodes=node_budget(tokens))
    try:
        [tree] = parser.parse(tokens, text)
    except ParseError as error:
        raise _syntax_error(error, dialect) from None
    except RecursionError:
        raise too_complex("is nested too deeply") from None
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, AssertionError):
        tree = None  # the parser trips over some malformed text instead of reporting it
    if tree is None:
        raise Denial("syntax", f"This is not valid {dialect} SQL. Correct it and try again.")
    return Parsed(text, tokens, tree)


def _tokenize(text: str, dialect: str) -> list[Token]:
    try:
        text.encode()
        tokens = dialect_named(dialect).tokenize(text)
    except (TokenError, ValueError):
        raise Denial(
            "syntax", "The statement has an unclosed quote or comment, or a broken character."
        ) from None
    if "\0" in text:
        raise Denial("syntax", "The statement holds a NUL character. Remove it.")
    while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
        tokens.pop()
    if not tokens:
        raise Denial("syntax", "The statement is empty. Write one SELECT query.")
    if text.count(";") and TokenType.SEMICOLON in {token.token_type for token in tokens}:
        raise Denial("read_only", "I run one SELECT query at a time. Send one statement.")
    if tokens[0].token_type not in _QUERY_STARTS:
        raise Denial(
            "read_only",
            f"I can only run SELECT queries, and this starts with {quoted(tokens[0].text)}.",
        )
    return tokens


def _syntax_error(error: ParseError, dialect: str) -> Denial:
    first = error.errors[0] if error.errors else {}
    if "Maximum number of AST nodes" in str(first.get("description")):
        return too_complex("takes too long to parse")
    place = (
        f" near {quoted(first['highlight'])} (line {first['line']})" if first.get("line") else ""
    )
    return Denial("syntax", f"This is not valid {dialect} SQL{place}. Correct it and try again.")
