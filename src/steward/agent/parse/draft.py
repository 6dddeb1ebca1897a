"""A question's clauses, before its names are bound to the catalog."""

from dataclasses import dataclass, field
from typing import Literal

from steward.agent.parse.periods import Window
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.tasks.intent import Measure


@dataclass
class Rank:
    descending: bool = True
    kind: Literal["top", "extreme", "date", "sort", "some"] = "sort"
    limit: int | None = None
    subject: Token | None = None  # what is ranked
    by: Token | None = None
    several: bool = False


@dataclass(eq=False)
class NamedSet:
    """Things that a metric counts, or whose own totals pass a test."""

    token: Token  # names the things
    metrics: list[Measure] = field(default_factory=list)  # one of these counts them
    tested: list[Token] = field(default_factory=list)  # the "bills" of "with over 3 bills"
    window: Window | None = None  # a period of its own
    is_noun: bool = False  # one word for the rows that count, such as "bookings"
    is_of_table: bool = False  # a noun for all who have a row in the metric's table
    is_open: bool = False  # no word says what is tested, as in "bills over 100"
    is_money: bool = False  # but a verb says that it is money
    is_unclear: bool = False  # another condition may belong to it
    follows_negation: bool = False


@dataclass
class Draft:
    tokens: Tokens
    is_follow_up: bool = False  # there is a last query, which it may edit
    windows: list[Window] = field(default_factory=list)
    absent: Window | None = None  # "but not in March"
    zone: str | None = None
    grain: Token | None = None
    rank: Rank | None = None
    cleared: list[Token] = field(default_factory=list)  # "all regions"
    sets: list[NamedSet] = field(default_factory=list)
    nouns: list[NamedSet] = field(default_factory=list)  # metrics' names that only name the things
    marks: set[str] = field(default_factory=set)  # classes of words that bear on the whole question

    def names(self, role: str) -> list[Token]:
        """Returns the names in that role. A condition that is a set is in `sets` instead."""
        names = (token for token in self.tokens.of_kind("name") if token.role == role)
        return [token for token in names if not (role == "condition" and self.is_set(token))]

    def is_set(self, token: Token) -> bool:
        return any(named.token is token for named in self.sets)

    def is_noun(self, token: Token) -> bool:
        return any(named.token is token for named in self.nouns)
