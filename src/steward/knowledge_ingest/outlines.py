"""What ingest remembers of each table that was ever in the catalog, to recognise it elsewhere."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from steward.catalog.entries import PiiType
from steward.catalog.model import Column, Table
from steward.knowledge_ingest.scout.profile import ColumnProfile
from steward.knowledge_ingest.scout.sketches import Sketch
from steward.knowledge_ingest.store import Fact, FactKind

MIN_DENSITY = 0.2  # of the whole numbers between a column's ends, for it to be a mere range


@dataclass(frozen=True)
class ColumnOutline:
    column: Column  # its name, type and PII tags
    sketch: Sketch | None = None
    is_id: bool = False
    is_category: bool = False  # text that repeats a few values
    is_range: bool = False  # dates, flags and counters: any two such columns overlap
    is_gone: bool = False

    @property
    def is_commonplace(self) -> bool:
        """Whether unrelated tables may well hold the same values."""
        return (self.is_id or self.is_range) and not self.column.pii

    def with_tags(self, tags: Collection[PiiType]) -> "ColumnOutline":
        merged = tuple(sorted({*self.column.pii, *tags}))
        if merged == self.column.pii:
            return self
        return replace(self, column=self.column.model_copy(update={"pii": merged}))


@dataclass(frozen=True)
class Outline:
    name: str
    columns: dict[str, ColumnOutline]  # by name in lower case
    is_gone: bool = False

    @property
    def present(self) -> dict[str, ColumnOutline]:
        return {name: each for name, each in self.columns.items() if not each.is_gone}

    def after(self, earlier: "Outline | None") -> "Outline":
        """This outline, with the columns that the earlier one had and this one lacks."""
        before = earlier.columns if earlier else {}
        gone = {name: replace(each, is_gone=True) for name, each in before.items()}
        return replace(self, columns=gone | self.columns)

    def as_fact(self, kind: FactKind) -> Fact:
        body = OUTLINE.dump_json(self, exclude_defaults=True).decode()
        return Fact(kind, self.name.lower(), "", body)


OUTLINE = TypeAdapter(Outline)


def scouted_outline(
    table: Table,
    profiles: Iterable[ColumnProfile],
    key: Collection[str],
    sketches: dict[str, Sketch],
) -> Outline:
    columns = {}
    for column, profile in zip(table.columns, profiles, strict=True):
        counts, tags = profile.counts, (profile.pii,) if profile.pii else ()
        columns[column.name.lower()] = ColumnOutline(
            Column(name=column.name, type=column.type, kind=column.kind, pii=tags),
            sketches.get(column.name),
            is_id=profile.is_id or (profile.is_code and column.name in key),
            is_category=column.kind == "text" and counts.distinct * 2 <= counts.filled,
            is_range=_is_range(profile),
        )
    return Outline(table.name, columns)


def catalog_outline(table: Table) -> Outline:
    """For a table that was published without being sketched."""
    bare = (Column(name=c.name, type=c.type, kind=c.kind, pii=c.pii) for c in table.columns)
    return Outline(table.name, {column.name.lower(): ColumnOutline(column) for column in bare})


def _is_range(profile: ColumnProfile) -> bool:
    counts = profile.counts
    if counts.lowest is not None and counts.highest is not None:
        return counts.distinct >= MIN_DENSITY * (counts.highest - counts.lowest + 1)
    return profile.kind == "boolean" or (profile.kind == "date" and not profile.pii)
