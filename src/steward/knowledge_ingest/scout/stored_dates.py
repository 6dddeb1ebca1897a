"""Finds the columns that hold dates as numbers or as text, such as 20240131."""

import re
from collections.abc import Sequence
from typing import Any

from steward.catalog.entries import StoredAs
from steward.knowledge_ingest.files.names import word_lists
from steward.knowledge_ingest.scout.profile import ColumnProfile
from steward.knowledge_ingest.scout.vocabulary import known

MIN_UNNAMED_MONTHS = 3  # that a column's days must span, where its name does not speak of dates

_MONTH = r"(19|20)\d\d{}(0[1-9]|1[0-2])"
_DAY = _MONTH.format("") + r"(0[1-9]|[12]\d|3[01])"
_NO_DATE = re.compile(r"0|-\d|(1|1000|1753|1800)0101|(2[1-9]|[3-9]\d)\d\d(0101|1231)|9{8}")
# Each form, the list of words that its column's name may end in, and its values. Epochs from 1995.
_FORMS: tuple[tuple[StoredAs, str, str], ...] = (
    ("yyyymmdd", "stored_days", _DAY),
    ("yyyymm", "stored_months", _MONTH.format("")),
    ("yyyy-mm", "stored_months", _MONTH.format("-")),
    ("epoch_seconds", "stored_times", r"([89]|1\d|2[0-4])\d{8}(\.\d+)?"),
    ("epoch_milliseconds", "stored_times", r"([89]|1\d|2[0-4])\d{11}(\.\d+)?"),
    ("epoch_microseconds", "stored_times", r"([89]|1\d|2[0-4])\d{14}"),
)


def stored_as(column: ColumnProfile, sample: Sequence[Any]) -> StoredAs | None:
    """Returns how the column holds dates, if its name and all of its known values say so."""
    if column.kind not in ("integer", "decimal", "text") or not sample:
        return None
    ends = (column.counts.lowest, column.counts.highest) if column.kind != "text" else ()
    values = {*map(str, sample), *(str(int(end)) for end in ends if end is not None)}
    for form, names, pattern in _FORMS:
        if column.kind == ("text" if form.startswith("epoch") else "decimal"):
            continue  # its bounds could not be compared as they are
        dates = {v for v in values if form != "yyyymmdd" or not _NO_DATE.fullmatch(v)}
        fits = bool(dates) and all(re.fullmatch(pattern, each) for each in dates)
        if fits and (_is_named(column, names) or (form == "yyyymmdd" and _is_plain(column, dates))):
            return form
    return None


def _is_named(column: ColumnProfile, names: str) -> bool:
    """Whether it is named as `order_date`, `date_of_order` or `created` is."""
    lists = word_lists()
    words = [word for word in column.words if word not in lists["suffixes"]]
    if not words:
        return False
    is_event = words[-1] in lists["events"] and set(words[:-1]) <= lists["before_events"]
    is_bound = names == "stored_days" and set(words) <= known("validity", "starts", "ends")
    return (
        is_event
        or is_bound
        or words[-1] in lists[names]
        or words[0] in lists[names] & lists["leading"]
    )


def _is_plain(column: ColumnProfile, days: set[str]) -> bool:
    """Whether the days need no name: other numbers do not skip from one month to the next."""
    is_identifier = column.is_id or column.is_code
    return not is_identifier and len({day[:6] for day in days}) >= MIN_UNNAMED_MONTHS
