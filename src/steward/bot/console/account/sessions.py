"""Who is signed in or holds a token, and ending that."""

from collections import Counter

from fastapi import APIRouter, Response

from steward.bot.console.gates import Admin, AdminOrReviewer
from steward.bot.console.passes import describe_ended
from steward.bot.console.rendering import paged
from steward.bot.console.visit import Visit
from steward.policy.file import Duty

router = APIRouter(prefix="/policy/sessions")


@router.get("")
def sessions(visit: AdminOrReviewer, q: str = "", page: int = 1) -> Response:
    return visit.page(
        "account/sessions.html",
        q=q,
        found=paged(_holders(visit, q), page),
        may_end=Duty.ADMIN in visit.duties,
    )


@router.post("/end")
def end(visit: Admin) -> Response:
    person = visit.field("person")
    keep_tokens = bool(visit.field("keep_tokens"))
    ended = visit.site.passes.end_all(person, visit.entry(), keep_tokens=keep_tokens)
    return visit.redirect("/policy/sessions", describe_ended(person, ended))


def _holders(visit: Visit, search: str) -> list[tuple[str, Counter[str]]]:
    """Each person whose id has the searched text, with their number of passes of each kind."""
    return [
        (person, Counter(held.kind for held in passes))
        for person, passes in sorted(visit.site.passes.by_holder().items())
        if search.strip().casefold() in person.casefold()
    ]
