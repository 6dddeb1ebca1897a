"""Searching the log, and what a reviewer is shown of a record."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

import sqlalchemy as sa

from steward.audit.finder import Finder
from steward.audit.flags import Flag, flags
from steward.audit.log import AuditLog
from steward.audit.period import parse_period
from steward.audit.rows import Record
from steward.audit.search import Filter, names_read
from steward.bot.service.project import Project
from steward.catalog.tables import pii_tags
from steward.core.errors import ConfigError, StewardError, did_you_mean
from steward.policy.documents.readers import names_rows

MAX_RELATED = 100
MAX_NAMES_COMPARED = 5_000
WITHHELD = "(The warehouse's message may quote hidden rows. An operator can read it.)"
WITHHELD_ROWS = "(It holds rows from a document. An operator can read it.)"


def filter_of(
    project: Project, user: str | None, since: str | None, until: str | None, **fields: Any
) -> Filter:
    # An unset shell variable must not widen a filter, least of all an erasure's.
    for name, value in {"user": user, **fields}.items():
        if isinstance(value, str) and not value.strip():
            raise ConfigError(f"--{name.removesuffix('_id')} is empty. Give it a value.")
    start, end = parse_period(since, until)
    given = {name: value for name, value in fields.items() if value is not None}
    return Filter(subject=user, alias=known_as(project, user), since=start, before=end, **given)


def known_as(project: Project, user: str | None) -> str | None:
    """Records name a person by their id in the policy, and the reader may have an alias."""
    with suppress(StewardError):  # there may be no policy yet
        if user and (person := project.policies.identify(user)) and person != user:
            return person
    return None


def for_reviewer(record: Record) -> Record:
    """Their duty gives no access to data, which an engine's error and a document's rows are."""
    if record.kind == "outcome" and record.note:
        return replace(record, note=WITHHELD)
    texts = {key: getattr(record, key) for key in ("question", "proposed_sql", "executed_sql")}
    held: dict[str, Any] = {k: WITHHELD_ROWS for k, text in texts.items() if names_rows(text or "")}
    return replace(record, **held) if held else record


def related_to(log: AuditLog, record: Record) -> list[Record]:
    """The records of the same answer. A statement with no answer has only its outcome."""
    if record.answer_id:
        return log.records(answer_id=record.answer_id, limit=MAX_RELATED)
    if record.kind != "query":
        return []
    later = log.records(subject=record.subject, first_id=record.id + 1, limit=MAX_RELATED)
    return [each for each in later if each.refers_to == record.id]


def unknown_name(project: Project, wanted: Filter) -> str:
    """A misspelt name finds nothing, which must not pass for "nobody read it"."""
    catalog = project.catalogs.current()
    for owner, column in names_read(wanted):
        tables = catalog.tables_called(owner.rpartition(".")[2])
        tables = tuple(t for t in tables if f".{t.name.lower()}".endswith(f".{owner}"))
        if owner and not tables:
            hint = did_you_mean(owner, catalog.table_names()[:MAX_NAMES_COMPARED])
            return f"The catalog has no table '{owner}'.{hint}"
        known = [each.name for table in tables for each in table.columns]
        if column and not (
            column in map(str.lower, known) if owner else catalog.columns_called(column, 1)
        ):
            return f"The catalog has no column '{column}'.{did_you_mean(column, known)}"
    return ""


def unusual(project: Project, finder: Finder, first: date, last: date) -> list[Flag]:
    with project.state.connect() as connection:
        tagged = connection.execute(sa.select(pii_tags.c.table_name, pii_tags.c.column_name))
        personal = {f"{table}.{column}" for table, column in tagged}
    return flags(finder, first, last, personal)
