"""The passages as something to search."""

from collections.abc import Iterable, Sequence

from steward.catalog.documents.store import DocumentStore
from steward.catalog.search import Item


class PassageSource:
    name = "passages"

    def __init__(self, store: DocumentStore) -> None:
        self._store = store

    def stamp(self) -> str:
        return self._store.stamp()

    def keys(self) -> Iterable[str]:
        return self._store.keys()

    def items(self, keys: Sequence[str]) -> Iterable[Item]:
        for found in self._store.at(keys):
            title = f"{found.title} {found.passage.heading}".strip()
            yield Item(found.key, str(found.document), title, found.passage.text)
