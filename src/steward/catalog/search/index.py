"""Narrows a large source to a few candidates: Tantivy for words, an exact scan for vectors.

Its files are a cache. Any process restores them from the state database and brings them up to date.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from io import BytesIO
from pathlib import Path
from shutil import rmtree
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
import tantivy
from filelock import FileLock
from tantivy import Occur, Query

from steward.catalog.search.items import Item, Source
from steward.catalog.search.ranking import STANDING
from steward.catalog.search.store import SearchStore, batches
from steward.catalog.search.text import keywords
from steward.catalog.visibility import Scope

FORMAT = 1  # raise it when keywords, items or these files change
ROWS_FILE = "rows.npz"
_UNUSABLE = (OSError, ValueError, KeyError, EOFError, TypeError, BadZipFile)
NARROW = 0.04  # of all rows
TITLE_BOOST = 1.5
POOL = 12  # times as many are looked at as are wanted, for variety
OF_ONE_FAMILY = 4
SHORTEST_SLIP = 5  # an unknown word this long may be a typing error


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("key", "group", "links"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("title", "content"):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    builder.add_float_field("standing", fast=True)
    builder.add_integer_field("number", fast=True)
    return builder.build()


_SCHEMA = _schema()


class Row(NamedTuple):
    key: str
    group: str
    digest: str
    standing: float
    family: str


class Contents(NamedTuple):
    stamp: str
    rows: list[Row]
    vectors: np.ndarray  # one for each row; zeros where there is none yet


class Inside(NamedTuple):
    """The rows in one scope."""

    mask: np.ndarray
    positions: np.ndarray
    filter: Query | None


class Index:
    """One state of a source."""

    def __init__(self, folder: Path, source: Source, stamp: str, store: SearchStore) -> None:
        folder = folder / f"{source.name}-{FORMAT}"
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder, self._store = folder, store
        with FileLock(folder.with_suffix(".lock")):
            words, contents = _opened(folder, store)
            if contents.stamp != stamp:
                rows = _update_words(words, contents.rows, source, store)
                contents = Contents(stamp, rows, _vectors_for(rows, contents, store))
                with (folder / "new").open("wb") as file:
                    _write(file, contents, store)
                (folder / "new").replace(folder / ROWS_FILE)
            self._searcher = words.searcher()
        _, self._rows, self._vectors = contents
        self._lift = np.array([STANDING * row.standing for row in self._rows], np.float32)
        self._numbered: dict[object, int] = {_number(r.key): at for at, r in enumerate(self._rows)}
        self._within = lru_cache(maxsize=200)(self._inside)

    def __len__(self) -> int:
        return len(self._rows)

    def packed(self) -> bytes:
        """For a new worker to start from. The vectors are in the state database already."""
        with FileLock(self._folder.with_suffix(".lock")):
            rows, rest = _loaded(self._folder, self._store)[1].rows, BytesIO()
            with ZipFile(rest, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                for path in (path for path in self._folder.iterdir() if path.name != ROWS_FILE):
                    archive.writestr(path.name, path.read_bytes())
                with archive.open(ROWS_FILE, "w") as file:
                    _write(file, Contents("", rows, np.zeros((len(rows), 0))), self._store)
        return rest.getvalue()

    def holders(self, word: str) -> int:
        return self._searcher.doc_freq("content", word)

    def digests(self) -> dict[str, str]:
        return {row.digest: row.key for row in self._rows}

    def all_within(self, scope: Scope, limit: int) -> list[str] | None:
        """None if there are more."""
        positions = self._within(scope).positions
        return [self._rows[at].key for at in positions] if len(positions) <= limit else None

    def foremost(self, scope: Scope, limit: int) -> list[str]:
        positions = self._within(scope).positions
        best = np.argsort(-self._lift[positions], kind="stable")[:limit]
        return [self._rows[at].key for at in positions[best]]

    def by_words(
        self, words: Mapping[str, float], scope: Scope, limit: int, linked_to: Collection[str] = ()
    ) -> list[str]:
        wanted = [
            (Occur.Should, Query.boost_query(Query.term_query(_SCHEMA, field, word, "freq"), by))
            for word, weight in words.items()
            for field, by in (("title", TITLE_BOOST * weight), ("content", weight))
        ]
        slips = (w for w in words if len(w) >= SHORTEST_SLIP and not self.holders(w))
        wanted += [
            (Occur.Should, Query.fuzzy_term_query(_SCHEMA, field, word, 1, True))
            for word in slips
            for field in ("title", "content")
        ]
        clauses = [(Occur.Should if linked_to else Occur.Must, Query.boolean_query(wanted))]
        if linked_to:
            clauses.append((Occur.Must, Query.term_set_query(_SCHEMA, "links", list(linked_to))))
        return _varied(self._best(Query.boolean_query(clauses), scope, limit * POOL), limit)

    def by_meaning(self, vector: np.ndarray, scope: Scope, limit: int) -> list[str]:
        if self._vectors.shape[1] != len(vector):
            return []
        positions = self._within(scope).positions
        scores = (self._vectors @ vector + self._lift)[positions]
        best = np.argpartition(-scores, min(limit * POOL, len(scores)) - 1)[: limit * POOL]
        return _varied((self._rows[at] for at in positions[best[np.argsort(-scores[best])]]), limit)

    def _best(self, query: Query, scope: Scope, limit: int) -> list[Row]:
        """A narrow scope is part of the query. With a wide one, it is quicker to read on."""
        inside = self._within(scope)
        wanted = limit
        if inside.filter:
            query = Query.boolean_query([(Occur.Must, query), (Occur.Must, inside.filter)])
        else:
            wanted = limit * len(self._rows) // len(inside.positions)
        while True:
            hits = self._searcher.search(query, wanted, False, weight_by_field="standing").hits
            numbers = self._searcher.fast_field_values("number", [address for _, address in hits])
            found = (at for at in map(self._numbered.get, numbers) if at is not None)
            rows = [self._rows[at] for at in found if inside.mask[at]]
            if 2 * len(rows) >= limit or len(hits) < wanted:
                return rows[:limit]
            wanted *= 4

    def _inside(self, scope: Scope) -> Inside:
        mask = np.array([scope.is_whole or row.group in scope for row in self._rows], bool)
        positions, narrow = np.flatnonzero(mask).astype(np.int32), None
        if len(positions) <= NARROW * len(self._rows):
            groups = list({self._rows[at].group for at in positions})
            narrow = Query.const_score_query(Query.term_set_query(_SCHEMA, "group", groups), 0)
        return Inside(mask, positions, narrow)


def _varied(rows: Iterable[Row], limit: int) -> list[str]:
    """The first few of each family go before the rest of any."""
    seen: Counter[str] = Counter()

    def is_spare(row: Row) -> bool:
        seen[row.family] += 1
        return bool(row.family) and seen[row.family] > OF_ONE_FAMILY

    return [row.key for row in sorted(rows, key=is_spare)[:limit]]


def _number(key: str) -> int:
    """Far quicker to read back from the index than the key."""
    return int.from_bytes(blake2b(key.encode(), digest_size=7).digest())


def _opened(folder: Path, store: SearchStore) -> tuple[tantivy.Index, Contents]:
    """The folder's own index, else the state database's copy, else an empty one."""
    with suppress(*_UNUSABLE):
        return _loaded(folder, store)
    with suppress(*_UNUSABLE), ZipFile(BytesIO(store.archive() or b"")) as archive:
        archive.extractall(_emptied(folder))
        return _loaded(folder, store)
    return _words_in(_emptied(folder)), Contents("", [], np.zeros((0, 0), np.float32))


def _loaded(folder: Path, store: SearchStore) -> tuple[tantivy.Index, Contents]:
    words = _words_in(folder)
    with np.load(folder / ROWS_FILE) as saved:
        owner, stamp, rows = json.loads(saved["header"].tobytes())
        if owner != [FORMAT, store.digest("")] or words.searcher().num_docs != len(rows):
            raise ValueError("of another release or model, or cut short")
        return words, Contents(stamp, list(map(Row._make, rows)), saved["vectors"])


def _emptied(folder: Path) -> Path:
    rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def _words_in(folder: Path) -> tantivy.Index:
    words = tantivy.Index(_SCHEMA, str(folder))
    words.config_reader("manual")
    return words


def _write(file: IO[bytes], contents: Contents, store: SearchStore) -> None:
    header = json.dumps([[FORMAT, store.digest("")], contents.stamp, contents.rows]).encode()
    np.savez(file, header=np.frombuffer(header, np.uint8), vectors=contents.vectors)


def _update_words(
    words: tantivy.Index, old: list[Row], source: Source, store: SearchStore
) -> list[Row]:
    keys, known = dict.fromkeys(source.keys()), {row.key for row in old}
    rows = [row for row in old if row.key in keys]
    if known == keys.keys():
        return rows
    writer = words.writer(num_threads=1)
    for key in known - keys.keys():
        writer.delete_documents_by_term("key", key)
    for batch in batches([key for key in keys if key not in known]):
        for item in source.items(batch):
            if known:  # an update that was cut short may have added it
                writer.delete_documents_by_term("key", item.key)
            writer.add_document(_document(item))
            digest = store.digest(item.content)
            rows.append(Row(item.key, item.group, digest, item.standing, item.family))
    writer.commit()
    writer.wait_merging_threads()
    words.reload()
    return rows


def _document(item: Item) -> tantivy.Document:
    document = tantivy.Document(
        key=item.key,
        group=item.group,
        title=" ".join(keywords(item.title)),
        content=" ".join(keywords(item.content)),
    )
    document.add_float("standing", item.standing)
    document.add_integer("number", _number(item.key))
    for link in item.links:
        document.add_text("links", link)
    return document


def _vectors_for(rows: Sequence[Row], old: Contents, store: SearchStore) -> np.ndarray:
    there = np.flatnonzero(old.vectors.any(axis=1))
    known = {old.rows[at].digest: old.vectors[at] for at in there}
    if store.generation():
        known |= store.get({row.digest for row in rows} - known.keys())
    vectors = np.zeros((len(rows), len(next(iter(known.values()), ()))), np.float32)
    for at, row in enumerate(rows):
        vectors[at] = known.get(row.digest, 0)
    return vectors
