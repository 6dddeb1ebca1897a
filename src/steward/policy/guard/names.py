"""Each dialect's rules for the letter case of names."""

import string
from functools import lru_cache

from sqlglot import exp

# DuckDB and Postgres fold only these letters: Ä and ä are different names.
_TO_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_POSTGRES_NAME_BYTES = 63  # it ignores the rest


def stored_key(name: str, dialect: str) -> str:
    """Equal to the `written_key` of every identifier that refers to this stored name."""
    return _key(name, True, dialect)


def written_key(identifier: exp.Expr, dialect: str) -> str:
    return _key(identifier.name, identifier.args.get("quoted"), dialect)


@lru_cache(maxsize=10_000)
def _key(name: str, is_quoted: bool, dialect: str) -> str:
    if dialect == "snowflake":
        return name if is_quoted else name.upper()
    if dialect == "postgres":
        folded = name if is_quoted else name.translate(_TO_LOWER)
        return folded.encode()[:_POSTGRES_NAME_BYTES].decode(errors="ignore")
    return name.translate(_TO_LOWER) if dialect == "duckdb" else name.lower()


def quote(name: str, dialect: str) -> str:
    mark = "`" if dialect in ("hive", "spark") else '"'
    return mark + name.replace(mark, mark * 2) + mark
