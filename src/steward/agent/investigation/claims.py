"""Checks a model's sentence against the statements of fact that it cites."""

import re
from collections.abc import Sequence

from steward.agent.analyses.attribution.phrases import directions_in
from steward.agent.review.numbers import ungrounded

# A sign before a number or its currency. A hyphen inside a word or a range is none.
_SIGN = re.compile(r"(?<![0-9A-Za-z%])[-+−](?=[A-Z]{0,3}[^\w\s]?\d)")
_SIGNS = {"down": "-", "up": "+"}


def is_supported(sentence: str, cited: Sequence[str]) -> bool:
    """Each of its numbers, and each rise or fall that it speaks of, must be in `cited`."""
    return not ungrounded(sentence, cited) and _ways(sentence) <= _ways(" ".join(cited))


def _ways(text: str) -> set[str]:
    said = {_SIGNS[direction] for _, direction in directions_in(text) if direction in _SIGNS}
    return said | {sign.replace("−", "-") for sign in _SIGN.findall(text)}
