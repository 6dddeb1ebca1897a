"""The one way to search: narrow by access, gather candidates, then rank what the asker sees."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

import sqlalchemy as sa
import structlog
from cachetools import LRUCache

from steward.catalog.search.embedding import Embedder, NoEmbeddings
from steward.catalog.search.items import Hit, Item, Source
from steward.catalog.search.ranking import ranked, rarities, rarities_among
from steward.catalog.search.store import SearchStore
from steward.catalog.search.text import query_words, run_together
from steward.catalog.visibility import Scope
from steward.core.sequences import batches
from steward.core.settings import Settings

if TYPE_CHECKING:
    import numpy as np

    from steward.catalog.search.index import Index

FEW = 100  # so many items are all ranked, with no index
WORTH_EMBEDDING = 30  # items, unless embeddings were asked for
CANDIDATES = 25  # by words, and as many by meaning
EMBEDDED_AT_ONCE = 256
RETRY_SECONDS = 60

Read = Callable[[Sequence[str]], Iterable[Item]]

log = structlog.get_logger(__name__)


class Prepared(NamedTuple):
    items: int
    embedded: int  # just now
    warning: str = ""


class Search:
    def __init__(self, state: sa.Engine, settings: Settings, root: Path) -> None:
        self.state, self._settings, self._root = state, settings, root
        self._embedder = Embedder(settings, root)
        self._opened: dict[str, tuple[str, Index | list[Item]]] = {}
        self._opening, self._remembering = Lock(), Lock()
        self._made: LRUCache[str, np.ndarray] = LRUCache(2_000)
        self._failed_until = 0.0

    def find(self, source: Source, query: str, scope: Scope, limit: int) -> list[Hit]:
        """What shares no word with the query is left out, unless there are embeddings."""
        searching = self.begin(source, query, scope)
        return searching.found(searching.candidates(max(limit, CANDIDATES)))[:limit]

    def begin(
        self,
        source: Source,
        query: str,
        scope: Scope,
        read: Read | None = None,
        *,
        by_meaning: bool = True,
    ) -> "Searching":
        """Keep personal data out of the query: a provider's model would be sent it.

        `read` gives items as the asker sees them, where that differs from the source's.
        """
        store = self._store(source)
        generation = self._generation(store)
        is_semantic = by_meaning and generation and self._embedder.reads(query)
        vector = self.vectors([query]).get(query) if is_semantic else None
        opened = self._open(source, generation)
        if read and isinstance(opened, list):
            opened = list(read([item.key for item in opened if item.group in scope]))
        return Searching(self, read or source.items, opened, store, query, scope, vector)

    def rank(self, query: str, items: Sequence[Item]) -> list[Hit]:
        """By keywords, for a short list that is already checked."""
        hits = ranked(rarities_among(query_words(query), items), items, [None] * len(items))
        return [hit for hit in hits if hit.matches]

    def prepare(
        self, source: Source, progress: Callable[[int, int], None] = lambda done, total: None
    ) -> Prepared:
        """Index and embed what is new. Only this may download a model. It can be cut short."""
        store, mode = self._store(source), self._settings.search.embeddings
        opened = self._open(source, self._generation(store))
        pack = (lambda: None) if isinstance(opened, list) else opened.packed
        store.keep_archive(f"{source.stamp()} {store.digest('')}", pack)
        is_wanted = len(opened) > WORTH_EMBEDDING and find_spec("fastembed") is not None
        if mode == "off" or (mode == "auto" and not is_wanted and not store.generation()):
            return Prepared(len(opened), 0)
        if isinstance(opened, list):
            keys = {store.digest(item.content): item.key for item in opened}
        else:
            keys = opened.digests()
        known = store.digests()
        store.remove(known - keys.keys())
        missing, done = [key for digest, key in keys.items() if digest not in known], 0
        try:
            for batch in batches(missing, EMBEDDED_AT_ONCE):
                texts = sorted((item.content for item in source.items(batch)), key=len)
                if texts:
                    made = self._embedder.embed(texts, download=True)
                    store.add(dict(zip(map(store.digest, texts), made, strict=True)))
                progress(done := done + len(batch), len(missing))
        except NoEmbeddings as error:
            return Prepared(len(opened), done, f"{error} Until then, search uses keywords.")
        self._open(source, store.generation())
        return Prepared(len(opened), done)

    def vectors(self, texts: Collection[str]) -> dict[str, "np.ndarray"]:
        """Made now and kept only in memory. Those that cannot be made are left out."""
        with self._remembering:
            found = {text: self._made[text] for text in texts if text in self._made}
        new = [text for text in texts if text not in found]
        if new and monotonic() >= self._failed_until:
            try:
                found |= zip(new, self._embedder.embed(new), strict=True)
            except NoEmbeddings as error:
                self._failed_until = monotonic() + RETRY_SECONDS
                log.warning("no_embeddings", why=str(error))
            with self._remembering:
                self._made.update(found)
        return found

    def _store(self, source: Source) -> SearchStore:
        return SearchStore(self.state, self._embedder.name, source.name)

    def _generation(self, store: SearchStore) -> int:
        return 0 if self._settings.search.embeddings == "off" else store.generation()

    def _open(self, source: Source, generation: int) -> "Index | list[Item]":
        stamp = f"{source.stamp()} {generation}"
        with self._opening:
            if self._opened.get(source.name, ("",))[0] != stamp:
                self._opened[source.name] = stamp, self._read(source, stamp)
            return self._opened[source.name][1]

    def _read(self, source: Source, stamp: str) -> "Index | list[Item]":
        keys = list(islice(source.keys(), FEW + 1))
        if len(keys) <= FEW:
            return list(source.items(keys))
        from steward.catalog.search.index import Index

        folder = self._root / (self._settings.search.cache_folder or ".steward/search")
        with suppress(OSError):  # a worker's project folder may be read-only
            return Index(folder, source, stamp, self._store(source))
        return Index(Path(self._scratch.name), source, stamp, self._store(source))

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="steward-search-")


class Searching:
    """One query, within one scope."""

    def __init__(
        self,
        search: Search,
        read: Read,
        opened: "Index | list[Item]",
        store: SearchStore,
        query: str,
        scope: Scope,
        vector: "np.ndarray | None",
    ) -> None:
        self._search, self._read, self._store = search, read, store
        self._scope, self._vector = scope, vector
        self.is_semantic = vector is not None
        self._words = query_words(query)
        self._spellings = dict.fromkeys(run_together(query), 1.0) | self._words
        self._index, self._all = None, []
        if isinstance(opened, list):
            self._all = [item for item in opened if item.group in scope]
        elif (keys := opened.all_within(scope, FEW)) is not None:
            self._all = list(read(keys))
        else:
            self._index = opened
        if self._index is None:
            self.shares = rarities_among(self._words, self._all)
        else:
            self.shares = rarities(self._words, len(self._index), self._index.holders)

    def candidates(self, limit: int = CANDIDATES) -> list[Item]:
        if self._index is None:
            return self._all
        keys = self._index.by_words(self._spellings, self._scope, limit)
        if self._vector is not None:
            keys += self._index.by_meaning(self._vector, self._scope, limit)
        return list(self._read(list(dict.fromkeys(keys))))

    def foremost(self, limit: int) -> list[Item]:
        """The most used and trusted, whatever the query."""
        if self._index is None:
            return sorted(self._all, key=lambda item: (-item.standing, item.group))[:limit]
        return list(self._read(self._index.foremost(self._scope, limit)))

    def linked_to(self, groups: Collection[str], limit: int) -> list[Item]:
        if self._index is None or not groups:
            return [item for item in self._all if any(link in groups for link in item.links)]
        keys = self._index.by_words(self._spellings, self._scope, limit, groups)
        return list(self._read(keys))

    def rank(self, items: Sequence[Item]) -> list[Hit]:
        return ranked(self.shares, items, self._similarities([item.content for item in items]))

    def found(self, items: Sequence[Item]) -> list[Hit]:
        """Ranked, less those that neither a word nor an embedding connects with the query."""
        return [hit for hit in self.rank(items) if hit.matches or hit.similarity is not None]

    def _similarities(self, texts: list[str]) -> list[float | None]:
        """A text with no stored vector is new, or is what remains of one for this asker."""
        if self._vector is None:
            return [None] * len(texts)
        digests = {self._store.digest(text): text for text in texts}
        stored = self._store.get(digests).items()
        found = {digests[key]: vector for key, vector in stored if len(vector) == len(self._vector)}
        found |= self._search.vectors({text for text in texts if text not in found})
        return [float(found[text] @ self._vector) if text in found else None for text in texts]
