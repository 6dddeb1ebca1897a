"""Replaces personal data in the free text of a result."""

from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import Any

from steward.policy.guard.governed import Governed, Scan
from steward.policy.pii import PiiScanner

Rows = tuple[tuple[Any, ...], ...]


def scrub_rows(rows: Rows, governed: Governed, pii: PiiScanner) -> tuple[Rows, bool]:
    """The rows, and whether anything was replaced."""
    if governed.widest_scan is Scan.NONE or not rows:
        return rows, False
    is_lined_up = len(governed.scans) == len(rows[0])
    scans = governed.scans if is_lined_up else repeat(governed.widest_scan)
    scrub = cache(pii.scrub)
    changed = False

    def clean(cell: Any, scan: Scan) -> Any:
        nonlocal changed
        if isinstance(cell, str):
            if not _is_scanned(cell, scan):
                return cell
            cleaned = scrub(cell)
            changed = changed or cleaned != cell
            return cleaned
        if isinstance(cell, list | tuple):
            return type(cell)(clean(item, scan) for item in cell)
        if isinstance(cell, dict):
            return {clean(key, scan): clean(item, scan) for key, item in cell.items()}
        return cell

    cleaned = tuple(
        tuple(clean(cell, scan) if scan else cell for cell, scan in zip(row, scans, strict=False))
        for row in rows
    )
    return cleaned, changed


def has_personal_data(texts: Iterable[str], scan: Scan, pii: PiiScanner) -> bool:
    """Whether this scan would replace anything in these texts."""
    return any(pii.scrub(text) != text for text in set(texts) if _is_scanned(text, scan))


def _is_scanned(text: str, scan: Scan) -> bool:
    # A word or two is a code or a label, in which digits are not a phone number.
    return not (scan is Scan.SENTENCES and text.count(" ") < 2 and text.isascii())
