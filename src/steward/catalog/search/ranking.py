"""Scores a few items for a query. It sees only the text that the asker may see."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import log

from steward.catalog.search.items import Hit, Item
from steward.catalog.search.text import keywords

# What each adds to a score at most, beside 1 for a title that holds every word of the query.
TITLE_NAMED = 0.2
MEANING = 1.0
STANDING = 0.15

SATURATION, LENGTH_EFFECT = 0.7, 0.4  # BM25's k1 and b
PART_OF_WORD = 0.6
SHORTEST_PART = 4


def rarities(
    words: Mapping[str, float], total: int, holders: Callable[[str], int]
) -> dict[str, float]:
    """Each word's share of a query, by inverse document frequency."""
    rare = {w: weight * log(1 + (total + 1) / (holders(w) + 1)) for w, weight in words.items()}
    return {word: rarity / sum(rare.values()) for word, rarity in rare.items()}


def rarities_among(words: Mapping[str, float], items: Sequence[Item]) -> dict[str, float]:
    held = [_counts(item.content) for item in items]
    return rarities(words, len(items), lambda word: sum(word in counts for counts in held))


def ranked(
    shares: Mapping[str, float], items: Sequence[Item], similarities: Sequence[float | None]
) -> list[Hit]:
    usual = sum(_counts(item.text).total() for item in items) / (len(items) or 1) or 1
    hits = (_hit(shares, *pair, usual) for pair in zip(items, similarities, strict=True))
    return sorted(hits, key=lambda hit: (-hit.score, hit.item.group, hit.item.key))


def _hit(shares: Mapping[str, float], item: Item, similarity: float | None, usual: float) -> Hit:
    title, text = _counts(item.title), _counts(item.text)
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * text.total() / usual)
    matches = {}
    for word, share in shares.items():
        in_text = _occurrences(word, text)
        if strength := max(min(_occurrences(word, title), 1), in_text / (in_text + damping)):
            matches[word] = share * strength
    named = sum(word in shares for word in title) / (len(title) or 1)
    score = sum(matches.values()) + TITLE_NAMED * named + MEANING * (similarity or 0)
    coverage = sum(share for word, share in shares.items() if word in title or word in text)
    return Hit(item, score + STANDING * item.standing, coverage, similarity, matches)


def _occurrences(word: str, counts: Counter[str]) -> float:
    """Names run words together and cut them short, so either end of one counts for something."""
    if word in counts or len(word) < SHORTEST_PART:
        return counts[word]
    opening = word[:SHORTEST_PART]
    return PART_OF_WORD * any(
        word.startswith(other) or other.startswith(word) or other.endswith(word)
        for other in counts
        if opening in other
    )


@lru_cache(maxsize=5_000)
def _counts(text: str) -> Counter[str]:
    return Counter(keywords(text))
