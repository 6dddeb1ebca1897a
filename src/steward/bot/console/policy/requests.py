"""What waits for an admin: requests for access, and changes that need a second approver."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from steward.bot.console.gates import Admin, AdminOrReviewer
from steward.bot.console.passes import SURFACE
from steward.bot.console.policy import saving
from steward.bot.console.policy.editing import announce, preview
from steward.bot.console.policy.effects import effects_of
from steward.bot.console.rendering import paged
from steward.bot.service.help_requests import close_request, open_requests
from steward.policy.file import parse_policy

router = APIRouter(prefix="/policy/requests")

Number = Annotated[int, Path(ge=1, lt=2**31)]


@router.get("")
def requests(visit: AdminOrReviewer, page: int = 1) -> Response:
    return visit.page(
        "policy/requests.html",
        proposals=saving.waiting(visit.project),
        found=paged(open_requests(visit.project, "access"), page),
        may_edit=saving.may_edit(visit),
    )


@router.post("/close")
def close(visit: Admin) -> Response:
    number = visit.number("id")
    close_request(visit.project, number, visit.person, SURFACE, "access")
    return visit.redirect("/policy/requests", f"Closed request {number}.")


@router.get("/changes/{number}")
def proposal(visit: AdminOrReviewer, number: Number) -> Response:
    found = saving.find(visit.project, number)
    policy = parse_policy(found.text, saving.DRAFT)
    is_outdated = found.base_version != visit.project.policies.head().version
    return visit.page(
        "policy/proposal.html",
        proposal=found,
        effects=effects_of(visit.project, found.base_version, found.text, policy),
        is_own=saving.is_own(visit, found),
        is_outdated=is_outdated,
        may_edit=saving.may_edit(visit),
    )


@router.post("/changes/{number}")
def decide(visit: Admin, number: Number) -> Response:
    found = saving.find(visit.project, number)
    match visit.field("action"):
        case "approve":
            return announce(visit, saving.approve(visit, found))
        case "reject":
            saving.reject(visit, found)
            return visit.redirect("/policy/requests", f"Change {number} was not made.")
    return preview(visit, found.text, found.base_version, found.reason, found.id)
