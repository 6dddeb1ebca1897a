"""Checks a model's sentence against the statements of fact that it cites."""

import re
import unicodedata
from collections.abc import Sequence

from steward.agent.analyses.attribution.phrases import directions_in

# A sign, a currency, the digits and a unit. A hyphen inside a word or a range is no sign.
_NUMBER = re.compile(
    r"(?:(?<![0-9a-z%])(?P<sign>[-+−])(?:[a-z]{0,3}[^\w\s]?)?)?"
    r"(?P<digits>\d+(?:[,.]\d+)*)\s?(?P<unit>%|percent(?!age)|[kmb]n?\b|x\b|[万亿千倍成])?",
    re.IGNORECASE,
)
# These cannot be compared with a figure, so they pass only as quotations.
_AMOUNT_IN_WORDS = re.compile(
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty"
    r"|fifty|sixty|seventy|eighty|ninety|dozen|hundred|thousand|million|billion|half|halved|third"
    r"|quarter|fifth|tenth|twice|doubl\w+|tripl\w+|\w+fold|zero)s?\b"
    r"|[二两三四五六七八九十百千万亿半倍]|一成|翻番",
    re.IGNORECASE,
)
_SIGNS = {"down": "-", "up": "+"}


def is_supported(sentence: str, cited: Sequence[str]) -> bool:
    """Each of its numbers, with its sign and unit, and each rise or fall must be in `cited`."""
    sentence, source = (unicodedata.normalize("NFKC", text) for text in (sentence, " ".join(cited)))
    known = _numbers(source)
    unsigned = {("", digits, unit) for _, digits, unit in known}
    if not _numbers(sentence) <= known | unsigned:
        return False
    if not _amounts_in_words(sentence) <= _amounts_in_words(source):
        return False
    return _ways(sentence) <= _ways(source) | {sign for sign, _, _ in known}


def _numbers(text: str) -> set[tuple[str, str, str]]:
    return {
        (
            (found["sign"] or "").replace("−", "-"),
            found["digits"].replace(",", ""),
            (found["unit"] or "").lower().replace("percent", "%"),
        )
        for found in _NUMBER.finditer(text)
    }


def _amounts_in_words(text: str) -> set[str]:
    return set(_AMOUNT_IN_WORDS.findall(text.lower()))


def _ways(text: str) -> set[str]:
    return {_SIGNS[direction] for _, direction in directions_in(text) if direction in _SIGNS}
