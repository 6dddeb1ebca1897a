"""Offers to make a grant's rows follow a parent table's."""

from fastapi import APIRouter, HTTPException, Response

from steward.bot.console.gates import Admin, AdminOrReviewer
from steward.bot.console.policy.editing import preview_edit
from steward.bot.console.policy.roster import policy_at
from steward.bot.console.policy.saving import may_edit
from steward.bot.console.rendering import paged
from steward.bot.service.project import Project
from steward.policy.admin.follow_offers import Offer, accept, follow_offers

router = APIRouter(prefix="/policy/follows")


@router.get("")
def offers(visit: AdminOrReviewer, page: int = 1) -> Response:
    base = visit.project.policies.head().version
    found = sorted(_offers(visit.project, base), key=lambda offer: not offer.is_open)
    return visit.page(
        "policy/follows.html", found=paged(found, page), base=base, may_edit=may_edit(visit)
    )


@router.post("")
def preview_offer(visit: Admin) -> Response:
    asked = tuple(visit.form.get(name, "") for name in ("role", "position", "table", "route"))
    matching = [
        offer
        for offer in _offers(visit.project, visit.number("base"))
        if (offer.role, str(offer.position), offer.table, ", ".join(offer.route)) == asked
    ]
    if not matching:
        raise HTTPException(409, "The catalog has changed since this was offered. Look again.")
    offer, catalog = matching[0], visit.project.catalogs.current()
    reason = f"Rows of {offer.table} follow {offer.parent}"
    return preview_edit(visit, lambda data: accept(offer, data, catalog), reason)


def _offers(project: Project, version: int) -> list[Offer]:
    return follow_offers(project.policies.state_of(policy_at(project, version), people={}))
