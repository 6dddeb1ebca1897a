"""The SQL of each mask, in each dialect."""

import hashlib
import hmac

from steward.policy.access import Treatment
from steward.policy.guard.copy import Cell

KEY_STAND_IN = "<mask key>"

_TEXT = {"duckdb": "VARCHAR", "postgres": "TEXT", "snowflake": "VARCHAR"}
_DOMAIN = {
    "duckdb": "SPLIT_PART({0}, '@', -1)",
    "postgres": "SUBSTRING({0} FROM '[^@]*$')",
    "snowflake": "SPLIT_PART({0}, '@', -1)",
}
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
    return f"{text} LIKE '% % %' OR {size}({text}) > LENGTH({text})"


def _mask(treatment: Treatment, cell: Cell, value: str, key: str, dialect: str) -> str:
    text = _as_text(value, dialect)
    if treatment is Treatment.CLEAR:
        return text if cell.as_text else value
    if treatment is Treatment.DOMAIN:
        domain = _DOMAIN.get(dialect, "SUBSTRING_INDEX({0}, '@', -1)").format(text)
        return _stars(value, f"WHEN {text} LIKE '%@%' THEN '***@' || {domain} ")
    if treatment is Treatment.LAST4:
        last = f"SUBSTR({text}, LENGTH({text}) - 3)"
        return _stars(value, f"WHEN LENGTH({text}) > 4 THEN '***' || {last} ")
    if treatment is Treatment.REDACT:
        return _stars(value)
    if treatment is Treatment.HASH:
        digest = _SHA256.get(dialect, "SHA2('{key}' || {0}, 256)").format(text, key=key)
        return f"SUBSTR({digest}, 1, 32)"
    if treatment is Treatment.YEAR and (year := _year(cell, value, dialect)):
        return _as_text(year, dialect) if cell.as_text else year
    # A NULL of the column's own type, which need not be one that a cast can name.
    return _as_text("NULL", dialect) if cell.as_text else f"CASE WHEN FALSE THEN {value} END"


def _as_text(value: str, dialect: str) -> str:
    return f"CAST({value} AS {_TEXT.get(dialect, 'STRING')})"


def _stars(value: str, first_case: str = "") -> str:
    return f"CASE {first_case}WHEN {value} IS NOT NULL THEN '***' END"


def _year(cell: Cell, value: str, dialect: str) -> str | None:
    if cell.column.kind == "text":
        text = _as_text(value, dialect)
        return f"CASE WHEN {text} LIKE '____-__-__%' THEN SUBSTR({text}, 1, 4) || '-01-01' END"
    if cell.column.kind not in ("date", "timestamp", "instant"):
        return None
    if dialect in ("hive", "spark"):
        return f"CAST(TRUNC({value}, 'YEAR') AS {cell.column.type})"
    return f"CAST(DATE_TRUNC('year', {value}) AS {cell.column.type})"
