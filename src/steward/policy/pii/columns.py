"""Tags a column by its name, and by a sample of its values."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import inflection

from steward.catalog.entries import PiiType
from steward.core.documents import parse_yaml, read_text
from steward.policy.pii.presidio import confirm
from steward.policy.pii.shapes import EMAIL, NUMBER_SHAPES
from steward.policy.pii.text import find_pii

SAMPLED = 200
# Of the values, the share that must be nothing but PII. One id in ten passes a card's checksum.
SHARE_FOR_NUMBERS = 0.6
SHARE_FOR_EMAIL = 0.2
MIN_DIGITS = 7
CARDS_OF_ANY_ISSUER = 10  # so many checksums do not pass by chance

_ANY_CARD = re.compile(r"[2-6]\d{11,18}")
_FLAGS = {"y", "n", "yes", "no", "true", "false", "t", "f", "0", "1"}
_NUMBERED: tuple[PiiType, ...] = ("phone", "card", "iban", "national_id", "ip_address")
_singular = lru_cache(maxsize=65_536)(inflection.singularize)  # it tries dozens of patterns


def tag_column(table: str, column: str, sample: Sequence[object]) -> PiiType | None:
    values = [value for value in sample if value is not None and str(value).strip()][:SAMPLED]
    words = _words(column)
    named, doubtful = _by_name(_words(table.rpartition(".")[2]), words)
    if named and not doubtful and named != "address" and _could_be(named, values):
        return named
    # An `address` may be an e-mail or IP address, and a `contact` anything.
    if found := _by_content(values, versions="version" in words):
        return found
    if named and _could_be(named, values) and not (doubtful and not _mostly_long_numbers(values)):
        return named
    return None


@cache
def _lists() -> dict[str, Any]:
    path = Path(__file__).with_name("column_words.yaml")
    return {
        key: {word: pii for pii, words in value.items() for word in words.split()}
        if isinstance(value, dict)
        else set(value.split())
        for key, value in parse_yaml(read_text(path), path.name).items()
    }


def _words(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"ipv[46]|[^\W\d_]+", inflection.underscore(plain.replace("IPv", "Ipv")))


def _without(fillers: set[str], words: list[str]) -> list[str]:
    while len(words) > 1 and _singular(words[-1]) in fillers:
        words = words[:-1]
    return words


def _by_name(table: list[str], words: list[str]) -> tuple[PiiType | None, bool]:
    """The type, and whether the name leaves a doubt."""
    lists = _lists()
    stem = _without(lists["fillers"], words)
    found = _ending(words, lists["endings"]) or _ending(stem, lists["endings"])
    # A prefix of a letter or two is the table's initials.
    owners = [word for word in stem[:-1] if len(word) > 2 and word not in ("full", "legal")]
    owner = (owners or _without(lists["table_fillers"], table) or [""])[-1]
    owner = _singular(owner)
    if found == "address" and owner in lists["places"]:
        return None, False
    if not found and stem[-1:] in (["name"], ["fullname"]) and owner in lists["people"]:
        return "name", False
    return (found, False) if found else (_ending(stem, lists["doubtful_endings"]), True)


def _ending(words: list[str], endings: dict[str, PiiType]) -> PiiType | None:
    for start in range(len(words)):
        if found := endings.get("_".join(words[start:])):
            return found
    # Chinese has no spaces, so a word may be the end of a longer one.
    last = re.sub("号码?$", "", words[-1]) if words and not words[-1].isascii() else ""
    ends = (word[start:] for word in (last, *words[-1:]) if last for start in range(len(word)))
    return next((endings[end] for end in ends if end in endings), None)


def _could_be(pii: PiiType, values: Sequence[object]) -> bool:
    """A flag, a count, an amount or a time that merely has such a name is not personal data."""
    if not values:
        return True
    if all(str(value).lower() in _FLAGS for value in values):
        return False
    if all(isinstance(value, date) for value in values):
        return pii == "birth_date"
    if all(isinstance(value, int | float | Decimal) for value in values):
        return pii in ("birth_date", "other") or (pii in _NUMBERED and _mostly_long_numbers(values))
    return True


def _mostly_long_numbers(values: Sequence[object]) -> bool:
    texts = [str(value).removesuffix(".0") for value in values]
    long = sum(
        len(re.findall(r"\d", text)) >= MIN_DIGITS and not re.fullmatch(r"-?\d+\.\d+", text)
        for text in texts
    )
    return 2 * long > len(values)


def _by_content(values: Sequence[object], *, versions: bool) -> PiiType | None:
    texts = [str(value).strip() for value in values]
    emails = sum(bool(EMAIL.pattern.fullmatch(text)) for text in texts if "@" in text)
    if emails and emails >= SHARE_FOR_EMAIL * len(texts):
        return "email"
    long = [text for text in texts if _ANY_CARD.fullmatch(text)]
    enough = max(CARDS_OF_ANY_ISSUER, SHARE_FOR_NUMBERS * len(texts))
    if len(long) >= enough and sum(confirm("card", text) > 0 for text in long) >= enough:
        return "card"
    return _shaped(texts, versions=versions)


def _shaped(texts: Sequence[str], *, versions: bool) -> PiiType | None:
    shapes = [s for s in NUMBER_SHAPES if not s.after and not (versions and s.type == "ip_address")]
    shaped = [text for text in texts if any(s.pattern.fullmatch(text) for s in shapes)]
    if not shaped or len(shaped) < SHARE_FOR_NUMBERS * len(texts):  # so Presidio is not loaded
        return None
    types = Counter(f.type for t in shaped for f in find_pii(t) if f.end - f.start == len(t))
    if types.total() < SHARE_FOR_NUMBERS * len(texts):
        return None
    return types.most_common(1)[0][0]
