"""Who may use a route. Each names one gate as a parameter, or the console does not start."""

import hmac
from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict

from steward.audit.entry import Entry
from steward.bot.console.access_tokens import BadToken
from steward.bot.console.passes import AGENT_SCOPE, SCOPES, SECRET_PREFIX, SURFACE, needed_for
from steward.bot.console.site import Site, address_of, site_of
from steward.bot.console.visit import Visit
from steward.bot.service.agents.caller import Caller, client_name
from steward.core.settings.console import is_loopback
from steward.policy.file import Duty
from steward.policy.passes import Kind, Pass

LARGEST_BODY = 8_000_000  # a policy with tens of thousands of people, as a form
MAX_FIELDS = 50_000
READING = ("GET", "HEAD")

_bearer = HTTPBearer(auto_error=False, description="From `steward console token create`.")


class SignInNeeded(Exception):
    pass


@dataclass(frozen=True)
class PageGate:
    duties: frozenset[Duty] = frozenset()  # any of them; none means everyone who is signed in
    public: bool = False

    async def __call__(self, request: Request) -> Visit:
        visit = await run_in_threadpool(self._admit, request)
        if request.method in READING:
            return visit
        # Only now, so that a stranger cannot have a large form parsed.
        fields, size = (10, 1000) if self.public else (MAX_FIELDS, LARGEST_BODY)
        sent = await request.form(max_files=0, max_fields=fields, max_part_size=size)
        form = ImmutableMultiDict(
            [(k, str(v).replace("\r\n", "\n")) for k, v in sent.multi_items()]
        )
        _refuse_nul(request, *(value for _, value in form.multi_items()))
        if not (
            self.public or hmac.compare_digest(form.get("csrf", "").encode(), visit.csrf.encode())
        ):
            raise HTTPException(403, "This form is out of date. Go back, reload and send it again.")
        return replace(visit, form=form)

    def _admit(self, request: Request) -> Visit:
        _refuse_nul(request)
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign and request.method not in READING:
            raise HTTPException(403, "This form was sent from another site, so nothing was done.")
        visit = request.state.visit = visit_of(request)
        if visit.held is None and not self.public:
            raise SignInNeeded
        if self.duties and not self.duties & visit.duties:
            _record_refusal(visit)
            needed = " or ".join(sorted(self.duties))
            raise HTTPException(403, f"This needs the {needed} duty. A policy admin can give it.")
        return visit


@dataclass(frozen=True)
class TokenGate:
    """Reads no cookie, so no other site can make a browser use it."""

    scope: str

    def __call__(
        self,
        request: Request,
        sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
    ) -> Visit:
        _refuse_nul(request)
        site = site_of(request)
        held = current_pass(site, "token", sent.credentials) if sent else None
        owner = site.passes.subject(held.person) if held else None
        if held is None or owner is None:
            problem = "Send a token that is still valid, as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})
        visit = Visit(request, site, held, owner.id, owner.duties)
        if self.scope not in held.rights.split() or not SCOPES[self.scope] & owner.duties:
            _record_refusal(visit)
            problem = f"This needs a token with the scope {self.scope}, whose owner has its duty."
            raise HTTPException(403, problem)
        return visit


@dataclass(frozen=True)
class AgentGate:
    """Admits a personal token or the identity provider's, of someone whose roles allow agents."""

    surface: str

    def __call__(
        self,
        request: Request,
        sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
    ) -> Caller:
        _refuse_foreign_origin(request)
        site = site_of(request)
        try:
            if sent is None:
                raise BadToken("Send a token, as `Authorization: Bearer TOKEN`.")
            caller, has_scope = self._holder(site, sent.credentials)
        except BadToken as error:
            challenge = site.access_tokens.challenge(is_token_bad=sent is not None)
            raise HTTPException(401, str(error), {"WWW-Authenticate": challenge}) from None
        if not has_scope:
            raise self._refusal(
                request, caller, f"This needs a token with the scope {AGENT_SCOPE}."
            )
        access = site.service.conversations.access(caller.person)
        if not (access and access.agent_rows_per_day):
            contact = site.project.settings.chat.contact
            problem = f"This needs {needed_for(AGENT_SCOPE)} for {caller.person}. Ask {contact}."
            raise self._refusal(request, caller, problem)
        return replace(caller, person=access.subject)

    def _holder(self, site: Site, secret: str) -> tuple[Caller, bool]:
        """Returns who calls, and whether the token is meant for asking."""
        site.service.conversations.refresh()  # an edit to the policy file may end the token
        if secret.startswith(SECRET_PREFIX):
            held = site.passes.find("token", secret)
            if held is None:
                raise BadToken("This token has expired or was revoked. Make another under Tokens.")
            caller = Caller(held.person, self.surface, f"token:{held.id}", held.operator)
            return caller, AGENT_SCOPE in held.rights.split()
        token = site.access_tokens.verified(secret)
        person = site.service.conversations.person(token.person)
        if site.passes.is_cut_off(person, token.issued_at):
            raise BadToken("This token was revoked. Sign in again.")
        return Caller(person, self.surface, client_name("oauth", token.client)), True

    def _refusal(self, request: Request, caller: Caller, problem: str) -> HTTPException:
        site_of(request).project.audit.append(caller.refusal("agents", problem))
        return HTTPException(403, problem)


def _refuse_foreign_origin(request: Request) -> None:
    """Only a browser sends one. The Host is no guide off this machine, since DNS can rebind it."""
    own = site_of(request).project.settings.console.url
    if own is None and is_loopback(request.url.hostname):
        own = address_of(request)
    if any(origin.lower() != (own or "").lower() for origin in request.headers.getlist("origin")):
        raise HTTPException(403, "A page of another site sent this, so nothing was done.")


def visit_of(request: Request) -> Visit:
    """Duties are read anew each time, so that a change to the policy reaches open sessions."""
    site = site_of(request)
    secret = request.cookies.get(site.cookie(request)[0])
    held = current_pass(site, "session", secret) if secret else None
    if secret and held and (subject := site.passes.subject(held.person)):
        duties = subject.duties | set(map(Duty, held.rights.split()))
        csrf = hmac.new(secret.encode(), b"csrf", "sha256").hexdigest()
        return Visit(request, site, held, subject.id, duties, csrf)
    return Visit(request, site)


def current_pass(site: Site, kind: Kind, secret: str) -> Pass | None:
    """The pass with this secret, unless an edit to the policy file has just ended it."""
    if site.passes.find(kind, secret) is None:  # a stranger's request imports no files
        return None
    site.service.conversations.refresh()
    return site.passes.find(kind, secret)


def _refuse_nul(request: Request, *fields: str) -> None:
    """Postgres can neither store nor compare it."""
    texts = (request.scope["path"], *request.query_params.values(), *fields)
    if any("\0" in text for text in texts):
        raise HTTPException(400, "The request holds a NUL character. Remove it.")


def _record_refusal(visit: Visit) -> None:
    reason = f"{visit.request.method} {visit.request.scope['route'].path}"
    entry = Entry("console_refusal", visit.person, SURFACE, decision="deny", reason=reason)
    visit.project.audit.append(entry)


def gate_of(route: Any) -> PageGate | TokenGate | AgentGate:
    calls = [needed.call for needed in route.dependant.dependencies]
    match [call for call in calls if isinstance(call, PageGate | TokenGate | AgentGate)]:
        case [gate]:
            return gate
    raise TypeError(f"{route.path} must take exactly one gate, such as `visit: Admin`.")


def any_of(*duties: Duty) -> Any:
    return Depends(PageGate(frozenset(duties)))


Public = Annotated[Visit, Depends(PageGate(public=True))]
Everyone = Annotated[Visit, any_of()]
Admin = Annotated[Visit, any_of(Duty.ADMIN)]
Reviewer = Annotated[Visit, any_of(Duty.REVIEWER)]
Steward = Annotated[Visit, any_of(Duty.STEWARD)]
AdminOrReviewer = Annotated[Visit, any_of(Duty.ADMIN, Duty.REVIEWER)]
PolicyReadToken = Annotated[Visit, Depends(TokenGate("policy:read"))]
PolicyWriteToken = Annotated[Visit, Depends(TokenGate("policy:write"))]
AuditReadToken = Annotated[Visit, Depends(TokenGate("audit:read"))]
McpCaller = Annotated[Caller, Depends(AgentGate("mcp"))]
ApiCaller = Annotated[Caller, Depends(AgentGate("api"))]
