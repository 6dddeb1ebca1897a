"""Narrows a large source to a few candidates: Tantivy for words, an exact scan for vectors.

Its files are a cache. Any process rebuilds them from the state database, or brings them up to date.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from shutil import rmtree
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import tantivy
from filelock import FileLock
from tantivy import Occur, Query

from steward.catalog.search.items import Item, Source
from steward.catalog.search.ranking import STANDING
from steward.catalog.search.store import VectorStore, batches
from steward.catalog.search.text import keywords
from steward.catalog.visibility import Names, Scope

FORMAT = 1  # raise it when keywords, items or these files change
TITLE_BOOST = 1.5
SHORTEST_SLIP = 5  # an unknown word this long may be a typing error


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("key", "group", "links"):
        builder.add_text_field(name, name == "key", tokenizer_name="raw", index_option="basic")
    for name in ("title", "content"):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    builder.add_float_field("standing", fast=True)
    return builder.build()


_SCHEMA = _schema()


class Row(NamedTuple):
    key: str
    group: str
    digest: str
    standing: float


class Contents(NamedTuple):
    stamp: str
    rows: list[Row]
    vectors: np.ndarray  # one for each row; zeros where there is none yet


class Index:
    """One state of a source."""

    def __init__(self, folder: Path, source: Source, stamp: str, store: VectorStore) -> None:
        folder = folder / f"{source.name}-{FORMAT}"
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            words, contents = _opened(folder, store)
            if contents.stamp != stamp:
                rows = _update_words(words, contents.rows, source, store)
                contents = Contents(stamp, rows, _vectors_for(rows, contents, store))
                _save(folder, contents, store)
            self._searcher = words.searcher()
        _, self._rows, self._vectors = contents
        self._lift = np.array([STANDING * row.standing for row in self._rows], np.float32)
        self._within = lru_cache(maxsize=200)(self._positions)

    def __len__(self) -> int:
        return len(self._rows)

    def holders(self, word: str) -> int:
        return self._searcher.doc_freq("content", word)

    def digests(self) -> dict[str, str]:
        return {row.digest: row.key for row in self._rows}

    def all_within(self, scope: Scope, limit: int) -> list[str] | None:
        """None if there are more."""
        positions = self._within(scope)
        return [self._rows[at].key for at in positions] if len(positions) <= limit else None

    def foremost(self, scope: Scope, limit: int) -> list[str]:
        positions = self._within(scope)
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
        if "*" not in scope.granted:
            clauses.append((Occur.Must, _groups(scope.allowed)))
        if scope.denied:
            clauses.append((Occur.MustNot, _groups(scope.refused)))
        found = self._searcher.search(
            Query.boolean_query(clauses), limit, count=False, weight_by_field="standing"
        )
        return [self._searcher.doc(address)["key"][0] for _, address in found.hits]

    def by_meaning(self, vector: np.ndarray, scope: Scope, limit: int) -> list[str]:
        if self._vectors.shape[1] != len(vector):
            return []
        positions = self._within(scope)
        scores = (self._vectors @ vector + self._lift)[positions]
        best = np.argpartition(-scores, min(limit, len(scores)) - 1)[:limit]
        return [self._rows[at].key for at in positions[best[np.argsort(-scores[best])]]]

    def _positions(self, scope: Scope) -> np.ndarray:
        if scope.is_whole:
            return np.arange(len(self._rows), dtype=np.int32)
        return np.array([at for at, row in enumerate(self._rows) if row.group in scope], np.int32)


def _groups(names: Names) -> Query:
    queries = [Query.term_set_query(_SCHEMA, "group", list(names.exact))]
    queries += [Query.regex_query(_SCHEMA, "group", regex) for regex in names.regexes]
    return Query.const_score_query(Query.boolean_query([(Occur.Should, q) for q in queries]), 0)


def _opened(folder: Path, store: VectorStore) -> tuple[tantivy.Index, Contents]:
    """What is there, or an empty index in place of one that is missing, torn or another model's."""
    try:
        words = _words_in(folder)
        with np.load(folder / "rows.npz") as saved:
            owner, stamp, rows = json.loads(saved["header"].tobytes())
            if owner == store.digest("") and words.searcher().num_docs == len(rows):
                return words, Contents(stamp, list(map(Row._make, rows)), saved["vectors"])
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        pass
    rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return _words_in(folder), Contents("", [], np.zeros((0, 0), np.float32))


def _words_in(folder: Path) -> tantivy.Index:
    words = tantivy.Index(_SCHEMA, str(folder))
    words.config_reader("manual")
    return words


def _save(folder: Path, contents: Contents, store: VectorStore) -> None:
    header = json.dumps([store.digest(""), contents.stamp, contents.rows]).encode()
    np.savez(folder / "new.npz", header=np.frombuffer(header, np.uint8), vectors=contents.vectors)
    (folder / "new.npz").replace(folder / "rows.npz")


def _update_words(
    words: tantivy.Index, old: list[Row], source: Source, store: VectorStore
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
            rows.append(Row(item.key, item.group, store.digest(item.content), item.standing))
    writer.commit()
    writer.wait_merging_threads()
    words.reload()
    return rows


def _document(item: Item) -> tantivy.Document:
    document = tantivy.Document(
        key=item.key,
        group=item.group.lower(),
        title=" ".join(keywords(item.title)),
        content=" ".join(keywords(item.content)),
    )
    document.add_float("standing", item.standing)
    for link in item.links:
        document.add_text("links", link)
    return document


def _vectors_for(rows: Sequence[Row], old: Contents, store: VectorStore) -> np.ndarray:
    pairs = zip(old.rows, old.vectors, old.vectors.any(axis=1), strict=True)
    known = {row.digest: vector for row, vector, is_there in pairs if is_there}
    if store.generation():
        known |= store.get({row.digest for row in rows} - known.keys())
    vectors = np.zeros((len(rows), len(next(iter(known.values()), ()))), np.float32)
    for at, row in enumerate(rows):
        vectors[at] = known.get(row.digest, 0)
    return vectors
