"""What may be said about a warehouse error, whose own text can quote a hidden row."""

import re

from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.errors import Failure

LONGEST_DETAIL = 2_000

_MESSAGES = {
    Failure.TIMEOUT: "The query ran past the time limit of {seconds:g} s and was stopped. "
    "Narrow it, or ask an admin to raise warehouse.timeout_seconds.",
    Failure.CANCELLED: "The query was cancelled.",
    Failure.UNAVAILABLE: "The warehouse cannot be reached. Try again, or run `steward doctor`.",
    Failure.INVALID: "The warehouse rejected the query as invalid. "
    "Check its types, its GROUP BY and its functions' arguments.",
    Failure.DATA: "The query failed on a value: a cast, a division, an overflow, or a subquery "
    "with several rows. Guard that expression.",
    Failure.DENIED: "The warehouse denied Steward's login this query. Ask an admin for the grant.",
    Failure.RESOURCES: "The warehouse ran out of memory or space. Narrow the query.",
    Failure.TOO_LARGE: "The result is too large to fetch.",
    Failure.OTHER: "The warehouse could not run the query.",
}
_HEX = re.compile(r"[0-9a-f]{4,}", re.IGNORECASE)


def explain(failure: Failure, settings: WarehouseSettings) -> str:
    return _MESSAGES[failure].format(seconds=settings.timeout_seconds)


def without_key(detail: str, key: str) -> str:
    """An error quotes a stretch of the statement, which may cut the key anywhere."""

    def hidden(run: re.Match[str]) -> str:
        text = run[0].lower()
        return "…" if text in key or key in text else run[0]

    return _HEX.sub(hidden, detail)[:LONGEST_DETAIL]
