"""Dates as people write them."""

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
_NAMED = ("%d {} %Y", "%d-{}-%Y", "{} %d, %Y", "{} %d %Y")
_ONE_READING = {
    r"\d{4}\D.*": ("%Y/%m/%d", "%Y-%m-%d", "%Y.%m.%d", "%Y年%m月%d日"),
    r"\d\d?\.\d\d?\.\d{4}(?: .*)?": ("%d.%m.%Y",),
    r"\d\d\.\d\d\.\d\d(?: .*)?": ("%d.%m.%y",),
    r"\d\d?-[A-Za-z]{3}-\d\d(?: .*)?": ("%d-%b-%y",),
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
    branches = [
        f"WHEN {matches(cell, shape)} THEN try_strptime({cell}, "
        f"[{', '.join(literal(day + time) for day in days for time in _TIMES)}])"
        for shape, days in shapes.items()
    ]
    return f"coalesce({iso_date(cell, 'TIMESTAMP')}, CASE {' '.join(branches)} END)"
