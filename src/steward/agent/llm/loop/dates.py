"""Finds the dates in a model's text, so that their numbers do not count as figures."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date
from functools import cache

from babel.dates import get_month_names

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
# A question back or a plan comes with no language code.
_USUAL_LOCALES = ("en", "de", "es", "fr", "it", "nl", "pt")
_PARTS_OF_A_YEAR = "[QHT][1-4]|quarter|quartal|trimestre|half|halbjahr|semestre"
_BEFORE_A_YEAR = (
    "in|for|since|during|from|between|year|FY|im|für|seit|jahr|jahres|en|em|desde|año|ano"
    "|depuis|année|nel|anno|jaar|i|w|в"
)
_WITHIN_A_DATE = (
    "to|and|until|through|of|the|bis|zum|und|de|del|a|al|y|hasta|e|até|au|et|tot|по|vs|versus"
)


def dates_in(texts: Iterable[str]) -> frozenset[date]:
    found = set()
    for written in {each for text in texts for each in _ISO.findall(text)}:
        with suppress(ValueError):
            found.add(date.fromisoformat(written))
    return frozenset(found)


def without_dates(text: str, known: Collection[date], locale: str) -> str:
    """Returns the text without what is written as a date and has only numbers of known dates."""
    parts = {part for day in known for part in (day.year, day.month, day.day)}

    def unless_unknown(found: re.Match[str]) -> str:
        numbers = re.findall(r"(?<![QHT\d])\d+", found[0])
        return " " if parts.issuperset(map(int, numbers)) else found[0]

    return _date_pattern(locale).sub(unless_unknown, text)


@cache
def _date_pattern(locale: str) -> re.Pattern[str]:
    """A day needs its month and year. A year alone needs a word such as "in" before it."""
    names = [get_month_names("wide", locale=each) for each in (*_USUAL_LOCALES, locale)]
    names += [get_month_names("abbreviated", locale=each) for each in ("en", locale)]
    names.append(get_month_names("wide", "stand-alone", locale))
    months = "|".join(sorted({re.escape(name) for each in names for name in each.values()}))
    month = rf"\b(?:{months}|{_PARTS_OF_A_YEAR})"
    day = r"(?<![\d.,])\d\d?(?:st|nd|rd|th|er|o)?(?!\d)"
    year = r"\d{4}(?![.,]?\d|\s?[%€£$¥元])"
    gap = rf"[\s.,–-]+(?:(?:{_WITHIN_A_DATE})\s+){{0,2}}"
    forms = (
        rf"(?:{day}{gap}){{0,2}}{month}{gap}(?:(?:{day}|{month}){gap}){{0,3}}{year}",
        r"\d{4}([-/.])\d\d?\1\d\d?|\d{4}[-/]\d\d(?!\d)",
        rf"{day}[./-]{day}[./-]{year}|{day}/{year}",
        r"\d{1,4}\s?[年月日号년월일]",
        rf"\b(?:{_BEFORE_A_YEAR})\s*{year}(?![-/]\d\d?\b)(?:{gap}{year})?",
        rf"{year}[\s-]?[QH][1-4]",
    )
    return re.compile("|".join(forms), re.IGNORECASE)
