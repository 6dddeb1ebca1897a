"""The ways in, and the way out."""

import re
from collections.abc import Sequence

from fastapi import APIRouter, HTTPException, Response

from steward.audit.entry import Entry
from steward.bot.console.gates import Everyone, Public, current_pass
from steward.bot.console.passes import SURFACE
from steward.bot.console.visit import Visit
from steward.core.settings.console import OidcSettings, is_loopback

router = APIRouter()

CALLBACK = "/signin/callback"
LONGEST_RETURN = 1000  # it has to fit in a cookie


@router.get("/signin")
def sign_in(visit: Public, next: str = "") -> Response:
    people = filter(None, map(visit.site.passes.subject, _demo_people(visit)))
    return visit.page("account/signin.html", next=next, people=list(people))


@router.post("/signin/demo")
def become(visit: Public) -> Response:
    if visit.field("person") not in _demo_people(visit):
        raise HTTPException(404)
    return _enter(visit, visit.site.passes.new_session(visit.field("person"), "demo"))


@router.get("/signin/oidc")
def go_to_provider(visit: Public, next: str = "") -> Response:
    from steward.bot.console.account import oidc

    url, attempt = oidc.begin(*_provider(visit), next[:LONGEST_RETURN])
    response = visit.redirect(url)
    sealed = visit.project.sealer.seal(attempt).decode()
    _set_cookie(visit, response, "attempt", sealed, oidc.ATTEMPT_SECONDS)
    return response


@router.get(CALLBACK)
def return_from_provider(visit: Public) -> Response:
    from steward.bot.console.account import oidc

    sealed = visit.request.cookies.get(visit.site.cookie(visit.request, "attempt")[0], "")
    attempt = visit.project.sealer.open(oidc.Attempt, sealed.encode())
    id_ = oidc.finish(*_provider(visit), attempt, visit.request.query_params)
    visit.conversations.refresh()
    if visit.site.passes.subject(id_) is None:
        refusal = Entry("sign_in", id_, SURFACE, decision="deny", rule="unknown_subject")
        visit.project.audit.append(refusal)
        contact = visit.project.settings.chat.contact
        raise HTTPException(403, f"{id_} has no access. Ask {contact} to add this id.")
    secret = visit.site.passes.new_session(id_, "oidc")
    response = _enter(visit, secret, attempt.wanted if attempt else "")
    _set_cookie(visit, response, "attempt", "", 0)
    return response


@router.get("/signin/link")
def offer_link(visit: Public, token: str) -> Response:
    """Only the button uses the link up, since chat and mail programs open links to preview them."""
    if held := current_pass(visit.site, "link", token):
        return visit.page("account/link.html", held=held, token=token)
    raise _spent()


@router.post("/signin/link")
def use_link(visit: Public) -> Response:
    passes = visit.site.passes
    held = current_pass(visit.site, "link", visit.field("token"))
    if held is None or not passes.end(held):
        raise _spent()
    secret = passes.new_session(held.person, "link", held.rights.split(), held.operator)
    return _enter(visit, secret)


@router.post("/signout")
def sign_out(visit: Everyone) -> Response:
    _leave(visit)
    response = visit.redirect("/signin")
    _set_cookie(visit, response, "session", "", 0)
    return response


def _enter(visit: Visit, secret: str, wanted: str = "") -> Response:
    _leave(visit)
    response = visit.redirect(wanted if re.fullmatch(r"/\w[!-~]*", wanted) else "/")
    _set_cookie(visit, response, "session", secret)
    return response


def _set_cookie(
    visit: Visit, response: Response, kind: str, value: str, seconds: int | None = None
) -> None:
    name, secure = visit.site.cookie(visit.request, kind)
    response.set_cookie(name, value, seconds, secure=secure, httponly=True, samesite="lax")


def _demo_people(visit: Visit) -> Sequence[str]:
    """The host name counts too, or a site whose name resolves to this machine could get in."""
    request = visit.request
    hosts = (request.client.host if request.client else None, request.url.hostname)
    return visit.site.demo_people if all(map(is_loopback, hosts)) else ()


def _provider(visit: Visit) -> tuple[OidcSettings, str]:
    settings = visit.project.settings.console
    if settings.oidc is None:
        raise HTTPException(404, "No identity provider is set up. Add console.oidc.")
    return settings.oidc, f"{settings.url}{CALLBACK}"


def _leave(visit: Visit) -> None:
    if visit.held:
        visit.site.passes.end(visit.held, visit.person)


def _spent() -> HTTPException:
    problem = "This link has expired or was used. Make another with `steward console link`."
    return HTTPException(403, problem)
