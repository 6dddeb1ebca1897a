"""Finds the columns that hold dates as numbers or as text, such as 20240131."""

import re
from collections.abc import Sequence
from typing import Any

from steward.catalog.entries import StoredAs
from steward.knowledge_ingest.scout.profile import ColumnProfile

_DAY_WORDS = frozenset("date datekey dateid day dt ds ymd yyyymmdd on at 日期".split())
_MONTH_WORDS = frozenset("month yearmonth period ym yyyymm date 月份 年月".split())
_TIME_WORDS = frozenset("at time timestamp ts datetime date epoch unix unixtime 时间".split())
_SUFFIXES = frozenset("key id sk int num ms millis utc".split())
_MONTH = r"(19|20)\d\d{}(0[1-9]|1[0-2])"
# Each form, the words that its column's name may end in, and its values. The epoch is from 1995.
_FORMS: tuple[tuple[StoredAs, frozenset[str], str], ...] = (
    ("yyyymmdd", _DAY_WORDS, _MONTH.format("") + r"(0[1-9]|[12]\d|3[01])"),
    ("yyyymm", _MONTH_WORDS, _MONTH.format("")),
    ("yyyy-mm", _MONTH_WORDS, _MONTH.format("-")),
    ("epoch_seconds", _TIME_WORDS, r"([89]|1\d|2[0-4])\d{8}"),
    ("epoch_milliseconds", _TIME_WORDS, r"([89]|1\d|2[0-4])\d{11}"),
)


def stored_as(column: ColumnProfile, sample: Sequence[Any]) -> StoredAs | None:
    """Returns how the column holds dates, if its name and all of its known values say so."""
    if column.kind not in ("integer", "text") or not sample:
        return None
    words = [word for word in column.words if word not in _SUFFIXES]
    ends = (column.counts.lowest, column.counts.highest) if column.kind == "integer" else ()
    values = [*map(str, sample), *(str(int(end)) for end in ends if end is not None)]
    for form, names, pattern in _FORMS:
        is_named = bool(words) and words[-1] in names
        is_comparable = column.kind == "integer" or not form.startswith("epoch")
        if is_named and is_comparable and all(re.fullmatch(pattern, each) for each in values):
            return form
    return None
