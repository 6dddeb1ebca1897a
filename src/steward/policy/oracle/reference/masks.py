"""Each mask, on the text of one cell."""

import hashlib
import hmac
import re
from functools import cache

CLEAREST_FIRST = ("clear", "domain", "last4", "year", "hash", "redact", "nullify", "hidden")
MAKE_TEXT = {"domain", "last4", "hash", "redact"}

_DATE = re.compile(r"(.{4})-..-..")


def mask(treatment: str, cell: str | None, column_type: str, mask_key: bytes) -> str | None:
    if cell is None or treatment == "clear":
        return cell
    if treatment == "domain":
        return "***@" + cell.rpartition("@")[2] if "@" in cell else "***"
    if treatment == "last4":
        return "***" + cell[-4:] if len(cell) > 4 else "***"
    if treatment == "year" and (date := _DATE.match(cell)):
        return f"{date[1]}-01-01{_midnight(column_type.lower())}"
    if treatment == "hash":
        return hashlib.sha256((_derived(mask_key) + cell).encode()).hexdigest()[:32]
    return "***" if treatment == "redact" else None


def _midnight(column_type: str) -> str:
    if not column_type.startswith("timestamp"):
        return ""
    return " 00:00:00+00" if "with time zone" in column_type else " 00:00:00"


@cache
def _derived(mask_key: bytes) -> str:
    return hmac.digest(mask_key, b"hash mask", "sha256").hex()
