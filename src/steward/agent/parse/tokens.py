"""A piece of a question, with everything it could mean and what the grammar has made of it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from steward.agent.parse.dates import DatePhrase
from steward.agent.parse.numbers import Number
from steward.agent.tasks.intent import Comparator, Field, Function, Measure, Scalar
from steward.agent.tasks.periods import Unit
from steward.catalog.terms import Term

# `used` stands where a phrase was taken out, so that its neighbours do not become adjacent.
TokenKind = Literal["word", "name", "value", "number", "date", "zone", "grain", "used", "unknown"]
# A qualifier only says what another name is about, as "orders" in "revenue from orders".
Role = Literal["", "measure", "group", "condition", "qualifier", "date"]


class Value(NamedTuple):
    field: Field
    values: tuple[Scalar, ...]  # as stored; several when they differ only in spelling
    lesson: int = 0  # the memory that gave them this name
    is_alias: bool = False  # the catalog gave them this name
    alike: tuple[Scalar, ...] = ()  # left out, since they are punctuated differently


@dataclass(eq=False)
class Token:
    start: int
    end: int
    text: str
    kind: TokenKind = "unknown"
    classes: frozenset[str] = frozenset()  # of function words; see the grammar files
    terms: tuple[Term, ...] = ()
    values: tuple[Value, ...] = ()
    number: Number | None = None
    date: DatePhrase | None = None
    zone: str | None = None
    unit: Unit | None = None
    lesson: int = 0
    taught: Measure | None = None  # what that lesson says it measures

    is_apart: bool = False  # it opens a phrase, as "team" in "how many wins did the team have"
    role: Role = ""
    lead: frozenset[str] = frozenset()  # the classes of the word that introduces it
    function: Function | None = None
    distinct: bool = False
    averaged: bool = False  # "average number of …"
    test: tuple[Comparator, tuple[Number, ...]] | None = None
    missing: bool = False
    negated: bool = False
    needs_value: bool = False  # an empty value fails its test, even if that is negated
    via: tuple[str, ...] = ()
    owner: "Token | None" = None  # the name that a value was joined with

    def has(self, *classes: str) -> bool:
        return self.kind == "word" and not self.classes.isdisjoint(classes)


NOTHING = Token(0, 0, "", "used")


class Tokens(list[Token]):
    def before(self, token: Token, *skipping: str) -> Token:
        earlier = reversed(self[: self.index(token)] if token in self else [])
        return next((other for other in earlier if not other.has(*skipping)), NOTHING)

    def after(self, token: Token, *skipping: str) -> Token:
        later = self[self.index(token) + 1 :] if token in self else []
        return next((other for other in later if not other.has(*skipping)), NOTHING)

    def of_kind(self, *kinds: TokenKind) -> list[Token]:
        return [token for token in self if token.kind in kinds]

    def words(self, *classes: str) -> list[Token]:
        return [token for token in self if token.has(*classes)]

    def drop(self, *tokens: Token) -> None:
        self[:] = [token for token in self if token not in tokens]

    def take(self, *classes: str) -> bool:
        """Drop the words of these classes, and say whether there were any."""
        found = self.words(*classes)
        self.drop(*found)
        return bool(found)
