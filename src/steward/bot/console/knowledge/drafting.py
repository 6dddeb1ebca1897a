"""Drafting the catalog, a step to a page."""

import json
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from pydantic import TypeAdapter, ValidationError

from steward.bot.console.gates import Steward
from steward.bot.console.visit import Visit
from steward.bot.service.curation import Curator
from steward.bot.service.drafting.interview import Interview
from steward.bot.service.drafting.keeping import InConsole
from steward.bot.service.drafting.proposal import Proposal
from steward.bot.service.drafting.replies import Change, Reply, read_reply, understood
from steward.bot.service.drafting.steps import Step
from steward.catalog.edits import entries_in
from steward.core.errors import ConfigError, StewardError

HOME = "/knowledge/draft"
_UNSAVED = TypeAdapter(tuple[dict[str, Any], list[dict[str, Any]]])

router = APIRouter(prefix=HOME)


@router.get("")
def start(visit: Steward) -> Response:
    """It runs no query, since a step runs one for each of its figures."""
    return visit.page("knowledge/draft.html", step=None, saves=_keeper(visit).curator.saves)


@router.post("")
def go_on(visit: Steward) -> Response:
    keeper, outcome, error = _keeper(visit), None, ""
    interview = Interview(visit.project, visit.entry(), keeper.curator, keeper, ())
    try:
        step = interview.step()
    except StewardError as failure:
        shown = {"step": None, "saves": keeper.curator.saves, "error": str(failure)}
        return visit.page("knowledge/draft.html", 400, **shown)
    is_same = visit.field("mark") == step.mark
    if is_same:
        try:
            outcome = interview.reply(step, _reply(visit, step))
            step = interview.step()
        except ConfigError as mistake:
            error = f"{mistake} Nothing of this page was kept."
    elif visit.field("mark"):
        error = "The catalog changed since that page was shown, so none of it was kept."
    return visit.page(
        "knowledge/draft.html",
        400 if error else 200,
        step=step,
        outcome=outcome,
        error=error,
        warnings=dict.fromkeys(interview.warnings),
        typed=visit.form if error and is_same else None,
        unsaved=json.dumps([keeper.pending, keeper.cases]) if keeper.has_unsaved else "",
    )


@router.post("/patch")
def patch(visit: Steward) -> Response:
    try:
        return visit.download(_keeper(visit).patch().encode(), "draft.patch", "text/x-diff")
    except ConfigError as error:
        raise HTTPException(400, str(error)) from error


def _keeper(visit: Visit) -> InConsole:
    """What waits for a patch travels in the form, so it is checked as any edit is."""
    try:
        pending, cases = _UNSAVED.validate_json(visit.field("unsaved") or "[{}, []]")
        entries_in(pending)
    except (ValidationError, ConfigError) as error:
        raise HTTPException(400, "This form is damaged. Start the draft again.") from error
    curator = Curator(visit.project, visit.entry(), visit.duties)
    return InConsole(visit.project, curator, pending, cases)


def _reply(visit: Visit, step: Step) -> Reply:
    numbers = range(1, len(step.items) + 1)
    if step.kind == "overview":
        return read_reply(visit.field("more") or "none", step)
    if step.kind == "choice":
        reply = Reply({n for n in numbers if visit.field("meant") == str(n)})
    else:
        reply = _marked(visit, step)
    if more := visit.field("more"):
        typed = understood(more.replace("\n", ";"), Step("done", ""))
        reply.changes += typed.changes
        reply.mistakes = typed.mistakes
        reply.additions, reply.conventions = typed.additions, typed.conventions
    return reply


def _marked(visit: Visit, step: Step) -> Reply:
    numbers = range(1, len(step.items) + 1)
    said = {n: visit.field(f"keep_{n}") for n in numbers}
    reply = Reply({n for n in numbers if said[n] == "yes"})
    if step.kind == "findings":
        reply.unsure = {n for n in numbers if said[n] not in ("yes", "no")}
    for number in sorted(reply.kept):
        if isinstance(proposal := step.items[number - 1].subject, Proposal):
            entry = proposal.entry
            shown = {"sql": entry.get("sql") or entry.get("formula"), "filter": entry.get("filter")}
            for kind in ("called", "also_called", "not_called", "sql", "filter"):
                text = visit.field(f"{kind}_{number}")
                if f"{kind}_{number}" in visit.form and text != (shown.get(kind) or ""):
                    reply.changes.append(Change(number, kind, text))
    return reply
