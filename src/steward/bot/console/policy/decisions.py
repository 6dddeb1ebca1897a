"""What a change in the warehouse or in policy.yaml has left for an admin to decide."""

from typing import Any

from fastapi import APIRouter, Response

from steward.bot.console.gates import Admin, AdminOrReviewer
from steward.bot.console.policy.editing import preview_edit
from steward.bot.console.policy.saving import may_edit, require_editable
from steward.bot.console.rendering import paged
from steward.bot.console.visit import Visit
from steward.bot.service.decisions import active_state, tag_like_origins
from steward.policy.admin import decisions
from steward.policy.admin.state import PolicyState
from steward.policy.file import parse_policy

router = APIRouter(prefix="/policy/decisions")


@router.get("")
def listing(visit: AdminOrReviewer, page: int = 1) -> Response:
    project = visit.project
    file_warnings = project.import_policy_file()
    waiting = decisions.waiting(active_state(project))
    return visit.page(
        "policy/decisions.html",
        stand_ins=paged(waiting.stand_ins, page),
        stale=waiting.stale,
        file_warnings=file_warnings,
        base=project.policies.head().version,
        may_edit=may_edit(visit),
    )


@router.post("/decide")
def preview_decision(visit: Admin) -> Response:
    require_editable(visit)
    name, same = visit.field("name"), visit.field("verdict") != "unrelated"
    state = _state_at_base(visit)
    stand_ins = decisions.stand_ins_called(name, state)
    if same:  # a tag only ever masks more, so it need not wait for the preview
        tag_like_origins(visit.project, visit.entry(), stand_ins)

    def edit(document: dict[Any, Any]) -> None:
        decisions.decide(document, stand_ins, state, same=same)

    return preview_edit(visit, edit, decisions.reason_for(name, same=same))


@router.post("/clear")
def preview_clearing(visit: Admin) -> Response:
    def edit(document: dict[Any, Any]) -> None:
        decisions.clear_stale_names(document, _state_at_base(visit))

    return preview_edit(visit, edit, decisions.CLEARED_STALE_NAMES)


def _state_at_base(visit: Visit) -> PolicyState:
    store = visit.project.policies
    return store.state_of(parse_policy(store.text(visit.number("base")), "The policy"))
