"""The ASGI app. It stores and acknowledges; it never waits for an answer."""

import time
from collections.abc import Awaitable, Callable

import sqlalchemy as sa
import structlog
from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Response
from starlette.requests import ClientDisconnect

from steward.bot.console.app import create_console
from steward.bot.server.monitoring import probes
from steward.bot.service.chat.platform import HttpResponse, PlatformError
from steward.bot.service.chat.service import ChatService

log = structlog.get_logger(__name__)

ROUTES = {"slack": "/slack/events", "teams": "/api/messages"}
LARGEST_BODY = 1_000_000
RECEIVING_THREADS = 64  # most of them only wait for a shared commit


def create_app(service: ChatService) -> FastAPI:
    app = FastAPI(openapi_url=None)
    for platform, path in ROUTES.items():
        app.add_route(path, _receiver(service, platform), methods=["POST"])
    has_own_port = service.conversations.project.settings.operations.metrics_address is not None
    app.include_router(probes(service, with_metrics=not has_own_port))
    app.mount("/", create_console(service))
    return app


def _receiver(service: ChatService, name: str) -> Callable[[Request], Awaitable[Response]]:
    threads = CapacityLimiter(RECEIVING_THREADS)

    async def respond(request: Request) -> HttpResponse:
        if name not in service.platforms:
            return HttpResponse(404, f"{name.title()} is not set up. See `steward doctor`.")
        too_large = HttpResponse(413, f"A request holds at most {LARGEST_BODY} bytes.")
        if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
            return too_large
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_BODY:
                    return too_large
            return await to_thread.run_sync(
                service.platforms[name].receive, bytes(body), dict(request.headers), limiter=threads
            )
        except ClientDisconnect:
            return HttpResponse(400, "The request ended early.")
        except (PlatformError, sa.exc.SQLAlchemyError) as error:
            log.error("event_not_stored", platform=name, error=type(error).__name__)
            return HttpResponse(503, "The event was not stored. Send it again.")

    async def receive(request: Request) -> Response:
        start = time.perf_counter()
        response = await respond(request)
        seconds = time.perf_counter() - start
        service.metrics.acknowledgement.labels(name, response.status).observe(seconds)
        return Response(response.body, response.status, media_type=response.content_type)

    return receive
