"""Each dialect's rules for the letter case of names."""

import string

from sqlglot import exp

# DuckDB and Postgres fold only these letters: Ä and ä are different names.
_TO_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def stored_key(name: str, dialect: str) -> str:
    """Equal to the `written_key` of every identifier that refers to this stored name."""
    if dialect in ("postgres", "snowflake"):
        return name
    return name.translate(_TO_LOWER) if dialect == "duckdb" else name.lower()


def written_key(identifier: exp.Expr, dialect: str) -> str:
    name = identifier.name
    if not identifier.args.get("quoted"):
        if dialect == "snowflake":
            return name.upper()
        if dialect == "postgres":
            return name.translate(_TO_LOWER)
    return stored_key(name, dialect)


def quote(name: str, dialect: str) -> str:
    mark = "`" if dialect in ("hive", "spark") else '"'
    return mark + name.replace(mark, mark * 2) + mark
