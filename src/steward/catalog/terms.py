"""The phrases by which a question can name each catalog entry."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Literal, NamedTuple

from steward.catalog.model import Dimension, Metric, Table
from steward.catalog.words import name_key, name_words, value_key

TermKind = Literal["metric", "dimension", "table", "column", "value"]
MAX_PARTED_WORDS = 6
# What a saved file's name gains, as in "Payments export 2024-05 (1)".
_FILE_ENDING = re.compile(r"( (export|extract|dump|final|(sheet|v)?\d+))+$")


class Fit(IntEnum):
    """Best first. A person's names beat the warehouse's, and a whole name beats a part of one."""

    CURATED = 0
    WHOLE = 1
    CURATED_PART = 2
    PART = 3


class Term(NamedTuple):
    key: str
    kind: TermKind
    owner: str  # a column's table, or a value's dimension
    name: str
    fit: Fit


def table_terms(table: Table) -> Iterator[Term]:
    names = {table.name, table.path[-1], *table.synonyms}
    for key in _keys(names):
        yield Term(key, "table", "", table.name, Fit.WHOLE)
    spelled = _keys(table.synonyms or names)
    stems = spelled | {_FILE_ENDING.sub("", key) for key in spelled}
    for key in (stems | {stem.rpartition(" ")[2] for stem in stems}) - _keys(names):
        yield Term(key, "table", "", table.name, Fit.PART)
    for join in table.joins:
        for key in _keys([join.role] if join.role else []):
            yield Term(key, "column", table.name, join.many_columns[-1], Fit.WHOLE)
    for column in table.columns:
        for key in _keys(column.synonyms):
            yield Term(key, "column", table.name, column.name, Fit.CURATED)
        for key in _keys([column.name, column.plain_name]):
            yield Term(key, "column", table.name, column.name, Fit.WHOLE)
        for key in _parts(column.name) | _parts(column.plain_name) if column.role else ():
            yield Term(key, "column", table.name, column.name, Fit.PART)


def named_terms(entry: Metric | Dimension) -> Iterator[Term]:
    if isinstance(entry, Metric) and entry.hidden:
        return
    kind: TermKind = "metric" if isinstance(entry, Metric) else "dimension"
    whole, part = (Fit.CURATED, Fit.CURATED_PART) if entry.curated else (Fit.WHOLE, Fit.PART)
    keys = whole_keys(entry)
    for key in keys:
        yield Term(key, kind, "", entry.name, whole)
    for key in _parts(entry.name) - keys:
        yield Term(key, kind, "", entry.name, part)
    if isinstance(entry, Dimension):
        for value, others in entry.values.items():
            for key in _keys(others):
                yield Term(key, "value", entry.name, value, whole)


def whole_keys(entry: Metric | Dimension) -> set[str]:
    return _keys([entry.name, *entry.synonyms])


def _keys(names: Iterable[str]) -> set[str]:
    return {
        name_key(words)
        for name in names
        for words in (name_words(name), value_key(name).split())
        if words
    }


def _parts(name: str) -> set[str]:
    words = name_words(name)
    if len(words) > MAX_PARTED_WORDS:
        return set()
    spans = (words[i:j] for i in range(len(words)) for j in range(i + 1, len(words) + 1))
    return {name_key(span) for span in spans if span != words and len("".join(span)) > 1}
