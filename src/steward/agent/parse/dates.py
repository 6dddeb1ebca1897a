"""Finds the phrases that name a date, a period or a time zone."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple
from zoneinfo import available_timezones

from steward.agent.language import grammar, meanings, word_list
from steward.agent.parse.numbers import WORD_END, one_of, spelt_number
from steward.catalog.words import fold
from steward.core.zones import offset_name

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_CONTINENTS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")

# The rules for days still to come, which only a forecast or a date that lies ahead has.
AHEAD = ("next", "coming", "rest")


class DatePhrase(NamedTuple):
    text: str
    rule: str  # a key under `dates` in the grammar files
    parts: Mapping[str, str]


@cache
def _rules() -> list[tuple[str, re.Pattern[str]]]:
    def named(name: str, section: str) -> str:
        return f"(?P<{name}>{one_of(meanings(section))})"

    parts = {
        "year": _YEAR,
        "any_year": f"(?:{_YEAR}|{named('years_ago', 'years_ago')})",
        "fiscal_year": rf"(?:{_YEAR}|(?P<short_year>\d\d))",
        "month": r"(?P<month>1[0-2]|0?[1-9])",
        "last_month": r"(?P<last_month>1[0-2]|0?[1-9])",
        "day": r"(?P<day>[0-3]?\d)",
        "last_day": r"(?P<last_day>[0-3]?\d)",
        "quarter": r"(?P<quarter>[1-4])",
        "week": r"(?P<week>5[0-3]|[1-4]\d|0?[1-9])",
        "half": r"(?P<half>[12])",
        "count": rf"(?P<count>[1-9]\d{{0,3}}|{spelt_number()})",
        "month_name": named("month_name", "months"),
        "quarter_name": named("quarter_name", "ordinals"),
        "half_name": named("half_name", "ordinals"),
        "unit": named("unit", "units"),
        "named_period": named("named_period", "named_periods"),
        "named_shift": named("named_shift", "named_shifts"),
    }
    return [
        (rule, re.compile(f"(?:{pattern.format(**parts)}){WORD_END}", re.IGNORECASE))
        for rules in grammar("dates")
        for rule, patterns in rules.items()
        for pattern in patterns
    ]


def dates_at(text: str, start: int) -> Iterator[tuple[int, DatePhrase]]:
    """Each phrase that starts here, and where it ends."""
    for rule, pattern in _rules():
        if found := pattern.match(text, start):
            parts = {name: part.lower() for name, part in found.groupdict().items() if part}
            yield found.end(), DatePhrase(found[0], rule, parts)


@cache
def _zone_pattern() -> re.Pattern[str]:
    suffix = f" ?(?:{one_of(word_list('zone_suffix'))})"
    forms = (
        rf"(?:utc|gmt) ?(?P<offset>[+−-](?:1[0-4]|0?\d)(?::?[0-5]\d)?)(?![:.]\d)(?:{suffix})?",
        rf"(?P<alias>{one_of(meanings('zones'))})(?!\s?[+−-]\d)(?:{suffix})?",
        rf"(?P<name>(?:{'|'.join(_CONTINENTS)})(?:/[a-z_-]+)+)(?:{suffix})?",
        rf"(?P<city>[^\W\d]+(?: [^\W\d]+){{0,2}}?){suffix}",
    )
    return re.compile(f"(?:{'|'.join(forms)}){WORD_END}", re.IGNORECASE)


@cache
def _zones() -> dict[str, str]:
    """By full name and by city."""
    names = sorted(name for name in available_timezones() if name.startswith(_CONTINENTS))
    cities = {name.rpartition("/")[2].replace("_", " ").lower(): name for name in names}
    return cities | {name.lower(): name for name in names}


def zone_at(text: str, start: int) -> tuple[int, str] | None:
    found = _zone_pattern().match(text, start)
    if found is None:
        return None
    if found["offset"]:
        return found.end(), offset_name(f"UTC{found['offset']}")
    if found["alias"]:
        return found.end(), meanings("zones")[found["alias"].lower()]
    zone = _zones().get(fold(found["name"] or found["city"]))
    return (found.end(), zone) if zone else None
