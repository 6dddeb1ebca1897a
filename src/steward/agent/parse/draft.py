"""A question's clauses, before its names are bound to the catalog."""

from dataclasses import dataclass, field
from typing import Literal

from steward.agent.parse.periods import Window
from steward.agent.parse.tokens import Token, Tokens


@dataclass
class Rank:
    descending: bool = True
    kind: Literal["top", "extreme", "date", "sort", "some"] = "sort"
    limit: int | None = None
    subject: Token | None = None  # what is ranked
    by: Token | None = None
    several: bool = False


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
    marks: set[str] = field(default_factory=set)  # classes of words that bear on the whole question

    def names(self, role: str) -> list[Token]:
        return [token for token in self.tokens.of_kind("name") if token.role == role]
