"""Each dialect's rules for the letter case of names."""

import string
from functools import lru_cache

from sqlglot import exp

# DuckDB and Postgres fold only these letters: Ä and ä are different names.
_TO_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def stored_key(name: str, dialect: str) -> str:
    """Equal to the `written_key` of every identifier that refers to this stored name."""
    return _key(name, True, dialect)


def written_key(identifier: exp.Expr, dialect: str) -> str:
    return _key(identifier.name, identifier.args.get("quoted"), dialect)


@lru_cache(maxsize=10_000)
def _key(name: str, is_quoted: bool, dialect: str) -> str:
    if is_quoted and dialect in ("postgres", "snowflake"):
        return name
    if dialect == "snowflake":
        return name.upper()
    return name.lower() if dialect in ("hive", "spark") else name.translate(_TO_LOWER)


def quote(name: str, dialect: str) -> str:
    mark = "`" if dialect in ("hive", "spark") else '"'
    return mark + name.replace(mark, mark * 2) + mark
