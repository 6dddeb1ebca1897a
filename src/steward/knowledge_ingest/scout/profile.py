"""What one table's data looks like."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from steward.catalog.model import Kind, Table
from steward.catalog.values import MAX_INDEXED_VALUES
from steward.knowledge_ingest.scout.names import (
    CODE_WORDS,
    ID_WORDS,
    Words,
    ends_with,
    plain_column_names,
    singular,
)
from steward.knowledge_ingest.scout.probe import SAMPLE_ROWS, Counts, Probe


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    words: Words
    kind: Kind
    counts: Counts
    sample: Sequence[Any]
    values: Sequence[str] | None = None  # all of them, for text with few enough to index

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

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def entity(self) -> Words:
        """What one row is."""
        return singular(self.words)

    def is_unique(self, column: ColumnProfile) -> bool:
        """Every row has a value of its own."""
        return column.counts.distinct == self.rows and not self.partial

    def owns(self, column: ColumnProfile) -> bool:
        """The column is named as this table's own identifier: `id`, or `thing_id` in `things`."""
        if not (column.is_id or column.is_code):
            return False
        subject = tuple(word for word in column.words if word not in ID_WORDS | CODE_WORDS)
        return not subject or ends_with(self.entity, singular(subject))


def profile_table(probe: Probe, table: Table, words: Words) -> TableProfile:
    rows, counts = probe.counts(table)
    texts = [column.name for column in table.columns if column.kind == "text"]
    few = [name for name in texts if counts[name].distinct <= MAX_INDEXED_VALUES]
    values = probe.texts(table, few, MAX_INDEXED_VALUES)
    # Text is sampled from all over its column, since PII may start far from the first rows.
    samples: dict[str, list[Any]] = {name: _spread(found) for name, found in values.items()}
    samples |= probe.texts(table, [name for name in texts if name not in values], SAMPLE_ROWS)
    samples |= probe.sample(table, [column for column in table.columns if column.kind != "text"])
    names = plain_column_names([column.name for column in table.columns])
    columns = {
        c.name: ColumnProfile(
            c.name, names[c.name], c.kind, counts[c.name], samples[c.name], values.get(c.name)
        )
        for c in table.columns
    }
    return TableProfile(table, words, rows, columns, table.name in probe.partial)


def _spread(values: list[str]) -> list[str]:
    return Random(0).sample(sorted(values), min(len(values), SAMPLE_ROWS))
