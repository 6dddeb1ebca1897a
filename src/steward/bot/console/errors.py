"""Turns a failure into a page, or into JSON for the API."""

from http import HTTPStatus
from typing import Any

import sqlalchemy as sa
import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from steward.audit.log import AuditUnavailable
from steward.bot.console.gates import LARGEST_BODY, READING, SignInNeeded, visit_of
from steward.bot.console.headers import HEADERS
from steward.bot.console.rendering import link
from steward.bot.console.site import site_of
from steward.bot.console.visit import Visit
from steward.bot.service.agents.problems import problems_with
from steward.core.errors import StewardError
from steward.policy.request import Refused

log = structlog.get_logger(__name__)


class Problem(BaseModel):
    detail: str


API = "/api/"
PROBLEMS: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problem, "description": "Refused"}}
_PLAIN = {
    404: "There is no such page.",
    405: "This address cannot be opened that way. Go back to the page that led here.",
    413: f"A request holds at most {LARGEST_BODY:,} bytes.",
}


def handle_errors(app: FastAPI) -> None:
    app.add_exception_handler(SignInNeeded, _to_sign_in)
    expected = (HTTPException, RequestValidationError, StewardError, sa.exc.SQLAlchemyError)
    for kind in expected:
        app.add_exception_handler(kind, _respond)
    app.add_exception_handler(Exception, _respond_to_crash)


def _respond_to_crash(request: Request, error: Exception) -> Response:
    """Starlette calls this outside all middleware, so nothing else adds the headers."""
    response = _respond(request, error)
    response.headers.update(HEADERS)
    return response


def _to_sign_in(request: Request, _: Exception) -> Response:
    back = f"{request.url.path}?{request.url.query}".removesuffix("?")
    wanted = back if request.method in READING and back != "/" else None
    return RedirectResponse(link("/signin", next=wanted), 303)


def _respond(request: Request, error: Exception) -> Response:
    status, message = _describe(error)
    if status >= 500:
        log.error("console_failed", path=request.url.path, error=type(error).__name__)
    if request.url.path.startswith((API, "/mcp", "/.well-known/")):
        return JSONResponse({"detail": message}, status, getattr(error, "headers", None))
    visit = getattr(request.state, "visit", None)
    if status >= 500:  # the state database may be what failed
        visit = Visit(request, site_of(request))
    heading = HTTPStatus(status).phrase.capitalize()
    return (visit or visit_of(request)).page("error.html", status, heading=heading, message=message)


def _describe(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=status, detail=detail):
            stock = detail in (HTTPStatus(status).phrase, "Content Too Large")
            return status, _PLAIN.get(status, detail) if stock else detail
        case RequestValidationError():
            found = error.errors()[:5]
            if found[0]["loc"][0] == "path":
                return 404, _PLAIN[404]
            if found[0]["type"] == "json_invalid":
                return 400, f"The body is not valid JSON: {found[0]['ctx']['error']}."
            if found[0]["loc"][0] == "body":
                in_body = ({**each, "loc": each["loc"][1:]} for each in error.errors())
                return 400, problems_with(in_body, error.body)
            return 400, "\n".join(f"{problem['loc'][-1]}: {problem['msg']}." for problem in found)
        case Refused():
            return 403, str(error)
        case AuditUnavailable() | sa.exc.SQLAlchemyError():
            return 503, "The state database does not answer. Try again, or run `steward doctor`."
        case StewardError():
            return 400, str(error)
    return 500, "Something went wrong. The server's log has the cause."
