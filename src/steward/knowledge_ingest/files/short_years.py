"""Dates whose year has two digits, which leave the century open, and at times the order too."""

from datetime import date

from steward.knowledge_ingest.files.dates import has_short_year, year_first_date
from steward.knowledge_ingest.files.names import has_word
from steward.knowledge_ingest.files.spelling import Spelling
from steward.knowledge_ingest.files.stage import Stage


def with_century(stage: Stage, cell: str, name: str, value: str, spelling: Spelling) -> str:
    """Returns the SQL of a column's dates, `value`, with each short year in its century.

    Only a year from 2000 to next year is placed unasked, and none in a column such as births.
    """
    if not spelling.dates:
        _check_order(stage, cell, name, value)
    is_short = has_short_year(cell)
    latest = -1 if has_word(name, "long_ago") else date.today().year % 100 + 1
    is_open = f"{is_short} AND year({value}) % 100 > {latest}"
    if not stage.one(f"FROM staged WHERE {is_open} LIMIT 1"):
        return value
    first = spelling.years_from
    if first is None:
        raise stage.error(
            f"column '{name}' has {stage.first(cell, is_open)}, whose year may be in either "
            "century. Pass the earliest year that two digits stand for, such as "
            "--years-from 1930 or --years-from 2000, or write the years in full."
        )
    stage.note(f"column '{name}' has two-digit years, read as {first} to {first + 99}.")
    shift = f"{first} + (year({value}) + {100 - first % 100}) % 100 - year({value})"
    return f"{value} + to_years(CAST(CASE WHEN {is_short} THEN {shift} ELSE 0 END AS INTEGER))"


def _check_order(stage: Stage, cell: str, name: str, value: str) -> None:
    """Stops at dates such as 24/03/15 that lie closer together with the year first."""
    [is_likelier] = stage.one(
        "SELECT count(turned) = count(usual) "
        "AND max(turned) - min(turned) < max(usual) - min(usual) "
        f"FROM (SELECT {value} AS usual, {year_first_date(cell)} AS turned FROM staged)"
    )
    if is_likelier:
        raise stage.error(
            f"column '{name}' has {stage.first(cell, has_short_year(cell))}, whose year may come "
            "first or last. Pass --dates year-first, --dates day-first or --dates month-first."
        )
