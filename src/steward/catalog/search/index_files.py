"""An index's files, a cache that any process restores from the state database and updates."""

import json
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from io import BytesIO
from pathlib import Path
from shutil import rmtree
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
import tantivy
from filelock import FileLock

from steward.catalog.search.items import Item, Source
from steward.catalog.search.store import BATCH, SearchStore
from steward.catalog.search.text import keywords
from steward.core.sequences import batches

FORMAT = 1  # raise it when keywords, items or these files change
ROWS_FILE = "rows.npz"
_UNUSABLE = (OSError, ValueError, KeyError, EOFError, TypeError, BadZipFile)


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("key", "group", "links"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("title", "content"):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    builder.add_float_field("standing", fast=True)
    builder.add_integer_field("number", fast=True)
    return builder.build()


SCHEMA = _schema()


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


def up_to_date(
    folder: Path, source: Source, stamp: str, store: SearchStore
) -> tuple[tantivy.Searcher, Contents]:
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        words, contents = _opened(folder, store)
        if contents.stamp != stamp:
            rows = _update_words(words, contents.rows, source, store)
            contents = Contents(stamp, rows, _vectors_for(rows, contents, store))
            with (folder / "new").open("wb") as file:
                _write(file, contents, store)
            (folder / "new").replace(folder / ROWS_FILE)
        return words.searcher(), contents


def archive_of(folder: Path, store: SearchStore) -> bytes:
    with FileLock(folder.with_suffix(".lock")):
        rows, rest = _loaded(folder, store)[1].rows, BytesIO()
        with ZipFile(rest, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for path in (path for path in folder.iterdir() if path.name != ROWS_FILE):
                archive.writestr(path.name, path.read_bytes())
            with archive.open(ROWS_FILE, "w") as file:
                _write(file, Contents("", rows, np.zeros((len(rows), 0))), store)
    return rest.getvalue()


def number_of(key: str) -> int:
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
    words = tantivy.Index(SCHEMA, str(folder))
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
    for batch in batches([key for key in keys if key not in known], BATCH):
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
    document.add_integer("number", number_of(item.key))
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
