"""Cuts names, prose and questions into the same keywords: English stems and Chinese pairs."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from steward.catalog.words import HAN, fold, has_han, name_key
from steward.core.documents import parse_yaml, read_text

LONGEST_WORD = 40
MAX_QUERY_WORDS = 60
LONE_CHARACTER = 0.3  # what one Chinese character counts for, beside a pair

_CHUNK = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+")
_BOUNDARY = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])"
)


def keywords(text: str) -> list[str]:
    return [word for chunk in _CHUNK.findall(text) for word in _keywords_of(chunk)]


def query_words(text: str) -> dict[str, float]:
    """With what each counts for. Words that only phrase a request count for little."""
    lists = _word_lists()
    spaced = re.sub("|".join(sorted(lists["chinese"], key=len, reverse=True)), " ", text)
    weak = {word for phrase in lists["weak"] for word in keywords(phrase)}
    words = list(dict.fromkeys(keywords(spaced) or keywords(text)))[:MAX_QUERY_WORDS]

    def weight(word: str) -> float:
        is_lone = len(word) == 1 and has_han(word) and any(word in w for w in words if w != word)
        return LONE_CHARACTER if is_lone or word in weak or word.isdigit() else 1

    return {word: weight(word) for word in words}


def says(text: str, *names: str) -> bool:
    """Whether the text has every word of one of the names."""
    said = set(keywords(text))
    return any(words and said.issuperset(words) for words in map(keywords, names))


def run_together(text: str) -> list[str]:
    """Neighbouring words as one, the way a name may be written: `zipcode`."""
    words = [w for w in _CHUNK.findall(fold(text)) if w.isascii() and _keywords_of(w)]
    return [word for pair in pairwise(words[:MAX_QUERY_WORDS]) for word in keywords("".join(pair))]


@lru_cache(maxsize=100_000)
def _keywords_of(chunk: str) -> tuple[str, ...]:
    if has_han(chunk):
        return (*chunk, *map("".join, pairwise(chunk)))
    words = (fold(word)[:LONGEST_WORD] for word in _BOUNDARY.split(chunk))
    kept = (word for word in words if word not in _word_lists()["ignored"])
    return tuple(stem for word in kept for stem in _stemmer()(name_key([word])))


@cache
def _stemmer() -> Callable[[str], list[str]]:
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    return TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build().analyze


@cache
def _word_lists() -> dict[str, frozenset[str]]:
    path = Path(__file__).with_name("words.yaml")
    lists = parse_yaml(read_text(path), str(path))
    return {name: frozenset(words.split()) for name, words in lists.items()}
