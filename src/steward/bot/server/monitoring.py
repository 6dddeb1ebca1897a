"""What lets an operator watch a process: its probes, its metrics and its traces."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Thread

import sqlalchemy as sa
import structlog
import uvicorn
from fastapi import APIRouter, FastAPI, Response
from fastapi.responses import PlainTextResponse
from opentelemetry import trace
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest

from steward.bot.server.sockets import bound
from steward.bot.service.chat.backlog import Backlog
from steward.bot.service.chat.service import ChatService
from steward.core.extras import needs_extra
from steward.core.logs import log_crashes

log = structlog.get_logger(__name__)

COLLECTOR_VARIABLES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@contextmanager
def monitored(service: ChatService) -> Iterator[None]:
    log_crashes()
    with ExitStack() as started:
        if any(os.environ.get(name) for name in COLLECTOR_VARIABLES):
            with needs_extra("tracing", "Sending traces"):
                from steward.core.tracing import exporting_provider
            provider = exporting_provider()
            trace.set_tracer_provider(provider)
            started.callback(provider.shutdown)
        if address := service.conversations.project.settings.operations.metrics_address:
            started.enter_context(_serving(service, address))
        yield


def probes(service: ChatService, *, with_metrics: bool) -> APIRouter:
    router = APIRouter()
    backlog = Backlog(service.conversations.project)

    @router.get("/healthz")
    async def alive() -> Response:
        return PlainTextResponse("ok")

    @router.get("/readyz")
    def ready() -> Response:
        try:
            service.inbox.pending()
        except sa.exc.SQLAlchemyError:
            return PlainTextResponse("The state database does not answer.", 503)
        return PlainTextResponse("ok")

    def metrics() -> Response:
        sources = (REGISTRY, service.metrics.registry, backlog)
        return Response(b"".join(map(generate_latest, sources)), media_type=CONTENT_TYPE_LATEST)

    if with_metrics:
        router.add_api_route("/metrics", metrics)
    return router


@contextmanager
def _serving(service: ChatService, address: str) -> Iterator[None]:
    host, _, port = address.rpartition(":")
    app = FastAPI(openapi_url=None)
    app.include_router(probes(service, with_metrics=True))
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with bound(host.strip("[]"), int(port), "STEWARD_METRICS_ADDRESS") as listener:
        thread = Thread(target=server.run, args=([listener],), name="metrics", daemon=True)
        thread.start()
        log.info("monitoring", port=listener.getsockname()[1])
        try:
            yield
        finally:
            server.should_exit = True
            thread.join()
