"""A number's unit, where its name, its comment or its range says so."""

import re
from collections.abc import Sequence
from typing import Any

from steward.catalog.units import name_words_for
from steward.knowledge_ingest.scout.names import singular
from steward.knowledge_ingest.scout.plain_names import spelt_out
from steward.knowledge_ingest.scout.profile import ColumnProfile

PERHAPS_FRACTION = "percent, or perhaps a fraction of 1"
_SPELLINGS = {
    "cents": "cents cent pence pennies centavos",
    "minor units": "minor subunits",
    "millionths": "micros",
    "thousands": "thousands 000s",
    "millions": "millions",
    "billions": "billions",
    "basis points": "bps",
    "fraction": "fraction frac",
    "percent": "percent pct perc percentage %",
    "milliseconds": "milliseconds ms millis msec",
    "seconds": "seconds secs sec",
    "minutes": "minutes mins",
    "hours": "hours hrs",
    "days": "days",
    "grams": "grams g",
    "kilograms": "kilograms kg kgs",
    "pounds (weight)": "lb lbs",
    "centimetres": "centimetres centimeters cm",
    "metres": "metres meters",
    "kilometres": "kilometres kilometers km",
    "miles": "miles",
    "litres": "litres liters",
    "bytes": "bytes",
    "kilobytes": "kilobytes kb",
    "megabytes": "megabytes mb",
    "gigabytes": "gigabytes gb",
    "kilowatt-hours": "kwh",
    **{code: code.lower() for code in "USD EUR GBP CNY JPY BRL INR CAD AUD CHF".split()},
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
_UNITS |= {"€": "EUR", "£": "GBP"}
_STATED = re.compile(r"\bin ([a-z]+|[%€£])(?=[.,;)]|$)|\(([a-z]+|%)\)")
_SCALES = {
    "minor units": re.compile(r"\b(minor|smallest)( currency)? (units?|denomination)\b"),
    "cents": re.compile(r"(^|\bin |\bas |[(,] ?)(\w{2,7} )?(cents|pence|pennies)\b(?! per)"),
    "thousands": re.compile(r"\bthousands of (dollars|euros|pounds|\w{3}\b)|[$€£'(]000s?\b"),
    "millions": re.compile(r"\bmillions of (dollars|euros|pounds|\w{3}\b)"),
    "basis points": re.compile(r"\bbasis points\b"),
}
_SHORT_SCALES = {"k": "thousands", "000": "thousands", "mn": "millions", "bn": "billions"}
_SHORT_SCALES |= {"cts": "cents", "x100": "cents"}
_SHORT_SCALES |= {f"k{code}": f"thousands of {code.upper()}" for code in ("usd", "eur", "gbp")}
_TIME_WORDS = frozenset("at time timestamp ts epoch date created updated".split())
_DURATION_WORDS = frozenset("time duration latency elapsed wait delay runtime cpu".split())
_EPOCHS = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6}


def unit_of(column: ColumnProfile, comment: str, sample: Sequence[Any]) -> str:
    if column.kind not in ("integer", "decimal") or column.is_id:
        return ""
    low, high = column.counts.lowest or 0, column.counts.highest or 0
    for unit, scale in _EPOCHS.items() if _TIME_WORDS.intersection(column.words) else ():
        if 10**9 * scale <= low <= high < 3 * 10**9 * scale:
            return f"{unit} since 1970"
    if "per" in column.words:
        return ""
    if said := _stated_scale(column, comment.lower()):
        return said
    stated = [a or b for a, b in _STATED.findall(comment.lower())]
    last = "%" if column.name.rstrip(") ").endswith("%") else column.words[-1]
    if last == "minor" and not (
        _is_money(column) or (high >= 100 and "version" not in column.words)
    ):
        return ""
    unit = next((_UNITS[word] for word in (*stated, last) if word in _UNITS), "")
    if unit == "millionths" and _DURATION_WORDS.intersection(column.words):
        return "microseconds"
    if unit == "cents" and len(column.words) > 2 and (money := _UNITS.get(column.words[-2], "")):
        return f"{money} cents" if money.isupper() else unit
    # Many a column named for percent holds a fraction, and a small percentage looks like one.
    if unit == "percent" and sample and all(abs(float(value)) <= 1 for value in sample):
        return PERHAPS_FRACTION
    return unit


def _stated_scale(column: ColumnProfile, comment: str) -> str:
    """Returns a scale that takes several words, or a short ending that only money can have."""
    if not re.search(r"\b(not|converted|from|was|divided)\b", comment):
        for unit, pattern in _SCALES.items():
            # The name may say more, such as the currency of the cents.
            if pattern.search(comment) and _UNITS.get(column.words[-1]) != unit:
                return unit
    for word in ("cents", "minor") if _is_money(column) else ():
        if word in column.words[:-1]:  # as in `amount_minor_units` and `fee_cents_usd`
            code = _UNITS.get(column.words[-1], "")
            return f"{code} {_UNITS[word]}" if code.isupper() else _UNITS[word]
    is_name = any(word.isdecimal() for word in column.words[:-1])  # as `401_k` is
    return _SHORT_SCALES.get(column.words[-1], "") if _is_money(column) and not is_name else ""


def _is_money(column: ColumnProfile) -> bool:
    return any(singular((w,))[0] in name_words_for("money") for w in spelt_out(column.words))
