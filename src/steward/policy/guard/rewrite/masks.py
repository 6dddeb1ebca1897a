"""The SQL of each mask, in each dialect."""

import hashlib
import hmac

from steward.policy.access import Treatment
from steward.policy.guard.copy import Cell

KEY_STAND_IN = "<mask key>"

_JAVA = ("hive", "spark")
_TEXT = {"duckdb": "VARCHAR", "postgres": "TEXT", "snowflake": "VARCHAR"}
_AFTER_LAST_AT = {
    "duckdb": "SPLIT_PART({0}, '@', -1)",
    "postgres": "SUBSTRING({0} FROM '[^@]*$')",
    "snowflake": "SPLIT_PART({0}, '@', -1)",
}
# Whether the whole of a text matches a pattern. In Java, which Hive and Spark use, `$` also
# matches before a final line break, so the pattern ends by looking for no further character.
_MATCHES = {
    "duckdb": "REGEXP_FULL_MATCH({text}, '(?s){pattern}')",
    "postgres": "{text} ~ '^(?:{pattern})$'",
    "snowflake": "REGEXP_LIKE({text}, '{pattern}', 's')",
}
_MATCHES_IN_JAVA = "{text} RLIKE '(?s)^(?:{pattern})(?!.)'"
# No backslashes, which each dialect would need escaped in its own way.
_ENDS_IN_HOST = ".*@[A-Za-z0-9.-]+[.][A-Za-z]{2,}"
_STARTS_WITH_DATE = "[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([^0-9-].*)?"
# Half of the digest is dropped, so that nobody can extend it into the hash of a longer value.
_SHA256 = {
    "duckdb": "SHA256('{key}' || {0})",
    "postgres": "ENCODE(SHA256(CONVERT_TO('{key}' || {0}, 'UTF8')), 'hex')",
    "snowflake": "SHA2('{key}' || {0}, 256)",
}


def hash_key(mask_key: bytes) -> str:
    """What the warehouse is given: plain hex, and of no use for anything else."""
    return hmac.new(mask_key, b"hash mask", hashlib.sha256).hexdigest()


def masked(treatment: Treatment, cell: Cell, value: str, key: str, dialect: str) -> str:
    mask = _mask(treatment, cell, value, key, dialect)
    if treatment in cell.not_for_sentences:
        return f"CASE WHEN {_is_sentence(value, dialect)} THEN '***' ELSE {mask} END"
    return mask


def _is_sentence(value: str, dialect: str) -> str:
    """The cells that `scrub_rows` scans in ordinary text: two spaces, or more than ASCII."""
    text = _as_text(value, dialect)
    size = "STRLEN" if dialect == "duckdb" else "OCTET_LENGTH"
    return f"{_bytewise(text, dialect)} LIKE '% % %' OR {size}({text}) > LENGTH({text})"


def _mask(treatment: Treatment, cell: Cell, value: str, key: str, dialect: str) -> str:
    text = _as_text(value, dialect)
    if treatment is Treatment.CLEAR:
        return text if cell.as_text else value
    if treatment is Treatment.DOMAIN:
        host = _AFTER_LAST_AT.get(dialect, "SUBSTRING_INDEX({0}, '@', -1)")
        shown = f"'***@' || {host.format(_bytewise(text, dialect))}"
        return _stars(
            value, dialect, f"WHEN {_matches(text, _ENDS_IN_HOST, dialect)} THEN {shown} "
        )
    if treatment is Treatment.LAST4:
        # From the end: Hive's LENGTH and SUBSTR count an emoji differently.
        last = f"SUBSTR({text}, -4)" if dialect in _JAVA else f"RIGHT({text}, 4)"
        return _stars(value, dialect, f"WHEN LENGTH({text}) > 4 THEN '***' || {last} ")
    if treatment is Treatment.REDACT:
        return _stars(value, dialect)
    if treatment is Treatment.HASH:
        digest = _SHA256.get(dialect, "SHA2('{key}' || {0}, 256)").format(text, key=key)
        return f"SUBSTR({digest}, 1, 32)"
    if treatment is Treatment.YEAR and (year := _year(cell, value, dialect)):
        return _as_text(year, dialect) if cell.as_text else year
    return _null(cell, value, dialect)


def _as_text(value: str, dialect: str) -> str:
    return f"CAST({value} AS {_TEXT.get(dialect, 'STRING')})"


def _bytewise(text: str, dialect: str) -> str:
    """Postgres refuses a pattern on a column whose collation ignores case or accents."""
    return f'{text} COLLATE "C"' if dialect == "postgres" else text


def _matches(text: str, pattern: str, dialect: str) -> str:
    test = _MATCHES.get(dialect, _MATCHES_IN_JAVA)
    return test.format(text=_bytewise(text, dialect), pattern=pattern)


def _stars(value: str, dialect: str, first_case: str = "") -> str:
    # To Postgres, a record with one NULL field is not "NOT NULL", which would tell of that field.
    whole = _as_text(value, dialect) if dialect == "postgres" else value
    return f"CASE {first_case}WHEN {whole} IS NOT NULL THEN '***' END"


def _null(cell: Cell, value: str, dialect: str) -> str:
    """Returns a NULL of the column's own type, which need not be one that a cast can name."""
    is_never_clear = all(treatment is not Treatment.CLEAR for treatment, _ in cell.cases)
    # DuckDB's name for an enum lists all its values, and `typeof` would show it.
    if cell.as_text or (is_never_clear and "ENUM(" in cell.column.type):
        return _as_text("NULL", dialect)
    return f"CASE WHEN FALSE THEN {value} END"


def _year(cell: Cell, value: str, dialect: str) -> str | None:
    """Returns the SQL of 1 January, which is NULL for a cell that has no year from 1 to 9999."""
    column = cell.column
    if column.kind == "text":
        text = _as_text(value, dialect)
        is_date = _matches(text, _STARTS_WITH_DATE, dialect)
        return f"CASE WHEN {is_date} THEN SUBSTR({text}, 1, 4) || '-01-01' END"
    if column.kind not in ("date", "timestamp", "instant"):
        return None
    if dialect in _JAVA:
        return f"CAST(TRUNC({value}, 'YEAR') AS {column.type})"
    if dialect == "snowflake" and column.type.upper().startswith("TIMESTAMP_TZ"):
        value = f"CONVERT_TIMEZONE('UTC', {value})"  # each cell's own offset tells where it is from
    # The earliest TIMESTAMP_NS is in September, so its 1 January does not fit the type.
    cast = "TRY_CAST" if dialect == "duckdb" else "CAST"
    first_day = f"{cast}(DATE_TRUNC('year', {value}) AS {column.type})"
    return f"CASE WHEN EXTRACT(YEAR FROM {value}) BETWEEN 1 AND 9999 THEN {first_day} END"
