"""From what is stored of each table and source to the generated file, with joins checked."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from steward.catalog.entries import Note
from steward.catalog.model import ColumnRef, Table
from steward.catalog.resolve_tables import bare_table
from steward.catalog.snapshot import Snapshot
from steward.core.errors import StewardError
from steward.knowledge_ingest.clues.queries import joins_in
from steward.knowledge_ingest.clues.values import joins_by_value
from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.entries import Entries
from steward.knowledge_ingest.generated import (
    File,
    as_file,
)
from steward.knowledge_ingest.listing import HISTORY, VIEWS
from steward.knowledge_ingest.scout.across import Across
from steward.knowledge_ingest.scout.checks import Checks
from steward.knowledge_ingest.scout.joins import JoinFinder
from steward.knowledge_ingest.scout.names import plain_table_names
from steward.knowledge_ingest.scout.plain_names import OwnWords
from steward.knowledge_ingest.scout.profile import TableProfile
from steward.knowledge_ingest.scout.study import STUDY
from steward.knowledge_ingest.scout.survey import Survey
from steward.knowledge_ingest.sql.found import Findings
from steward.knowledge_ingest.store import Facts
from steward.knowledge_ingest.workbench import Listing, Workbench


class Assembled(NamedTuple):
    file: File
    rows: dict[str, int | None]  # of each table in it; None for one that was only sampled
    joins: int
    postponed: int  # checks of joins
    unjoined: dict[ColumnRef, str]
    warnings: list[str]


def assemble(bench: Workbench, listing: Listing, found: Survey, declared: Declared) -> Assembled:
    bench.progress("Reading what was scouted", 0, 0)
    sql = stored_sql(bench.facts).values()
    waiting = _with_heirs(found.postponed - found.marks.keys(), sql)
    studies = {
        fact.name: STUDY.validate_json(fact.body)
        for fact in bench.facts.each("table")
        if fact.name in found.marks and fact.name not in waiting
    }
    if not studies:
        reasons = found.warnings[:3] or ["Raise ingest.budget_minutes."]
        raise StewardError("\n".join(["No table could be read.", *reasons]))
    words = plain_table_names(list(listing.tables))
    own_words, catalog = OwnWords(words.values()), bench.catalogs.current()
    profiles = {
        name: TableProfile(
            _described(bare_table(listing.tables[name], bench.catalogs.dialect), catalog),
            words[name],
            study.rows,
            {column.name: column for column in study.columns},
            study.partial,
            own_words,
        )
        for name, study in sorted(studies.items())
    }
    checks = Checks(
        bench.facts,
        {name: mark.stamp for name, mark in found.marks.items()},
        lambda names: bench.probe([listing.tables[name] for name in dict.fromkeys(names)]),
        bench.deadline,
    )
    keys = {name: study.key for name, study in studies.items()}
    finder = JoinFinder(checks, profiles, keys)
    by_value = joins_by_value(bench.facts, bench.sketch_key, profiles, keys)
    try:
        joins = finder.find(declared.references, bench.progress, joins_in(sql), by_value)
        meanings = {name: study.meanings for name, study in studies.items()}
        across = Across(profiles, meanings, [j.reference for j in joins], bench.catalogs.dialect)
        across.find_as_of_joins(checks)
    finally:
        checks.save()
    checks.forget_unused()
    bench.progress("Writing the catalog", 0, 0)
    entries = Entries(profiles, studies, joins, across)
    summaries = {f.name: Note(**json.loads(f.body)) for f in bench.facts.each("summary")}
    entries.add_sql(sql, summaries)
    rows = {name: None if table.partial else table.rows for name, table in profiles.items()}
    content = as_file(entries.document())
    return Assembled(content, rows, len(joins), checks.postponed, finder.unjoined, finder.notes)


def _described(table: Table, catalog: Snapshot) -> Table:
    """Adds what dbt or a person says of its columns, which may name what they refer to."""
    known = catalog.table(table.name) if catalog.version else None
    said = {c.name: c.description for c in known.columns if c.description} if known else {}
    columns = tuple(
        c
        if c.description or c.name not in said
        else c.model_copy(update={"description": said[c.name]})
        for c in table.columns
    )
    return table.model_copy(update={"columns": columns}) if said else table


def stored_sql(facts: Facts) -> dict[str, Findings]:
    """By source, the best witness of a definition first: views, code, then history."""
    newest_first = list(reversed(facts.marks("sql")))
    found = sorted(
        facts.each("sql"),
        key=lambda f: (
            not f.name.startswith(VIEWS),
            f.name.startswith(HISTORY),
            newest_first.index(f.name),
        ),
    )
    return {fact.name: Findings.model_validate_json(fact.body) for fact in found}


def _with_heirs(names: set[str], sql: Iterable[Findings]) -> set[str]:
    """A table waits for those that it is built from, whose PII tags are not known yet."""
    heirs = defaultdict(list)
    for found in sql:
        for name, derivation in found.derivations.items():
            for parent in derivation.tables:
                heirs[parent].append(name)
    new = names
    while new := {heir for name in new for heir in heirs[name]} - names:
        names = names | new
    return names
