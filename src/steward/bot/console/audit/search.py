"""Finding records, reading one, and taking them away."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import StreamingResponse
from pyroaring import BitMap64

from steward.audit.export import csv_lines, json_lines
from steward.audit.finder import newest, searching
from steward.audit.review import review
from steward.audit.search import Filter, names_read
from steward.audit.terms import ACTED_AS, IN_CHANNEL, NAMES_RUNNER, TRIAL, read_term, subject_term
from steward.audit.trials import attributed
from steward.bot.console.audit.asking import PERIODS, RecordId, Search, Searched, by_viewer
from steward.bot.console.gates import Reviewer
from steward.bot.console.visit import Visit
from steward.bot.service.compliance.reading import for_reviewer, related_to, unknown_name
from steward.core.errors import ConfigError

RECORDS_A_PAGE = 50
READERS_A_PAGE = 25
CHANNELS_SHOWN = 10
RUNNERS_SHOWN = 10
KINDS = (
    "query outcome refusal answer delivery export policy_change catalog_change memory_change "
    "access_request document_read sign_in console_refusal audit_read trace_read erasure sign_off"
).split()

router = APIRouter(prefix="/audit")


@router.get("")
def search(visit: Reviewer, asked: Searched) -> Response:
    try:
        wanted = asked.wanted(visit)
    except ConfigError as error:
        return _form_again(visit, "audit/search.html", asked, error)
    with searching(visit.project.audit, by_viewer(visit), wanted) as finder:
        found = finder.matches(wanted)
        ids = newest(found, RECORDS_A_PAGE, asked.before)
        records = list(map(for_reviewer, finder.records(ids)))
    older = ids[-1] if ids and ids[-1] > found.min() else None
    hint = "" if found else unknown_name(visit.project, wanted)
    shown = {"records": records, "total": len(found), "older": older, "hint": hint}
    return visit.page("audit/search.html", **_form(asked), **shown)


@router.get("/readers")
def readers(visit: Reviewer, asked: Searched) -> Response:
    if not (asked.column or asked.table):
        return visit.page("audit/readers.html", **_form(asked))
    try:
        wanted = asked.wanted(visit)
    except ConfigError as error:
        return _form_again(visit, "audit/readers.html", asked, error)
    with searching(visit.project.audit, by_viewer(visit, of="readers"), wanted) as finder:
        matching = finder.matches(wanted)
        trials = matching & finder.index.ids(TRIAL, within=matching)
        touched = matching - trials
        kinds = finder.index.each("kind", ("query", "delivery", "export", "refusal"), matching)
        queries, posts, exports, refusals = (
            touched & kinds.get(kind, BitMap64())
            for kind in ("query", "delivery", "export", "refusal")
        )
        terms = [read_term(table, name, "clear") for table, name in names_read(wanted) if name]
        clear = finder.index.ids(*terms, within=queries)
        people = finder.tally(queries, "subject", READERS_A_PAGE + 1, asked.before)
        posts &= finder.index.ids(IN_CHANNEL, within=posts)
        places = finder.tally(posts, "delivered_to", CHANNELS_SHOWN + 1)
        through_operator = finder.index.ids(ACTED_AS, within=queries)
        trials &= kinds.get("query", BitMap64())
        named = finder.index.ids(NAMES_RUNNER, within=trials)
        named |= finder.index.ids(subject_term("system:eval"), within=trials)
        runners = finder.tally(trials & named, "subject", RUNNERS_SHOWN)
    return visit.page(
        "audit/readers.html",
        **_form(asked),
        people=people[:READERS_A_PAGE],
        older=people[READERS_A_PAGE - 1].ids.max() if people[READERS_A_PAGE:] else None,
        places=places[:CHANNELS_SHOWN],
        more_places=bool(places[CHANNELS_SHOWN:]),
        clear=clear,
        through_operator=through_operator,
        runners=runners,
        other_trials=len(trials) - sum(len(runner.ids) for runner in runners),
        counts={"query": len(queries), "export": len(exports), "refusal": len(refusals)},
        in_clear=clear.intersection_cardinality(queries),
        hint="" if matching else unknown_name(visit.project, wanted),
    )


@router.get("/records/{number}")
def record(visit: Reviewer, number: RecordId) -> Response:
    log = visit.project.audit
    found = list(review(log, Filter(first_id=number, last_id=number), by_viewer(visit)))
    if not found:
        raise HTTPException(404, f"The log has no record {number}.")
    [record] = found
    related = list(map(for_reviewer, related_to(log, record)))
    return visit.page(
        "audit/record.html",
        record=attributed(for_reviewer(record)),
        related=related,
        outcome=next((r for r in related if r.kind == "outcome" and r.refers_to == number), None),
        receipt=log.receipt(number),
        holds=log.holds(number),
    )


@router.get("/export.{form}")
def export(visit: Reviewer, form: Literal["csv", "jsonl"], asked: Searched) -> Response:
    exporter = by_viewer(visit, "export", of="audit", format=form)
    records = map(for_reviewer, review(visit.project.audit, asked.wanted(visit), exporter))
    lines = csv_lines(records) if form == "csv" else json_lines(records)

    def chunks() -> Iterator[str]:
        yield "\ufeff" if form == "csv" else ""  # or Excel does not read it as UTF-8
        while chunk := "".join(islice(lines, 1000)):
            yield chunk

    media_type = "text/csv" if form == "csv" else "application/x-ndjson"
    disposition = {"Content-Disposition": f"attachment; filename=audit.{form}"}
    return StreamingResponse(chunks(), headers=disposition, media_type=media_type)


def _form(asked: Search) -> dict[str, Any]:
    kinds = {"": "Any"} | {kind: kind.replace("_", " ") for kind in (*KINDS, asked.kind) if kind}
    return {"asked": asked, "periods": PERIODS, "kinds": kinds}


def _form_again(visit: Visit, template: str, asked: Search, error: ConfigError) -> Response:
    return visit.page(template, 400, error=str(error), **_form(asked))
