"""Other ways to say a set's name, and the verbs that ask for a total."""

from collections.abc import Iterator, Sequence

from steward.agent.parse.cues import Cues
from steward.catalog.words import name_key

CUES = Cues(__file__)
MAX_NOUN_WORDS = MAX_DESCRIBING_WORDS = 2


def turned_keys(words: Sequence[str]) -> Iterator[str]:
    """Yields the names that the words may say in another order.

    "Members who lapsed" and "members are lapsed" both say "lapsed members".
    """
    for size in range(1, min(len(words), MAX_NOUN_WORDS + 1)):
        noun, rest = words[:size], list(words[size:])
        while rest and (rest[0],) in CUES["links"]:
            del rest[0]
        if 0 < len(rest) <= MAX_DESCRIBING_WORDS:
            yield name_key([*rest, *noun])


def value_keys(words: Sequence[str]) -> list[str]:
    """Returns the names that "value of X" may stand for, the closer first."""
    if len(words) < 3 or tuple(words[:2]) not in CUES["value_of"]:
        return []
    endings = sorted(CUES["value_names"], key=lambda ending: ending != (words[0],))
    return [name_key([*words[2:], *ending]) for ending in endings]


def is_spending(words: Sequence[str]) -> bool:
    return tuple(words) in CUES["spends"]
