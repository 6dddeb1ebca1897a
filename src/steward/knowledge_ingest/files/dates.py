"""Dates as people write them."""

from collections.abc import Iterable, Mapping, Sequence

from steward.knowledge_ingest.files.cells import matches
from steward.knowledge_ingest.files.spelling import DateOrder
from steward.knowledge_ingest.files.stage import literal

_DAY = r"\d{4}-\d\d-\d\d"
_CLOCK = r"[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_OFFSET = r" ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)"
ISO_TYPES = {
    "DATE": _DAY,
    "TIMESTAMP": f"{_DAY}(?:{_CLOCK})?",
    "TIMESTAMPTZ": f"{_DAY}{_CLOCK}{_OFFSET}",
}

_TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
# From "Thu, Sept. 5th, 2024 at 3:10p.m." to "Sep 5, 2024 3:10 pm".
_TIDYING = (
    (r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", ""),
    (r"(?i)\b(?:(sep)t\b\.?|([a-z]{3})\.)", r"\1\2"),
    (r"(\d)(?:st|nd|rd|th)\b", r"\1"),
    (r"(?:,| at| -) (\d\d?:)", r" \1"),
    (r"(?i)(\d) ?([ap])\.?(m)\.?$", r"\1 \2\3"),
    (r" ?上午 ?(.+)", r" \1 AM"),
    (r" ?下午 ?(.+)", r" \1 PM"),
)
_NAMED = ("%d {} %Y", "%d-{}-%Y", "%d/{}/%Y", "%d {}, %Y", "{} %d, %Y", "{} %d %Y")
_ONE_READING = {
    r"\d{4}\D.*": ("%Y/%m/%d", "%Y-%m-%d", "%Y.%m.%d", "%Y年%m月%d日"),
    r"\d\d?\.\d\d?\.\d{4}(?: .*)?": ("%d.%m.%Y",),
    r"\d\d\.\d\d\.\d\d(?: .*)?": ("%d.%m.%y",),
    r"\d\d?[-/ ][A-Za-z]{3}[-/ ]\d\d(?: .*)?": ("%d-%b-%y", "%d/%b/%y", "%d %b %y"),
    r".*[A-Za-z]{3}.*\d{4}(?: .*)?": tuple(
        f.format(month) for f in _NAMED for month in ("%b", "%B")
    ),
}


def iso_date(cell: str, type_name: str) -> str:
    # DuckDB reads an offset only after seconds, and with no space before it.
    whole = rf"regexp_replace({cell}, '^(.{{11}}\d\d?:\d\d) ?([-+ZU])', '\1:00\2')"
    text = rf"regexp_replace({whole}, ' ([-+Z])', '\1')" if type_name == "TIMESTAMPTZ" else cell
    return (
        f"CASE WHEN {matches(cell, ISO_TYPES[type_name])} THEN try_cast({text} AS {type_name}) END"
    )


def written_date(cell: str, order: DateOrder) -> str:
    """A TIMESTAMP, or NULL if the cell is not a date in this order."""
    start = "%d{0}%m{0}" if order is DateOrder.DAY_FIRST else "%m{0}%d{0}"
    shapes = {
        r"\d\d?[-/]\d\d?[-/]\d{4}(?: .*)?": tuple(start.format(mark) + "%Y" for mark in "/-"),
        r"\d\d?/\d\d?/\d\d(?: .*)?": (start.format("/") + "%y",),
        **_ONE_READING,
    }
    return f"coalesce({iso_date(cell, 'TIMESTAMP')}, {_parsed(cell, shapes)})"


def year_first_date(cell: str) -> str:
    """A TIMESTAMP, or NULL if the cell is not a date such as 24/03/15."""
    days = tuple(f"%y{mark}%m{mark}%d" for mark in "/.-")
    return _parsed(cell, {r"\d\d[-/.]\d\d?[-/.]\d\d?(?: .*)?": days})


def has_short_year(cell: str) -> str:
    """For a cell that is a date. A fraction of a second may have four digits too."""
    return rf"NOT regexp_matches({cell}, '^[^:]*\d{{4}}')"


def named_month(cell: str) -> str:
    """Text such as 2024-01, or NULL if the cell is not a month such as Jan 2024."""
    return _month(cell, r".*\d{4}.*", ("%b %Y", "%B %Y", "%b-%Y", "%B-%Y", "%Y-%b", "%Y年%m月"))


def numbered_month(cell: str) -> str:
    """Text such as 2024-01, or NULL if the cell is not a month such as 01/2024."""
    shape = r"(?:19|20)\d\d[-/M]\d\d?|\d\d?[-/](?:19|20)\d\d|\d\d\.(?:19|20)\d\d"
    return _month(cell, shape, ("%Y-%m", "%Y/%m", "%YM%m", "%m/%Y", "%m-%Y", "%m.%Y"))


def _month(cell: str, shape: str, formats: Iterable[str]) -> str:
    first_day = f"try_strptime({cell}, [{', '.join(map(literal, formats))}])"
    return f"CASE WHEN {matches(cell, shape)} THEN strftime({first_day}, '%Y-%m') END"


def _parsed(cell: str, shapes: Mapping[str, Sequence[str]]) -> str:
    """`shapes` has the formats of the day for each pattern of a cell."""
    for pattern, replacement in _TIDYING:
        cell = f"regexp_replace({cell}, {literal(pattern)}, {literal(replacement)})"
    branches = [
        f"WHEN {matches('tidy', shape)} THEN try_strptime(tidy, "
        f"[{', '.join(literal(day + time) for day in days for time in _TIMES)}])"
        for shape, days in shapes.items()
    ]
    # The lambda names the tidied cell, which each branch would otherwise work out again.
    return f"list_transform([{cell}], lambda tidy: CASE {' '.join(branches)} END)[1]"
