"""Scouts one table. What is kept of it holds no sample."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from steward.catalog.entries import Note
from steward.catalog.model import ColumnRef, Table
from steward.knowledge_ingest.outlines import Outline, scouted_outline
from steward.knowledge_ingest.scout.keys import find_key
from steward.knowledge_ingest.scout.meanings import Meanings, meanings_of
from steward.knowledge_ingest.scout.money import in_minor_units
from steward.knowledge_ingest.scout.names import Words
from steward.knowledge_ingest.scout.patterns import notes_on
from steward.knowledge_ingest.scout.plain_names import plain_name
from steward.knowledge_ingest.scout.probe import Counts, Probe
from steward.knowledge_ingest.scout.profile import ColumnProfile, Look, look_at
from steward.knowledge_ingest.scout.roles import role_of
from steward.knowledge_ingest.scout.sight import Sight
from steward.knowledge_ingest.scout.sketches import sketch_of
from steward.knowledge_ingest.scout.snapshots import OverTime
from steward.knowledge_ingest.scout.spellings import spelling_notes
from steward.knowledge_ingest.scout.stored_dates import stored_as
from steward.knowledge_ingest.scout.tags import pii_tag
from steward.knowledge_ingest.scout.units import unit_of
from steward.knowledge_ingest.store import digest
from steward.policy.pii import PiiScanner
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure

Values = dict[str, list[str]]  # to index, by column


@dataclass(frozen=True)
class Study:
    rows: int
    columns: list[ColumnProfile]
    key: tuple[str, ...] = ()
    partial: bool = False
    notes: list[tuple[str, Note]] = field(default_factory=list)  # by column; "" for the table
    values_digest: str = ""
    over_time: dict[str, OverTime] = field(default_factory=dict)  # by column
    meanings: Meanings = field(default_factory=Meanings)


STUDY = TypeAdapter(Study)


def study_table(
    probe: Probe,
    table: Table,
    words: Words,
    declared_key: Sequence[str],
    pii: PiiScanner,
    sketch_key: bytes,
) -> tuple[Study, Outline, Values, list[str]]:
    """Also returns its outline, the values to index, and warnings that quote some of them."""
    look, key = _look(probe, table, words, declared_key)
    columns, entity = {}, look.profile.plain_entity
    for source, column in zip(table.columns, look.profile.columns.values(), strict=True):
        sample = look.samples[column.name]
        tag = pii_tag(pii, table.name, column.name, sample)
        # A name such as `patNm` says what it holds only once it is spelt out.
        if not tag and (plain := plain_name(entity, column.name, look.profile.plain[column.name])):
            tag = pii.tag_column("_".join(entity), plain.replace(" ", "_"), sample)
        unit = unit_of(column, source.description, sample)
        column = replace(column, stored_as=stored_as(column, sample))
        counts = column.counts._replace(days=()) if tag else column.counts
        columns[column.name] = replace(column, counts=counts, pii=tag, unit=unit)
    profile = replace(look.profile, columns=columns)
    for name in in_minor_units(Sight(probe, profile, look, key)):
        columns[name] = replace(columns[name], unit="minor units")
    values = {
        name: sorted(texts)
        for name, texts in look.values.items()
        if texts and not (columns[name].pii or profile.partial)
        if role_of(columns[name], identifies=key == (name,)) in ("dimension", "key")
    }
    notes = list(notes_on(profile, look.first))
    kept = [replace(c, counts=_without_values(c)) for c in columns.values()]
    warnings = spelling_notes({ColumnRef(table.name, name): v for name, v in values.items()})
    meanings, over_time, unchecked = meanings_of(Sight(probe, profile, look, key))
    study = Study(
        profile.rows, kept, key, profile.partial, notes, digest(values), over_time, meanings
    )
    sketches = {name: sketch_of(hashes, sketch_key) for name, hashes in look.hashes.items()}
    outline = scouted_outline(table, columns.values(), key, sketches)
    return study, outline, values, [*warnings, *unchecked]


def _look(
    probe: Probe, table: Table, words: Words, declared_key: Sequence[str]
) -> tuple[Look, tuple[str, ...]]:
    try:
        look = look_at(probe, table, words)
        return look, find_key(probe, look.profile, declared_key)
    except QueryFailed as error:
        if error.failure not in (Failure.TIMEOUT, Failure.RESOURCES) or table.name in probe.partial:
            raise
    except Refused as error:
        if error.rule != "large_scan":
            raise
    probe.partial.add(table.name)
    return look_at(probe, table, words), ()


def _without_values(column: ColumnProfile) -> Counts:
    """A range's ends are values. Of a long number, its size is all that is needed."""
    low, high = (
        end if end is None or abs(end) < 10_000 else int(float(f"{end:.2g}"))
        for end in (column.counts.lowest, column.counts.highest)
    )
    return Counts(column.counts.filled, column.counts.distinct, low, high)
