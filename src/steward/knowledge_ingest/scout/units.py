"""A number's unit, where its name, its comment or its range says so."""

import re
from collections.abc import Sequence
from typing import Any

from steward.knowledge_ingest.scout.profile import ColumnProfile

_SPELLINGS = {
    "cents": "cents cent pence",
    "millionths": "micros",
    "thousands": "thousands",
    "millions": "millions",
    "billions": "billions",
    "basis points": "bps",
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
    stated = [a or b for a, b in _STATED.findall(comment.lower())]
    last = "%" if column.name.rstrip(") ").endswith("%") else column.words[-1]
    unit = next((_UNITS[word] for word in (*stated, last) if word in _UNITS), "")
    if unit == "millionths" and _DURATION_WORDS.intersection(column.words):
        return "microseconds"
    if unit == "cents" and len(column.words) > 2 and (money := _UNITS.get(column.words[-2], "")):
        return f"{money} cents" if money.isupper() else unit
    # Many a column named for percent holds a fraction, and a small percentage looks like one.
    if unit == "percent" and sample and all(abs(float(value)) <= 1 for value in sample):
        return "percent, or perhaps a fraction of 1"
    return unit
