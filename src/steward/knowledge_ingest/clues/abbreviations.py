"""Reads names that are abbreviated, run together or prefixed, such as `ordCustNo`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from steward.knowledge_ingest.clues.words import listed
from steward.knowledge_ingest.scout.names import CODE_WORDS, ID_WORDS, Words, singular
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile

SHORTEST, LONGEST = 3, 5  # letters of an abbreviation
LONGEST_PREFIX = 4
PREFIX_SHARE = 0.7  # of a table's columns
_GLUED_CODE = re.compile(r"([a-z]{3,}?)(code|cd|number|num|nbr|no|nr)")
_VOWELS = re.compile("[aeiou]")


class Name(NamedTuple):
    subject: Words  # what the column is about, without the word that marks an identifier
    mark: Literal["id", "code", ""]


def name_of(column: ColumnProfile) -> Name:
    return _name(column.words, column.is_id, column.is_code)


@lru_cache(maxsize=65_536)
def _name(words: Words, is_id: bool, is_code: bool) -> Name:
    # The digit of `contact2_id` only tells it from the first.
    found = tuple(filter(None, (word.rstrip("0123456789") for word in words)))
    subject = tuple(word for word in found if word not in ID_WORDS | CODE_WORDS)
    is_code = is_code or (words[-1] in CODE_WORDS and not is_id)  # also if stored as a decimal
    if is_id or is_code or (found and found[-1] in ID_WORDS):
        return Name(subject and _singular(subject), "code" if is_code else "id")
    if found and (glued := _GLUED_CODE.fullmatch(found[-1])):
        return Name(_singular((*found[:-1], glued[1])), "code")
    return Name(found, "")


def _singular(phrase: Words) -> Words:
    """The last letter of an abbreviation such as `crs` is no plural's."""
    return (
        phrase
        if len(phrase[-1]) <= SHORTEST and not _VOWELS.search(phrase[-1])
        else singular(phrase)
    )


def thing_of(table: TableProfile) -> Words:
    """Returns what one row is: `customer` for `customer_master` and `d_customers`."""
    phrase, fillers = table.words, listed("fillers")
    while len(phrase) > 1 and phrase[-1] in fillers:
        phrase = phrase[:-1]
    return _singular(phrase[1:] if len(phrase) > 1 and len(phrase[0]) == 1 else phrase)


def prefix_of(table: TableProfile) -> str:
    """Returns the short word that most of the table's columns start with, if there is one."""
    firsts = [c.words[0] for c in table.columns.values() if len(c.words) > 1]
    word = max(firsts, key=firsts.count, default="")
    is_shared = firsts.count(word) >= max(2, PREFIX_SHARE * len(table.columns))
    return word if is_shared and len(word) <= LONGEST_PREFIX else ""


@lru_cache(maxsize=65_536)
def alike(word: str, other: str) -> bool:
    """Whether the words are the same, or one is short for the other, as `dept` and `whse` are."""
    short, long = sorted((word, other), key=len)
    if short == long:
        return True
    if not SHORTEST <= len(short) <= LONGEST or short[0] != long[0] or not long.isalpha():
        return False
    letters = iter(long)
    if short in listed("whole_words") or not all(letter in letters for letter in short):
        return False
    rest = next((short[at:] for at, letter in enumerate(short) if letter != long[at]), "")
    if len(long) - len(short) == 1:  # `plan` is not short for `plant`
        return not _VOWELS.search(short[1:]) and _VOWELS.sub("", long[1:]) == short[1:]
    if rest and _VOWELS.search(short[1:SHORTEST]) and len(short) - len(rest) < SHORTEST:
        return False  # a word of its own, as `cost` is beside `consultant`
    return not _VOWELS.search(rest.removesuffix("e") if len(rest) > 2 else rest)


@lru_cache(maxsize=65_536)
def ends_like(phrase: Words, ending: Words) -> bool:
    tail = phrase[-len(ending) :]
    return bool(ending) and len(tail) == len(ending) and all(map(alike, tail, ending))


class Lexicon:
    """Finds which of many words are like a given one, without comparing it with them all."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in sorted(set(words)):
            self._by_initial[word[0]].append(word)
        self._found: dict[str, list[str]] = {}

    def like(self, word: str) -> list[str]:
        if word not in self._found:
            self._found[word] = [w for w in self._by_initial[word[0]] if alike(word, w)]
        return self._found[word]
