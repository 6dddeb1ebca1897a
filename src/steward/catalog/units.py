"""Units of measure, and the text that names them."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from steward.core.documents import parse_yaml, read_text

_NOT_KINDS = ("currencies", "codes", "minor", "names")


@dataclass(frozen=True)
class UnitOfMeasure:
    name: str
    kind: str  # money, scale, number, ratio, or what it measures, such as time or mass
    size: Decimal = Decimal(1)  # in the kind's base: whole currency, a fraction, seconds, grams
    currencies: tuple[str, ...] = ()  # those that it may stand for, as "$" does for several
    symbol: str = ""
    zh: str = ""

    @property
    def is_scaled(self) -> bool:
        """Whether it counts parts or multiples of the figure that people speak of."""
        return self.kind in ("money", "scale") and self.size != 1

    @property
    def is_physical(self) -> bool:
        return self.kind not in ("money", "scale", "number", "ratio")

    @property
    def currency(self) -> str:
        """Its currency's code, if it names exactly one."""
        return self.currencies[0] if len(self.currencies) == 1 else ""

    def whole(self) -> "UnitOfMeasure":
        """Returns the unit without its scale: whole currency for cents, ones for thousands."""
        if self.kind == "ratio":
            return _units()["fraction"]
        if self.kind == "money":
            return UnitOfMeasure(self.currency or "money", "money", currencies=self.currencies)
        return _units()["number"] if self.kind == "scale" else self


@cache
def _file() -> dict[str, Any]:
    path = Path(__file__).with_suffix(".yaml")
    return dict(parse_yaml(read_text(path), str(path)))


@cache
def _units() -> dict[str, UnitOfMeasure]:
    """Returns every unit by each of its names, in lower case."""
    found: dict[str, UnitOfMeasure] = {}
    for kind, units in _file().items():
        for name, entry in units.items() if kind not in _NOT_KINDS else ():
            signs = {key: entry.get(key, "") for key in ("symbol", "zh")}
            unit = UnitOfMeasure(name, kind, Decimal(entry["size"]), **signs)
            words = (name, *signs.values(), *entry["words"].split(", "))
            found |= {word.lower(): unit for word in words if word}
    currencies = {code: code for code in currency_codes()}
    for codes, names in _file()["currencies"].items():
        currencies |= dict.fromkeys(names.split(", "), codes)
    for word, codes in currencies.items():
        name = word if " " in codes else codes
        found[word.lower()] = UnitOfMeasure(name, "money", currencies=tuple(codes.split()))
    return found


def currency_codes() -> list[str]:
    return list(_file()["codes"].split())


def minor_units() -> dict[str, int]:
    """Returns how many of its smallest unit each currency has that does not have a hundred."""
    return {code: int(count) for count, codes in _file()["minor"].items() for code in codes.split()}


def unit_words() -> list[str]:
    return list(_units())


@cache
def name_words_for(sense: str) -> frozenset[str]:
    """Returns the words that give a column's name that sense, such as money or currency."""
    return frozenset(_file()["names"][sense].split())


@lru_cache(maxsize=1_000)
def unit_named(text: str) -> UnitOfMeasure | None:
    """Returns the unit that all of the text names, such as "kg" or "thousands of EUR"."""
    units, text = _units(), text.strip().lower().removeprefix("in ")
    if text in units:
        return units[text]
    words = [word for word in re.split(r"[\s(),]+", text) if word not in ("", "of", "us")]
    parts = [units[word] for word in words if word in units]
    if len(parts) != len(words) or len(parts) > 2:
        return None
    if len(parts) == 1:
        return parts[0]
    scale = next((part for part in parts if part.is_scaled), None)
    money = next((part for part in parts if part.currencies), None)
    return scale and money and replace(scale, kind="money", currencies=money.currencies)


def converted(value: int | float, size: Decimal, into: Decimal) -> int | float:
    """Returns a number of units of one size as a number of another, with no binary rounding."""
    exact = Decimal(str(value)) * size / into
    return int(exact) if exact == exact.to_integral_value() else float(exact)
