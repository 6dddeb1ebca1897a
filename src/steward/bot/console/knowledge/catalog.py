"""Browsing, searching and annotating the catalog."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, TypeVar

from fastapi import APIRouter, Response

from steward.bot.console.audit.asking import Text
from steward.bot.console.gates import Everyone, Steward
from steward.bot.console.knowledge.seen import Seen
from steward.bot.console.rendering import link, paged
from steward.bot.console.visit import Visit
from steward.bot.service.catalog import annotate
from steward.bot.service.curation.rights import NEW_WORDS
from steward.bot.service.drift import causes_for
from steward.catalog.changes import ANNOTATED, Subject
from steward.catalog.model import Definition, Metric
from steward.catalog.search.items import Item
from steward.catalog.search.remarks import remarks_on
from steward.core.errors import ConfigError
from steward.policy.request import Refused
from steward.policy.whole_access import sees_all_data

TABLES_A_PAGE = 40
HITS = 15
ALIKE = 0.4  # the least cosine of a table that shares no word with the search
_LISTS = ("synonyms", "pitfalls")
_AGAIN = "Save again to replace that."

Named = TypeVar("Named", Metric, Definition)

router = APIRouter(prefix="/knowledge")


@router.get("")
def browse(visit: Everyone, q: Text = "", after: str = "", page: int = 1) -> Response:
    try:
        seen = Seen(visit)
    except Refused:
        return visit.page("knowledge/catalog.html", q=q, tables=[], metrics=paged([], 1), terms=[])
    metrics = [
        told for m in seen.view.metrics() if m.curated and (told := seen.told.metric(m.name))
    ]
    terms, more = seen.told.glossary(), None
    if q := q.strip():
        text = visit.project.pii.protect(q)[0]  # an embedding model may be sent it
        hits = seen.view.finder.matching(text, HITS, seen.told)
        tables = [(h.table, h.columns) for h in hits if h.coverage or (h.similarity or 0) >= ALIKE]
        found_by_name = {table.name for table, _ in tables}
        remarks = remarks_on(visit.project.search, seen.catalog, seen.view, text)[:HITS]
        tables += [(r.table, (r.text,)) for r in remarks if r.table.name not in found_by_name]
        metrics, terms = _matching(visit, q, metrics), _matching(visit, q, terms)
    else:
        names = (n for n in seen.catalog.table_names() if n in seen.access.scope)
        later = filter(seen.access.sees_table, (n for n in sorted(names) if n > after))
        shown = list(islice(later, TABLES_A_PAGE + 1))
        tables = [(t, ()) for t in map(seen.told.table, shown[:TABLES_A_PAGE]) if t]
        more = shown[-2] if shown[TABLES_A_PAGE:] else None
    found = {"tables": tables, "metrics": paged(metrics, page, 20), "terms": terms}
    return visit.page("knowledge/catalog.html", q=q, after=after, more=more, **found)


@router.get("/table")
def table(visit: Everyone, name: Text) -> Response:
    seen = Seen(visit)
    found = seen.entry("table", name)
    return visit.page(
        "knowledge/table.html",
        table=found,
        access=seen.access,
        faults=causes_for(visit.project, seen.access, found.name),
        upstream=seen.upstream(found.name),
        downstream=seen.downstream(found.name),
        metrics=[m.name for m in seen.view.metrics() if m.curated and m.table == found.name],
    )


@router.get("/metric")
def metric(visit: Everyone, name: Text) -> Response:
    seen = Seen(visit)
    found = seen.entry("metric", name)
    assert isinstance(found, Metric)
    is_clear = all(seen.access.sees_clear(*read) for read in found.reads)  # SQL may quote a value
    dated_by = "".join(seen.told.whole([found.time or ""]))  # `reads` leaves out its columns
    return visit.page(
        "knowledge/metric.html",
        metric=found,
        shows_sql=is_clear,
        dated_by=dated_by,
        faults=causes_for(visit.project, seen.access, found),
    )


@router.get("/annotate")
def annotation_form(visit: Steward, kind: Subject, name: Text) -> Response:
    values = _values(kind, Seen(visit).entry(kind, name))
    return visit.page("knowledge/annotate.html", kind=kind, name=name, values=values, was=values)


@router.post("/annotate")
def save_annotation(visit: Steward, kind: Subject, name: Text) -> Response:
    """Only fields that were changed are saved, so two stewards can work on one entry."""
    seen = Seen(visit)
    shown, whole = _values(kind, seen.entry(kind, name)), _values(kind, seen.whole(kind, name))
    values = {key: visit.field(key) for key in shown}
    was = {key: visit.field(f"was_{key}") for key in shown}
    changes = {key: text for key, text in values.items() if text != was[key]}
    try:
        for key in changes:
            if shown[key] != whole[key]:
                raise ConfigError(f"Part of the {key} is hidden from you, and would be lost.")
            if shown[key] != was[key]:
                was[key] = shown[key]
                raise ConfigError(f"Someone just changed the {key} to: {shown[key]}\n{_AGAIN}")
        lists = {k: list(filter(None, map(str.strip, changes[k].splitlines()))) for k in changes}
        given = {key: lists[key] if key in _LISTS else text for key, text in changes.items()}
        is_new_word = not set(lists.get("synonyms", ())) <= set(shown["synonyms"].splitlines())
        if is_new_word and not sees_all_data(seen.access):
            raise ConfigError(NEW_WORDS)
        if given:
            annotate(visit.project, visit.entry(), kind, name, given)
    except ConfigError as error:
        form = {"kind": kind, "name": name, "values": values, "was": was}
        return visit.page("knowledge/annotate.html", 400, error=str(error), **form)
    owner = name.rpartition(".")[0] if kind == "column" else name
    back = link(f"/knowledge/{'metric' if kind == 'metric' else 'table'}", name=owner)
    return visit.redirect(back, f"Saved {name}." if given else "Nothing was changed.")


def _values(kind: Subject, entry: Any) -> dict[str, str]:
    """PII tags change access, so they are with the policy."""
    held = {key: getattr(entry, key) for key in ANNOTATED[kind] if key != "pii"}
    return {key: ("\n".join(v) if key in _LISTS else v).strip() for key, v in held.items()}


def _matching(visit: Visit, query: str, entries: Sequence[Named]) -> list[Named]:
    items = [_item(str(place), entry) for place, entry in enumerate(entries)]
    return [entries[int(hit.item.key)] for hit in visit.project.search.rank(query, items)[:HITS]]


def _item(key: str, entry: Metric | Definition) -> Item:
    if isinstance(entry, Metric):
        prose = " ".join((entry.description, *entry.pitfalls))
    else:
        prose = entry.definition
    return Item(key, "", " ".join((entry.name, *entry.synonyms)), f"{prose} {entry.owner}")
