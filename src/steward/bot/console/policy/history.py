"""The policy's versions, what each changed, and going back to one."""

from fastapi import APIRouter, HTTPException, Response

from steward.bot.console.gates import Admin, AdminOrReviewer
from steward.bot.console.policy.editing import preview
from steward.bot.console.policy.effects import effects_of
from steward.bot.console.policy.roster import policy_at
from steward.bot.console.policy.saving import may_edit
from steward.bot.console.rendering import paged

router = APIRouter(prefix="/policy/history")


@router.get("")
def history(visit: AdminOrReviewer, page: int = 1) -> Response:
    versions = visit.project.policies.history()
    found = paged(versions[::-1], page)
    return visit.page("policy/history.html", found=found, active=len(versions))


@router.get("/{number}")
def version(visit: AdminOrReviewer, number: int, against: int | None = None) -> Response:
    project, versions = visit.project, visit.project.policies.history()
    base = number - 1 if against is None else against
    if not (1 <= number <= len(versions) and 0 <= base <= len(versions)):
        raise HTTPException(404, f"The policy has versions 1 to {len(versions)}.")
    text = project.policies.text(number)
    return visit.page(
        "policy/version.html",
        version=versions[number - 1],
        base=base,
        active=len(versions),
        text=text,
        effects=effects_of(project, base, text, policy_at(project, number), warn=False),
        may_edit=may_edit(visit),
    )


@router.post("/{number}")
def preview_rollback(visit: Admin, number: int) -> Response:
    store = visit.project.policies
    return preview(visit, store.text(number), store.head().version, f"Back to version {number}")
