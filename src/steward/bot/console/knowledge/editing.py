"""Creating, changing and removing definitions, each with a preview before it is saved."""

import json
from difflib import ndiff
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from steward.agent.tasks.answer import Question
from steward.bot.console.audit.asking import Text
from steward.bot.console.everyone.asking import grid_of
from steward.bot.console.gates import Steward
from steward.bot.console.knowledge.edited import Edited
from steward.bot.console.knowledge.forms import (
    FIELDS,
    Kind,
    as_yaml,
    body_of,
    join_body,
    join_name,
    values_of,
)
from steward.bot.console.knowledge.seen import Seen
from steward.bot.console.rendering import paged
from steward.bot.console.visit import Visit
from steward.bot.service.curation import Curator, NeedsReview
from steward.bot.service.curation.counted_rows import starting_filter
from steward.bot.service.curation.preview import figures, golden_changes, is_same
from steward.catalog.edits import Conflict, Entries
from steward.catalog.layers import is_removal, is_whole, key_of
from steward.catalog.merge import ANNOTATIONS
from steward.catalog.overtaken import ended_by
from steward.catalog.written import Written
from steward.core.errors import ConfigError

TABLES_A_PAGE = 40
ENDED_SHOWN = 5
HOME = "/knowledge/definitions"
_FILTERED = "filtered"  # the table whose conditions a new metric's form has been given

router = APIRouter(prefix="/knowledge")


@router.get("/definitions")
def definitions(visit: Steward, q: Text = "", page: int = 1) -> Response:
    seen, wanted = Seen(visit), q.strip().lower()
    view, catalog = seen.view, seen.catalog
    names = (n for n in catalog.table_names() if n in seen.access.scope and wanted in n.lower())
    tables = paged(list(filter(seen.access.sees_table, names)), page, TABLES_A_PAGE)
    joins = (join for name in tables.items for join in view.all_joins(name))
    written = visit.project.catalogs.written(catalog.version, ANNOTATIONS)
    sees_everything = view.sees_everything()
    ended = [
        (place, version)
        for version in visit.project.catalogs.history()
        for place in ended_by(version.note)
        if sees_everything or view.metric(place.removeprefix("metrics."))
    ]
    return visit.page(
        "knowledge/definitions.html",
        q=q,
        metrics=sorted(m.name for m in view.metrics() if wanted in m.name.lower()),
        dimensions=sorted(d.name for d in view.dimensions() if wanted in d.name.lower()),
        unfit=[each for each in written if _is_unfit(seen, each)] if sees_everything else [],
        ended=ended[-ENDED_SHOWN:],
        tables=tables,
        filters={name: _filters_of(seen, name) for name in tables.items},
        joins=[
            (join_name(join_body(join)), join)
            for join in joins
            if not join.backwards and (table := catalog.table(join.many)) and join in table.joins
        ],
        edited=set(map(key_of, written)),
        saves=_curator(visit).saves,
    )


@router.get("/edit")
def edit_form(visit: Steward, kind: Kind, name: Text = "") -> Response:
    """Other parameters fill in the fields, so that a page can link to a proposal."""
    edited, given = Edited(visit, kind, name), visit.request.query_params
    values = {"new_name": "", **values_of(kind, edited.body)}
    return _page(visit, edited, {key: given.get(key, text) for key, text in values.items()})


@router.post("/edit")
def edit(visit: Steward, kind: Kind, name: Text = "") -> Response:
    edited, curator = Edited(visit, kind, name), _curator(visit)
    values = {key: visit.field(key) for key in ("new_name", *(each.key for each in FIELDS[kind]))}
    action, seen = visit.field("action"), visit.number("based_on")
    removes = bool(visit.field("remove"))
    values[_FILTERED] = visit.field(_FILTERED)
    try:
        if kind == "metric" and not name:
            values |= _with_tables_conditions(visit, values)
        body = {} if removes else body_of(kind, values)
        entries = edited.removal() if removes else edited.entries(values["new_name"], body)
        if name and body == body_of(kind, values_of(kind, edited.body)):
            raise ConfigError("Nothing is changed.")
        try:
            if action == "save":
                version = curator.save(entries, seen)
                return visit.redirect(HOME, f"Saved, as version {version} of the catalog.")
            if action == "patch":
                return _patch(visit, curator.patch(entries, seen))
            shown = _preview(visit, curator, entries, seen)
        except Conflict as conflict:
            shown = _preview(visit, curator, entries, edited.version) | {"conflict": str(conflict)}
    except ConfigError as error:
        return _page(visit, edited, values, 400, based_on=seen, error=str(error))
    lines = ndiff(as_yaml(_in_order(edited)).splitlines(), as_yaml(body).splitlines())
    shown |= {"is_removal": removes, "diff": [line for line in lines if line[0] != "?"]}
    return _page(visit, edited, values, 409 if shown["conflict"] else 200, preview=shown)


@router.post("/definitions/export")
def export(visit: Steward) -> Response:
    if not (patch := _curator(visit).export()):
        raise HTTPException(400, "The files already say all that was edited here.")
    return _patch(visit, patch)


def _curator(visit: Visit) -> Curator:
    return Curator(visit.project, visit.entry(), visit.duties)


def _with_tables_conditions(visit: Visit, values: dict[str, str]) -> dict[str, str]:
    """Puts them in a new metric's filter once, so that the steward can take them out again."""
    table, sql = values["table"], values["sql"]
    if not sql or table == values[_FILTERED]:
        return {}
    queries = visit.project.analyst.parser_for(Question("", visit.person, "console")).queries
    return {"filter": starting_filter(queries, table, sql, values["filter"]), _FILTERED: table}


def _page(
    visit: Visit, edited: Edited, values: dict[str, str], status: int = 200, **shown: Any
) -> Response:
    context = {"based_on": edited.version, "preview": None, **shown}
    fields = [field for field in FIELDS[edited.kind] if field.key not in edited.held]
    context |= {"edited": edited, "fields": fields, "values": values}
    return visit.page("knowledge/edit.html", status, grid_of=grid_of, is_same=is_same, **context)


def _preview(visit: Visit, curator: Curator, entries: Entries, seen: int) -> dict[str, Any]:
    shown: dict[str, Any] = {"conflict": "", "joins": [], "figures": [], "golden": None}
    try:
        with curator.try_out(entries, seen) as trial:
            shown["why_not"] = curator.why_not_saved(trial.catalog)
            shown["joins"] = curator.checked_joins(trial.catalog)
            shown["figures"] = figures(visit.project, trial, visit.person)
            shown["golden"] = golden_changes(visit.project, trial, visit.person)
    except NeedsReview as error:
        shown["why_not"] = str(error)
    shown["no_patch"] = curator.why_no_patch(entries)
    answers = (figure.after for figure in shown["figures"] if figure.after)
    return shown | {"fails": any(answer.status == "failed" for answer in answers)}


def _patch(visit: Visit, patch: str) -> Response:
    visit.project.audit.append(visit.entry("export", of="catalog", format="patch"))
    return visit.download(patch.encode(), "catalog.patch", "text/x-diff; charset=utf-8")


def _in_order(edited: Edited) -> Entries:
    """Returns the entry as its form would send it unchanged."""
    return body_of(edited.kind, values_of(edited.kind, edited.body))


def _is_unfit(seen: Seen, edit: Written) -> bool:
    """Whether it defines a metric or a dimension that the catalog has had to leave out."""
    find = {"metrics": seen.catalog.metric, "dimensions": seen.catalog.dimension}.get(edit.section)
    body = json.loads(edit.body)
    return bool(find and is_whole(edit.section, body) and not (is_removal(body) or find(edit.name)))


def _filters_of(seen: Seen, name: str) -> list[str]:
    """Returns the table's filters that the viewer may read."""
    table = seen.catalog.table(name)
    if table is None:
        return []
    reads = table.default_reads  # none if it no longer fits
    is_clear = reads and all(seen.access.sees_clear(*read) for read in reads)
    found = (seen.told.mandatory_filter(table), table.default_filter if is_clear else None)
    return list(filter(None, found))
