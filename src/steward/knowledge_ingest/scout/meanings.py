"""Runs the finders over one table. A table whose names suggest nothing costs no query."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from sqlglot import exp

from steward.catalog.entries import Finding
from steward.knowledge_ingest.scout.dates import calendar, main_date, status_dates
from steward.knowledge_ingest.scout.marked_rows import is_lookup, marked_rows, may_mark, real_rows
from steward.knowledge_ingest.scout.money import (
    RatesById,
    codes_by_id,
    currencies,
    mixed_currency,
    rates,
    rates_by_id,
    scales,
)
from steward.knowledge_ingest.scout.sight import MAX_STATUSES, Sight
from steward.knowledge_ingest.scout.snapshots import OverTime, over_time_of
from steward.knowledge_ingest.scout.versions import is_id, spans, versions_in
from steward.knowledge_ingest.scout.vocabulary import known
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure

T = TypeVar("T")
_FINDERS = (marked_rows, status_dates, main_date, scales, currencies)


@dataclass(frozen=True)
class Meanings:
    findings: list[Finding] = field(default_factory=list)
    real_rows: str = ""  # the condition that leaves out its row for "unknown"
    # The rest is for the tables that it joins.
    valid: tuple[str, ...] = ()  # the dates of its versions
    currency: str = ""  # its one column of several currencies' codes
    status_label: str = ""  # in a lookup of statuses, the column that names them
    statuses: dict[str, str] = field(default_factory=dict)  # by id, those that may mark a row
    status_rows: dict[str, dict[str, int]] = field(default_factory=dict)  # by column and id
    rates: RatesById | None = None
    code_label: str = ""  # in a lookup of currencies, the column with their codes
    codes: dict[str, str] = field(default_factory=dict)  # by id


def meanings_of(sight: Sight) -> tuple[Meanings, dict[str, OverTime], list[str]]:
    """Also returns how its columns go over time, and a warning for each check that failed."""
    warnings: list[str] = []

    def tried(finder: Callable[[Sight], T]) -> T | None:
        try:
            return finder(sight)
        except QueryFailed as error:
            if error.failure in (Failure.UNAVAILABLE, Failure.CANCELLED):
                raise
            cause = str(error)
        except Refused as error:
            if error.rule != "large_scan":
                raise
            cause = str(error)
        warnings.append(f"A check of what {sight.table.name} means did not finish: {cause}")
        return None

    if not sight.table.rows:
        return Meanings(), {}, []
    if whole := calendar(sight) or tried(rates):
        return Meanings([whole]), {}, warnings
    over_time, snapshots = tried(over_time_of) or ({}, [])
    findings = [found for finder in _FINDERS for found in tried(partial(_all, finder)) or ()]
    versions = None if snapshots else tried(versions_in)
    if repeated := [versions.finding] if versions else snapshots:
        findings = [*repeated, *(f for f in findings if f.kind != "dated_by" or f.values)]
    else:
        findings += tried(partial(_all, spans)) or ()
        findings = [finding for finding in findings if not _only_ends(finding, findings)]
    label, statuses = _marking_statuses(sight)
    code_label, codes = codes_by_id(sight)
    meanings = Meanings(
        findings,
        real_rows(sight),
        valid=versions.valid if versions else (),
        currency=mixed_currency(sight),
        status_label=label,
        statuses=statuses,
        status_rows=tried(_status_rows) or {},
        rates=tried(rates_by_id),
        code_label=code_label,
        codes=codes,
    )
    return meanings, over_time, warnings


def _all(finder: Callable[[Sight], Iterable[Finding]], sight: Sight) -> list[Finding]:
    return list(finder(sight))


def _only_ends(finding: Finding, findings: Sequence[Finding]) -> bool:
    """Whether a cancellation is the end of a row that did last, and so does not undo it."""
    ends = {each.columns[1] for each in findings if each.kind == "span"}
    dated = (each for each in findings if each.kind == "dated_by" and each.columns[0] in ends)
    statuses = {value for each in dated for value in each.values}
    is_end = set(finding.values) <= statuses if finding.values else finding.columns[0] in ends
    return finding.kind == "void_rows" and is_end


def _marking_statuses(sight: Sight) -> tuple[str, dict[str, str]]:
    """Returns a lookup's column of labels, and by id those such as "Void"."""
    table = sight.table
    if is_lookup(table) and len(sight.key) == 1 and not table.columns[sight.key[0]].pii:
        for column in filter(sight.values, sight.columns if table.rows <= MAX_STATUSES else ()):
            pairs = zip(sight.look.first[sight.key[0]], sight.look.first[column.name], strict=True)
            if found := {str(code): label for code, label in pairs if label and may_mark(label)}:
                return column.name, found
    return "", {}


def _status_rows(sight: Sight) -> dict[str, dict[str, int]]:
    """Returns how many rows have each value of a column that may refer to a status."""
    found = {}
    for column in sight.columns:
        is_status = is_id(sight.table, column) and known("statuses") & set(sight.words(column))
        is_few = column.repeats and column.counts.distinct <= MAX_STATUSES
        if is_status and is_few and not column.pii and column.kind in ("integer", "text"):
            cells = [exp.Count(this=exp.Star())]
            rows = sight.probe.figures(sight.table.table, cells, column.name, MAX_STATUSES + 1)
            found[column.name] = dict(sorted(row for row in rows if row[0] is not None))
    return found
