"""Prepares tokens so that the parser keeps what was written.

sqlglot parses in order to translate: it turns `len(x)` into `LENGTH(x)`, rearranges arguments and
takes strings apart. That changes column names, sometimes the meaning, and hides from the
allow-list which function the engine will call. Its compiled parser cannot be subclassed.
"""

import re
from collections.abc import Container, Sequence

from sqlglot import Dialect, exp
from sqlglot.tokenizer_core import Token, TokenType

_JSON_ARROWS = {TokenType.ARROW, TokenType.DARROW}
# Calls that may have words between their arguments, as in SUBSTRING(a FROM 2).
_WORDED_CALLS = {"CAST", "TRY_CAST", "EXTRACT", "OVERLAY", "POSITION", "SUBSTRING", "TRIM"}
_CALL_WORDS = {"AS", "FROM", "FOR", "IN", "PLACING", "BOTH", "LEADING", "TRAILING"}
_PREFIX_CALLS = {"IF", "MAP", "TRANSFORM"}
_SYNTAX_CALLS = {"COLUMNS", "TABLE"}
_CONSTRUCTORS = {"ARRAY", "LIST", "MAP"}
_CONSTANTS = {TokenType.STRING, TokenType.NUMBER}
_TIME_TYPES = {"DATE", "TIME", "TIMETZ", "TIMESTAMP", "TIMESTAMPTZ", "INTERVAL"}
_ZONE_WORDS = {"WITH", "WITHOUT", "TIME", "ZONE"}
_UNIT = re.compile(
    r"(year|quarter|month|week|day|hour|minute|(milli|micro)?second|decade)s?|centur(y|ies)"
    r"|millenni(um|a)",
    re.IGNORECASE,
)


def as_written(tokens: list[Token], dialect: Dialect, name: str) -> list[Token]:
    for token in tokens:
        token.comments = []  # a comment can instruct the parser, as ours do below
    is_like_postgres = name in ("duckdb", "postgres")
    tokens = _keep_constants(tokens, is_like_postgres)
    _keep_calls(tokens, dialect.parser_class.FUNCTION_PARSERS)
    return tokens


def select_position(select: exp.Select) -> int | None:
    """The index of its SELECT token."""
    return next((int(note) for note in select.comments or () if note.isdigit()), None)


def _keep_calls(tokens: Sequence[Token], special: Container[str]) -> None:
    callers: list[Token] = []
    for index, token in enumerate(tokens):
        kind = token.token_type
        if kind == TokenType.SELECT:
            token.comments = [str(index)]
        elif kind == TokenType.L_PAREN:
            before = tokens[index - 1]
            callers.append(before)
            name = before.text.upper() if before.token_type == TokenType.VAR else ""
            is_special = name in special or name in _PREFIX_CALLS
            if is_special and not (name in _WORDED_CALLS and _has_words(tokens, index)):
                before.text += " "  # so that the parser does not know the name
        elif kind == TokenType.R_PAREN and callers:
            caller = callers.pop()
            name = caller.text.upper()
            if name not in _SYNTAX_CALLS:
                token.comments = [exp.SQLGLOT_ANONYMOUS]
            is_indexed = index + 1 < len(tokens) and tokens[index + 1].text == "["
            if is_indexed and name in _CONSTRUCTORS:
                caller.text += " "  # or `list(x)[1]` is read as the list `LIST[1]`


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


def _keep_constants(tokens: Sequence[Token], is_like_postgres: bool) -> list[Token]:
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        if token.token_type not in _CONSTANTS or not kept:
            kept.append(token)
            continue
        before = kept[-1]
        after = tokens[index + 1] if index + 1 < len(tokens) else token
        is_string = token.token_type == TokenType.STRING
        if before.token_type == TokenType.PLUS:
            # After an interval, `+ 2` is taken for a second interval, but `+ +2` is not.
            kept += [_twin(before, TokenType.PLUS, "+"), token]
        elif is_string and is_like_postgres and before.token_type in _JSON_ARROWS:
            kept.append(_twin(token, TokenType.RAW_STRING, token.text))  # else parsed as a path
        elif is_string and is_like_postgres and _is_whole_interval(before, after):
            kept[-1:] = [
                _twin(before, TokenType.VAR, "CAST"),
                _twin(before, TokenType.L_PAREN, "("),
                token,
                _twin(token, TokenType.ALIAS, "AS"),
                _twin(token, TokenType.INTERVAL, "INTERVAL"),
                _twin(token, TokenType.R_PAREN, ")"),
            ]
        elif is_string and after.token_type == TokenType.DCOLON and (size := _type_length(kept)):
            # In `DATE '…'::text`, the casts would be applied in the wrong order.
            kept.insert(-size, _twin(kept[-size], TokenType.L_PAREN, "("))
            kept += [token, _twin(token, TokenType.R_PAREN, ")")]
        else:
            kept.append(token)
    return kept


def _is_whole_interval(before: Token, after: Token) -> bool:
    return before.token_type == TokenType.INTERVAL and not _UNIT.fullmatch(after.text)


def _type_length(tokens: Sequence[Token]) -> int:
    """How many of the last tokens name a type of date or time."""
    words = [token.text.upper() for token in tokens[-4:]]
    if len(words) == 4 and words[0] in _TIME_TYPES and _ZONE_WORDS.issuperset(words[1:]):
        return 4
    return int(words[-1] in _TIME_TYPES)


def _twin(token: Token, kind: TokenType, text: str) -> Token:
    """Another token at the same place in the text."""
    return Token(kind, text, token.line, token.col, token.start, token.end)
