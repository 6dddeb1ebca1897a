"""How names, values and questions are cut into comparable words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from inflection import singularize, underscore

HAN = "\u3400-\u4dbf\u4e00-\u9fff"
# Chinese has no spaces, so each of its characters is a word.
WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))


def value_key(text: str) -> str:
    """Equal for spellings that differ only in case, accents and punctuation."""
    return " ".join(WORD.findall(fold(text)))


def name_words(identifier: str) -> list[str]:
    return WORD.findall(fold(_underscored(identifier)))


def name_key(words: Iterable[str]) -> str:
    """Equal for the singular and the plural."""
    return " ".join(map(_singular, words))


@lru_cache(maxsize=10_000)
def identifier_key(identifier: str) -> str:
    return name_key(name_words(identifier))


def spoken(identifier: str) -> str:
    """`UnitPrice` and `unit_price` as a person writes them."""
    return " ".join(_underscored(identifier).replace("_", " ").split())


@lru_cache(maxsize=10_000)
def _underscored(identifier: str) -> str:
    return underscore(identifier)


@lru_cache(maxsize=50_000)
def _singular(word: str) -> str:
    return singularize(word) if len(word) > 2 and word.isascii() else word


def has_han(text: str) -> bool:
    return re.search(f"[{HAN}]", text) is not None


def spelling_key(text: str) -> str:
    """Equal for spellings of one value: they differ in case, accents, spaces or apostrophes."""
    return " ".join(re.sub("[‘’ʼ]", "'", fold(text)).split())
