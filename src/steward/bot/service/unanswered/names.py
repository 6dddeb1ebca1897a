"""What a word names in the catalog, as far as one subject sees it."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from steward.catalog.disclosure import Disclosure
from steward.catalog.model import ColumnRef
from steward.catalog.terms import Fit
from steward.catalog.view import CatalogView
from steward.catalog.words import name_key, value_key
from steward.policy.access import Access

LONGEST_PHRASE = 6  # words


class Meaning(NamedTuple):
    name: str  # a metric, a dimension, a table or `table.column`
    value: str = ""  # of that dimension or column


class Names:
    def __init__(self, access: Access) -> None:
        self.view = CatalogView(access.catalog, access)
        self._told = Disclosure(access.catalog, self.view)

    def meanings(self, phrase: str) -> list[Meaning]:
        """Returns the best first. A value counts only if they see all of its column."""
        key = value_key(phrase)
        terms = self.view.terms({name_key(key.split())})
        found = []
        for term in sorted(terms, key=lambda term: (term.fit, term.kind == "column", term)):
            if term.kind == "value":
                dimension = self.view.dimension(term.owner)
                if dimension and all(self._told.knows(c, term.name) for c in dimension.reads):
                    found.append(Meaning(term.owner, term.name))
            elif term.fit <= Fit.WHOLE:
                found.append(Meaning(".".join(filter(None, (term.owner, term.name)))))
        for _, column, value in self.view.indexed_values([key]):
            if self._told.knows(column, value):
                found.append(Meaning(self.field_of(column), value))
        return found

    def field_of(self, column: ColumnRef) -> str:
        """Returns the dimension that is this column, or else `table.column`."""
        named = (each.name for each in self.view.dimensions() if each.column == column)
        return next(named, f"{column.table}.{column.column}")

    def put_in(self, before: str, after: str) -> Meaning | None:
        """Returns what the second wording names and the first did not, if that is one thing."""
        old, new = value_key(before).split(), value_key(after).split()
        edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        added = [new[start:end] for change, _, _, start, end in edits if change != "equal"]
        found = {meaning for words in added for meaning in self._named_in(words)}
        return found.pop() if len(found) == 1 else None

    def _named_in(self, words: list[str]) -> Iterator[Meaning]:
        """Yields the meaning of each phrase, the longest taken first."""
        start = 0
        while start < len(words):
            for end in range(min(len(words), start + LONGEST_PHRASE), start, -1):
                if found := self.meanings(" ".join(words[start:end])):
                    yield found[0]
                    break
            start = end
