"""Cuts a file of SQL into statements."""

import re
from collections.abc import Iterator

import sqlglot
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import TokenType

from steward.core.errors import ConfigError

_REFERENCE = re.compile(r"\{\{-?\s*(ref|source)\s*\((.*?)\)\s*-?\}\}", re.DOTALL)
_DIRECTIVE = re.compile(r"\{#.*?#\}|\{%.*?%\}|\{\{-?\s*config\s*\(.*?\)\s*-?\}\}", re.DOTALL)
_THIS = re.compile(r"\{\{-?\s*this\s*-?\}\}")
_PSQL_COMMAND = re.compile(r"^[ \t]*\\[a-z]+\b[^\r\n]*", re.MULTILINE)
_VARIABLE = re.compile(r"(?:\{\{[^{}]*\}\}|\$\{[^{}]*\}|%\(\w+\)s)(\.?)")


def split_script(text: str, dialect: str, source: object) -> Iterator[tuple[int, str]]:
    """Each statement with its comments, and the line on which it starts."""
    text = _PSQL_COMMAND.sub(";", _untemplated(text))
    try:
        tokens = sqlglot.tokenize(text, dialect=dialect)
    except SqlglotError:
        raise ConfigError(
            f"{source} has a quote or comment that is never closed, read as {dialect} SQL. "
            "Close it, or pass --dialect."
        ) from None
    start, line = 0, 0
    for token in tokens:
        if token.token_type != TokenType.SEMICOLON:
            line = line or token.line
            continue
        if line:
            yield line, text[start : token.start]
        start, line = token.end + 1, 0
    if line:
        yield line, text[start:]


def _untemplated(text: str) -> str:
    """Templates are not run: a reference becomes its table, and any other variable a value."""

    def table(match: re.Match[str]) -> str:
        names = re.findall(r"""["']([^"']+)["']""", match[2])
        return ".".join(names[-1:] if match[1] == "ref" else names)

    text = _DIRECTIVE.sub(lambda match: "\n" * match[0].count("\n"), text)
    text = _THIS.sub("this", text)  # an incremental model's own rows, which add no lineage
    return _VARIABLE.sub(lambda match: "" if match[1] else "0", _REFERENCE.sub(table, text))
