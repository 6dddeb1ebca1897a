"""The routes of outside agents: MCP, the same tools over REST, and where to get a token."""

from collections.abc import Awaitable, Callable
from typing import Any

import anyio
from fastapi import APIRouter, HTTPException, Request, Response
from starlette.types import Receive, Scope, Send

from steward.bot.console.access_tokens import METADATA_PATH
from steward.bot.console.gates import ApiCaller, McpCaller, Public
from steward.bot.console.site import Section, site_of
from steward.bot.service.agents.caller import Caller
from steward.bot.service.agents.calls import TOOLS, Call
from steward.bot.service.agents.replies import Reply

STATUSES = {"refused": 403, "failed": 422}

protocol = APIRouter()
rest = APIRouter(prefix="/api/v1", tags=["data"])


@protocol.get(METADATA_PATH)
@protocol.get(f"{METADATA_PATH}/mcp")
def metadata(visit: Public) -> dict[str, Any]:
    if found := visit.site.access_tokens.metadata():
        return found
    raise HTTPException(404, "No identity provider is set up. Use a token from the console.")


@protocol.api_route("/mcp", methods=["GET", "POST", "DELETE"])
async def mcp(caller: McpCaller) -> Response:
    return _McpExchange(caller)


class _McpExchange(Response):
    """Leaves a request that the gate has admitted to the SDK."""

    def __init__(self, caller: Caller) -> None:
        super().__init__()
        self._caller = caller

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from steward.bot.mcp.server import serve_request  # the SDK is slow to import

        await serve_request(site_of(Request(scope)).agents, self._caller, scope, receive, send)


def _endpoint(tool: type[Call]) -> Callable[..., Awaitable[Reply]]:
    async def endpoint(
        caller: ApiCaller, call: Call, request: Request, response: Response
    ) -> Reply:
        reply = Reply(status="failed", text="The request ended early.")
        async with anyio.create_task_group() as group:
            group.start_soon(_cancel_on_disconnect, request, group.cancel_scope)
            reply = await site_of(request).agents.call(caller, call)
            group.cancel_scope.cancel()
        response.status_code = STATUSES.get(reply.status, 200)
        if reply.retry_after_seconds:
            response.status_code = 429
            response.headers["Retry-After"] = str(reply.retry_after_seconds)
        return reply

    endpoint.__annotations__["call"] = tool  # FastAPI takes the body's type from here
    return endpoint


async def _cancel_on_disconnect(request: Request, scope: anyio.CancelScope) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    scope.cancel()


for name, tool in TOOLS.items():
    rest.add_api_route(
        f"/{name}",
        _endpoint(tool),
        methods=["POST"],
        name=name,
        operation_id=name,
        description=tool.description(),
        response_model=tool.reply,
    )

SECTION = Section("Agents", [protocol, rest])
