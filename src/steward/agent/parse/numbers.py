"""Numbers as people write them: 50,000, $1.5k, twelve, 五万, 20%."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from steward.agent.language import meanings
from steward.catalog.words import HAN, has_han

WORD_END = rf"(?:(?<=[{HAN}%])|(?![^\W{HAN}]))"


class Number(NamedTuple):
    value: int | float
    percent: bool = False
    unit: str = ""  # as it was written, such as $ or kg

    @property
    def is_bare(self) -> bool:
        """Whether another number could take its place with no thought for units."""
        return not self.percent and self.unit in ("", "$")


def one_of(words: Iterable[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))


@cache
def spelt_number() -> str:
    """A regular expression for a whole number in words."""
    numerals = [word for section in ("numbers", "multipliers") for word in meanings(section)]
    digits = one_of(word for word in meanings("numbers") if not has_han(word))
    return rf"{digits}|(?:{one_of(filter(has_han, numerals))})+"


@cache
def _pattern() -> re.Pattern[str]:
    # 50.000 is left out: it is fifty to some and fifty thousand to others.
    digits = r"(?!\d{1,3}\.000)(?:\d{1,3}(?:,\d{3})+|\d{1,18})(?:\.\d+)?(?![.]\d)"
    return re.compile(
        rf"(?P<minus>-)?(?:[a-z]{{0,2}}\$ ?)?(?:(?P<digits>{digits})"
        rf"(?: ?(?P<times>{one_of(meanings('multipliers'))})| ?(?P<percent>%|percent))?"
        rf"|(?P<words>{spelt_number()})){WORD_END}",
        re.IGNORECASE,
    )


def number_at(text: str, start: int) -> tuple[int, Number] | None:
    """The number that starts here, and where it ends."""
    found = _pattern().match(text, start)
    if found is None:
        return None
    value = Decimal(found["digits"].replace(",", "") if found["digits"] else whole(found["words"]))
    value *= meanings("multipliers")[found["times"].lower()] if found["times"] else 1
    value *= -1 if found["minus"] else 1
    return found.end(), Number(float(value) if value % 1 else int(value), bool(found["percent"]))


def whole(text: str) -> int:
    digits, multipliers = meanings("numbers"), meanings("multipliers")
    if text.isdecimal() or text.lower() in digits:
        return int(digits.get(text.lower(), text))
    largest = max((c for c in text if c in multipliers), key=multipliers.__getitem__, default=None)
    if largest is None:
        return int("".join(str(digits[character]) for character in text))
    before, _, after = text.partition(largest)
    times: int = multipliers[largest]
    # A lone last digit counts in the next smaller unit: 一万五 is 15,000.
    rest = whole(after) * (times // 10 if after in digits else 1) if after else 0
    return (whole(before) if before else 1) * times + rest
