"""What each record can be found by. A stored format: after a change, empty `audit_terms`."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from pyroaring import BitMap64

from steward.audit.rows import indexable, search_name
from steward.audit.trials import RUN_AS, TRIAL_SURFACES

BLOCK = 2**18  # records to a stored bitmap, so that adding one rewrites little
LARGE_ROWS = 10_000

Term = tuple[str, str]  # a field and its value
Postings = defaultdict[Term, BitMap64]

EVERY: Term = ("all", "")
LARGE: Term = ("rows", "large")
IN_CHANNEL: Term = ("posted", "channel")
TRIAL: Term = ("surface", "eval")  # on any of `TRIAL_SURFACES`
# A trial that is filed under whoever ran it. Earlier ones are under the person it was run as.
NAMES_RUNNER: Term = ("trial", "runner")
ACTED_AS: Term = ("operator", "acted")


def no_postings() -> Postings:
    return defaultdict(BitMap64)


def post(postings: Postings, row: Mapping[str, Any]) -> None:
    for term in _terms(row):
        postings[term].add(row["id"])


def subject_term(subject: str) -> Term:
    return "subject", indexable(subject).lower()


def read_term(table: str, column: str = "", field: str = "read") -> Term:
    """Either name may be empty. The field `clear` leaves out masked reads."""
    return field, f"{search_name(table)}\t{search_name(column)}"


def grouping_term(row: Mapping[str, Any], field: str) -> tuple[Term, str]:
    """For a field that results are grouped by: the record's term, and its value as written."""
    if field == "subject":
        return subject_term(row["subject"]), row["subject"]
    value = indexable(json.loads(row["facts"]).get(field, ""))
    return (field, value), value


def _terms(row: Mapping[str, Any]) -> Iterator[Term]:
    yield EVERY
    try:
        yield subject_term(row["subject"])
        yield "day", row["recorded_at"][:10]
        yield from ((name, row[name]) for name in ("kind", "channel", "decision"))
        facts = json.loads(row["facts"])
        if "client" in facts:
            yield "client", indexable(facts["client"])
        if "delivered_to" in facts:
            yield "delivered_to", indexable(facts["delivered_to"])
            if facts["delivered_to"] == row["channel"]:
                yield IN_CHANNEL
        if facts.get("row_count", 0) >= LARGE_ROWS:
            yield LARGE
        if facts.get("surface") in TRIAL_SURFACES:
            yield TRIAL
            if RUN_AS in facts.get("details", {}):
                yield NAMES_RUNNER
        if "operator" in facts and not row["subject"].startswith(("operator:", "system:")):
            yield ACTED_AS
        yield from _read_terms(facts.get("reads", {}), facts.get("masks", {}))
    except (TypeError, ValueError, AttributeError):  # tampered with, which `verify` reports
        return


def _read_terms(reads: Mapping[str, list[str]], masks: Mapping[str, str]) -> Iterator[Term]:
    for table, columns in reads.items():
        spellings = {search_name(table), search_name(table).rpartition(".")[2]}
        yield from (("read", f"{name}\t") for name in spellings)
        for column in columns:
            values = [f"{name}\t{search_name(column)}" for name in (*spellings, "")]
            yield from (("read", value) for value in values)
            if f"{table}.{column}" not in masks:
                yield from (("clear", value) for value in values)
