"""The ways in, and the way out."""

import re

from fastapi import APIRouter, HTTPException, Response

from steward.bot.console.gates import Everyone, Public
from steward.bot.console.visit import Visit

router = APIRouter()


@router.get("/signin")
def sign_in(visit: Public, next: str = "") -> Response:
    return visit.page("account/signin.html", next=next)


@router.get("/signin/link")
def offer_link(visit: Public, token: str) -> Response:
    """Only the button uses the link up, since chat and mail programs open links to preview them."""
    if held := visit.site.passes.find("link", token):
        return visit.page("account/link.html", held=held, token=token)
    raise _spent()


@router.post("/signin/link")
def use_link(visit: Public) -> Response:
    passes = visit.site.passes
    held = passes.find("link", visit.field("token"))
    if held is None or not passes.end(held):
        raise _spent()
    secret = passes.new_session(held.person, "link", held.rights.split(), held.operator)
    return enter(visit, secret, "/")


@router.post("/signout")
def sign_out(visit: Everyone) -> Response:
    _leave(visit)
    response = visit.redirect("/signin")
    name, secure = visit.site.cookie(visit.request)
    response.delete_cookie(name, secure=secure, httponly=True)
    return response


def enter(visit: Visit, secret: str, wanted: str) -> Response:
    _leave(visit)
    response = visit.redirect(wanted if re.fullmatch(r"/\w[!-~]*", wanted) else "/")
    name, secure = visit.site.cookie(visit.request)
    response.set_cookie(name, secret, secure=secure, httponly=True, samesite="lax")
    return response


def _leave(visit: Visit) -> None:
    if visit.held:
        visit.site.passes.end(visit.held)


def _spent() -> HTTPException:
    problem = "This link has expired or was used. Make another with `steward console link`."
    return HTTPException(403, problem)
