"""The words of business, as `vocabulary.yaml` has them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from inflection import pluralize
from pydantic import BeforeValidator

from steward.catalog.entries import Format
from steward.catalog.words import identifier_key
from steward.core.documents import Document, read_document


def split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


Phrases = Annotated[tuple[str, ...], BeforeValidator(split)]


class Amounts(Document):
    tables: Phrases
    means: str
    names: Phrases


class Everyday(Document):
    names: Phrases
    columns: Phrases


class Level(Document):
    columns: Phrases
    of: Literal["things", "money"]
    names: Phrases


class Happening(Document):
    dates: Phrases = ()
    also: Phrases = ()
    counted: Phrases = ()
    verb: str = ""
    noun: str = ""
    ends: bool = False


class Quotient(Document):
    names: Phrases
    of: Phrases
    over: Phrases
    format: Format


class Vocabulary(Document):
    lists: dict[str, Phrases]
    same: dict[str, tuple[Phrases, ...]]
    stand_ins: dict[str, Phrases]
    topics: dict[str, Phrases]
    amounts: tuple[Amounts, ...]
    everyday: dict[str, Everyday]
    levels: tuple[Level, ...]
    events: dict[str, Happening]
    joining: Phrases
    holders: dict[str, str]
    once_held: dict[str, str]
    own_verbs: dict[str, Phrases]
    buying: dict[str, Phrases]
    rates: dict[str, Phrases]
    quotients: tuple[Quotient, ...]


@cache
def vocabulary() -> Vocabulary:
    return read_document(Vocabulary, Path(__file__).with_suffix(".yaml"))


def _keys(phrases: str | Iterable[str]) -> list[str]:
    listed = vocabulary().lists[phrases] if isinstance(phrases, str) else phrases
    return [identifier_key(phrase) for phrase in listed]


def has(name: str, phrases: str | Iterable[str]) -> bool:
    """Whether the name holds one of the phrases, or one of the list of that name."""
    return any(f" {key} " in f" {identifier_key(name)} " for key in _keys(phrases))


def ends_in(name: str, phrases: str | Iterable[str]) -> bool:
    return any(f" {identifier_key(name)}".endswith(f" {key}") for key in _keys(phrases))


def is_one_of(name: str, phrases: str | Iterable[str]) -> bool:
    return identifier_key(name) in _keys(phrases)


def without(name: str, *lists: str | Iterable[str]) -> str:
    """Returns the name less each word that is in one of the lists."""
    dropped = {key for each in lists for key in _keys(each)}
    return " ".join(word for word in name.split() if identifier_key(word) not in dropped)


def other_names(name: str, kind: Literal["tables", "columns", "values"]) -> list[str]:
    groups = (group for group in vocabulary().same[kind] if is_one_of(name, group))
    return [other for group in groups for other in group if not is_one_of(name, [other])]


def plural(noun: str) -> str:
    if noun.endswith("um"):  # few people use the Latin plural
        return f"{noun}s"
    return noun if ends_in(noun, "no_plural") else pluralize(noun)
