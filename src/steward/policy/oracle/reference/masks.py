"""Each mask, on the text of one cell."""

import hashlib
import hmac
import re
import string
from functools import cache

CLEAREST_FIRST = ("clear", "domain", "last4", "year", "hash", "redact", "nullify", "hidden")
MAKE_TEXT = {"domain", "last4", "hash", "redact"}

_HOST_CHARACTERS = frozenset(string.ascii_letters + string.digits + ".-")
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?![\d-])", re.ASCII)


def mask(treatment: str, cell: str | None, column_type: str, mask_key: bytes) -> str | None:
    if cell is None or treatment == "clear":
        return cell
    if treatment == "domain":
        _, at, host = cell.rpartition("@")
        return "***@" + host if at and _is_host(host) else "***"
    if treatment == "last4":
        return "***" + cell[-4:] if len(cell) > 4 else "***"
    if treatment == "year":
        return _first_of_january(cell, column_type.lower())
    if treatment == "hash":
        return hashlib.sha256((_derived(mask_key) + cell).encode()).hexdigest()[:32]
    return "***" if treatment == "redact" else None


def _is_host(text: str) -> bool:
    name, _, ending = text.rpartition(".")
    return set(text) <= _HOST_CHARACTERS and bool(name) and len(ending) >= 2 and ending.isalpha()


def _first_of_january(cell: str, column_type: str) -> str | None:
    date = _DATE.match(cell)
    if not (date and 1 <= int(date[2]) <= 12 and 1 <= int(date[3]) <= 31):
        return None
    if column_type.startswith(("date", "timestamp")) and "BC" in cell:
        return None
    return f"{date[1]}-01-01{_midnight(column_type)}"


def _midnight(column_type: str) -> str:
    if not column_type.startswith("timestamp"):
        return ""
    return " 00:00:00+00" if "with time zone" in column_type else " 00:00:00"


@cache
def _derived(mask_key: bytes) -> str:
    return hmac.digest(mask_key, b"hash mask", "sha256").hex()
