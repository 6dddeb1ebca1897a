"""What one table's data looks like."""

from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from steward.catalog.entries import PiiType, StoredAs
from steward.catalog.model import Kind, Table
from steward.catalog.values import MAX_INDEXED_VALUES
from steward.knowledge_ingest.scout import small_tables
from steward.knowledge_ingest.scout.names import (
    CODE_WORDS,
    ID_WORDS,
    Words,
    ends_with,
    plain_column_names,
    singular,
)
from steward.knowledge_ingest.scout.plain_names import (
    OwnWords,
    plain_columns,
    plain_table,
    without_glued_prefix,
)
from steward.knowledge_ingest.scout.probe import MAX_COLUMNS_READ_TWICE, SAMPLE_ROWS, Counts, Probe
from steward.knowledge_ingest.scout.sampled import is_wordy, shape_of
from steward.knowledge_ingest.scout.sketches import SKETCH_SIZE
from steward.knowledge_ingest.store import digest


@dataclass(frozen=True, slots=True)
class ColumnProfile:
    name: str
    words: Words
    kind: Kind
    counts: Counts
    is_wordy: bool = False  # these three by its sample
    is_digits: bool = False
    shape: str = ""  # a digest of the pattern of its ids
    pii: PiiType | None = None
    unit: str = ""
    stored_as: StoredAs | None = None

    @property
    def is_id(self) -> bool:
        named = self.words[-1] in ID_WORDS or self.words[0] in ("id", "fk", "pk")
        return named and self.kind in ("text", "integer", "decimal", "other")

    @property
    def is_code(self) -> bool:
        return self.words[-1] in CODE_WORDS and self.kind in ("text", "integer")

    @property
    def is_dated(self) -> bool:
        return self.kind in ("date", "timestamp", "instant")

    @property
    def repeats(self) -> bool:
        return self.counts.distinct < self.counts.filled


@dataclass(frozen=True)
class TableProfile:
    table: Table
    words: Words  # its name, without affixes
    rows: int
    columns: dict[str, ColumnProfile]
    partial: bool = False  # of its first rows only, which prove no key and hold not every value
    own_words: OwnWords | None = None  # once all tables are known

    @property
    def name(self) -> str:
        return self.table.name

    @cached_property
    def entity(self) -> Words:
        """What one row is."""
        return singular(self.words)

    @cached_property
    def plain(self) -> dict[str, Words]:
        """Each column's words, with abbreviations spelt out."""
        names = {name: column.words for name, column in self.columns.items()}
        return plain_columns(self.words, names, self.own_words)

    @cached_property
    def plain_entity(self) -> Words:
        return singular(plain_table(self.words))

    def is_unique(self, column: ColumnProfile) -> bool:
        """Every row has a value of its own."""
        return column.counts.distinct == self.rows and not self.partial

    def owns(self, column: ColumnProfile) -> bool:
        """The column is named as this table's own identifier: `id`, or `thing_id` in `things`."""
        if not (column.is_id or column.is_code):
            return False
        subject = tuple(word for word in column.words if word not in ID_WORDS | CODE_WORDS)
        return not subject or ends_with(self.entity, singular(subject))


class Look(NamedTuple):
    profile: TableProfile
    first: dict[str, list[Any]]  # the first rows, by column
    samples: dict[str, list[Any]]  # without NULLs
    values: dict[str, list[str]]  # all of them, for text with few enough to index
    hashes: dict[str, list[tuple[str, int]]]  # for the sketch of each column whose values vary


def look_at(probe: Probe, table: Table, words: Words) -> Look:
    first, spelt = probe.first_rows(table)
    samples = {name: [v for v in cells if v is not None] for name, cells in first.items()}
    rows = max(map(len, first.values()), default=0)
    is_whole = rows < SAMPLE_ROWS and len(table.columns) <= MAX_COLUMNS_READ_TWICE
    if is_whole and not small_tables.depends_on_collation(spelt):
        counts = {
            c.name: small_tables.counts_of(c, samples[c.name], spelt.get(c.name, ()))
            for c in table.columns
        }
    else:
        rows, counts = probe.counts(table)
    texts = [column.name for column in table.columns if column.kind == "text"]
    if rows <= SAMPLE_ROWS:
        values = {name: list(set(samples[name])) for name in texts}
    else:
        few = [name for name in texts if counts[name].distinct <= MAX_INDEXED_VALUES]
        values = probe.texts(table, few, MAX_INDEXED_VALUES)
        samples |= probe.texts(table, [name for name in texts if name not in values], SAMPLE_ROWS)
    # Text is sampled from all over its column, since PII may start far from the first rows.
    samples |= {name: _spread(found) for name, found in values.items()}
    names = without_glued_prefix(plain_column_names([column.name for column in table.columns]))
    columns = {
        c.name: ColumnProfile(
            c.name,
            names[c.name],
            c.kind,
            counts[c.name],
            is_wordy=c.kind == "text" and is_wordy(samples[c.name]),
            is_digits=all(str(value).isdecimal() for value in samples[c.name]),
            shape=digest(shape)
            if c.kind == "text" and (shape := shape_of(samples[c.name]))
            else "",
        )
        for c in table.columns
    }
    profile = TableProfile(table, words, rows, columns, table.name in probe.partial)
    varied = [name for name, found in counts.items() if found.distinct > 1]
    if is_whole:
        hashes = {name: small_tables.smallest_hashes(spelt[name], SKETCH_SIZE) for name in varied}
    else:
        hashes = probe.smallest_hashes(table, varied, SKETCH_SIZE)
    return Look(profile, first, samples, values, hashes)


def _spread(values: list[str]) -> list[str]:
    return Random(0).sample(sorted(values), min(len(values), SAMPLE_ROWS))
