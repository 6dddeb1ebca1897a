"""Puts the console's sections together behind their gates and protective headers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Semaphore

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.staticfiles import StaticFiles

from steward.bot.console import account, agents, audit, everyone, knowledge, policy, quality
from steward.bot.console.access_tokens import AccessTokens
from steward.bot.console.errors import API, PROBLEMS, handle_errors
from steward.bot.console.gates import LARGEST_BODY, PageGate, gate_of
from steward.bot.console.headers import with_headers
from steward.bot.console.passes import Passes
from steward.bot.console.site import Link, Section, Site
from steward.bot.service.agents.running import Agents
from steward.bot.service.chat.service import ChatService
from steward.core.redis_link import RateLimit


def create_console(service: ChatService, demo_people: Sequence[str] = ()) -> FastAPI:
    project = service.conversations.project
    app = FastAPI(title="Steward", version="1", openapi_url=None, redirect_slashes=False)
    parts = (agents, everyone, policy, audit, knowledge, quality, account)
    sections = [part.SECTION for part in parts]
    for router in (router for section in sections for router in section.routers):
        app.include_router(
            router, include_in_schema=router.prefix.startswith(API), responses=PROBLEMS
        )
    questions = RateLimit(project.settings, "console", project.settings.chat.events_per_minute)
    answering = Semaphore(project.settings.chat.workers)
    patience = project.settings.chat.progress_after_seconds
    links = list(_links(app, sections))
    app.state.site = Site(
        service,
        project,
        Passes(project),
        links,
        questions,
        answering,
        patience,
        Agents(service.conversations),
        AccessTokens(project.settings),
        demo_people,
    )
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    handle_errors(app)
    app.add_middleware(RequestBodyLimitMiddleware, LARGEST_BODY)
    app.add_middleware(with_headers)
    return app


def _links(app: FastAPI, sections: list[Section]) -> Iterator[Link]:
    routes = iter_route_contexts(app.routes)
    gates = {(r.path, method): gate_of(r) for r in routes for method in r.methods or ()}
    for section in sections:
        for path, label in section.links.items():
            if isinstance(gate := gates[path, "GET"], PageGate):
                yield Link(section.title, path, label, gate.duties)
