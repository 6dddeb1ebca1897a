"""What can be searched, and what a search gives."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol


class Item(NamedTuple):
    key: str
    group: str  # what access is granted to: a table, or a passage's document
    title: str
    text: str
    standing: float = 0  # from 0 to 1: how much it is used and trusted
    links: tuple[str, ...] = ()  # the groups that it refers to
    family: str = ""  # shared by near copies, of which a search gathers only a few

    @property
    def content(self) -> str:
        return f"{self.title}: {self.text}" if self.title else self.text


class Hit(NamedTuple):
    item: Item
    score: float
    coverage: float  # the share of the query's words that it holds; rare words count for more
    similarity: float | None  # the cosine, where there are embeddings
    matches: Mapping[str, float]  # each of those words' part of the score


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def stamp(self) -> str:
        """Changes whenever the keys do. Called at each search, so it must be cheap."""

    def keys(self) -> Iterable[str]:
        """All of them, best as a generator. An item that changes must get a new key."""

    def items(self, keys: Sequence[str]) -> Iterable[Item]:
        """Given at most a thousand keys. Those that are gone are left out."""
