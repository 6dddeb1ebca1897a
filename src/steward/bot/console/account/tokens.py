"""API tokens. People make their own, and admins and reviewers see everyone's."""

from fastapi import APIRouter, HTTPException, Response

from steward.bot.console.gates import Everyone
from steward.bot.console.passes import LONGEST_TOKEN_DAYS, Pass
from steward.bot.console.site import address_of
from steward.bot.console.visit import Visit
from steward.core.errors import ConfigError
from steward.policy.file import Duty

router = APIRouter(prefix="/tokens")


@router.get("")
def tokens(visit: Everyone) -> Response:
    return _page(visit)


@router.post("")
def create(visit: Everyone) -> Response:
    name, scopes, days = visit.field("name"), visit.form.getlist("scope"), visit.number("days")
    signed_in_as = visit.held.person if visit.held else visit.person
    try:
        # Reloading this page sends the form again, which the unique name turns away.
        secret = visit.site.passes.new_token(
            signed_in_as, name, scopes, days, visit.operator, unique=True
        )
    except ConfigError as error:
        return _page(visit, error=str(error))
    return _page(visit, secret=secret)


@router.post("/revoke")
def revoke(visit: Everyone) -> Response:
    for token in visit.site.passes.tokens():
        if token.id == visit.field("id") and _may_revoke(visit, token):
            visit.site.passes.end(token, visit.person)
            return visit.redirect("/tokens", f"Revoked “{token.label}”.")
    raise HTTPException(404, "You have no such token. It may be revoked already.")


def _may_revoke(visit: Visit, token: Pass) -> bool:
    return token.person == visit.person or Duty.ADMIN in visit.duties


def _page(visit: Visit, secret: str = "", error: str = "") -> Response:
    passes = visit.site.passes
    sees_all = visit.duties & {Duty.ADMIN, Duty.REVIEWER}
    listed = passes.tokens(None if sees_all else visit.person)
    owner = passes.subject(visit.person)
    return visit.page(
        "account/tokens.html",
        400 if error else 200,
        error=error,
        secret=secret,
        tokens=[(token, _may_revoke(visit, token)) for token in listed],
        scopes=passes.scopes_of(owner) if owner else [],
        address=f"{address_of(visit.request)}/mcp",
        longest=LONGEST_TOKEN_DAYS,
    )
