"""Parses exactly one query, keeping every function call under the name that was written.

Left alone, sqlglot turns `len(x)` into `LENGTH(x)` and may rearrange arguments. That changes column
names, sometimes the meaning, and hides from the allow-list which function the engine will call.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokens import Token, TokenType

from steward.policy.guard.denial import Denial, quoted, too_complex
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
_JSON_ARROWS = {TokenType.ARROW, TokenType.DARROW}
# Calls that may have words between their arguments, as in SUBSTRING(a FROM 2).
_WORDED_CALLS = {"CAST", "TRY_CAST", "EXTRACT", "OVERLAY", "POSITION", "SUBSTRING", "TRIM"}
_CALL_WORDS = {"AS", "FROM", "FOR", "IN", "PLACING", "BOTH", "LEADING", "TRAILING"}
_PREFIX_CALLS = {"IF", "MAP", "TRANSFORM"}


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
    _keep_as_written(tokens, dialect)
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


def select_position(select: exp.Select) -> int | None:
    """The index of its SELECT token."""
    return next((int(note) for note in select.comments or () if note.isdigit()), None)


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
    if any(token.token_type == TokenType.SEMICOLON for token in tokens):
        raise Denial("read_only", "I run one SELECT query at a time. Send one statement.")
    if tokens[0].token_type not in _QUERY_STARTS:
        raise Denial(
            "read_only",
            f"I can only run SELECT queries, and this starts with {quoted(tokens[0].text)}.",
        )
    return tokens


def _keep_as_written(tokens: list[Token], dialect: str) -> None:
    """Replace the comments, which can instruct the parser, with instructions of our own."""
    special = dialect_named(dialect).parser_class.FUNCTION_PARSERS
    for index, token in enumerate(tokens):
        kind = token.token_type
        token.comments = []
        if kind == TokenType.R_PAREN:
            token.comments = [exp.SQLGLOT_ANONYMOUS]
        elif kind == TokenType.SELECT:
            token.comments = [str(index)]
        elif kind == TokenType.STRING and tokens[index - 1].token_type in _JSON_ARROWS:
            token.token_type = TokenType.RAW_STRING  # a plain string would be parsed as a path
        elif kind == TokenType.L_PAREN and index and tokens[index - 1].token_type == TokenType.VAR:
            name = tokens[index - 1].text.upper()
            is_special = name in special or name in _PREFIX_CALLS
            if is_special and not (name in _WORDED_CALLS and _has_words(tokens, index)):
                tokens[index - 1].text += " "  # so that the parser does not know the name


def _has_words(tokens: Sequence[Token], opening: int) -> bool:
    depth = 0
    for index in range(opening, len(tokens)):
        kind = tokens[index].token_type
        depth += (kind == TokenType.L_PAREN) - (kind == TokenType.R_PAREN)
        if depth == 0:
            break
        is_word = kind not in (TokenType.STRING, TokenType.IDENTIFIER)
        if depth == 1 and is_word and tokens[index].text.upper() in _CALL_WORDS:
            return True
    return False


def _syntax_error(error: ParseError, dialect: str) -> Denial:
    first = error.errors[0] if error.errors else {}
    if "Maximum number of AST nodes" in str(first.get("description")):
        return too_complex("takes too long to parse")
    place = (
        f" near {quoted(first['highlight'])} (line {first['line']})" if first.get("line") else ""
    )
    return Denial("syntax", f"This is not valid {dialect} SQL{place}. Correct it and try again.")
