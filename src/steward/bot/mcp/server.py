"""The tools as an MCP server, on standard input and output or for one HTTP request."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from itertools import count
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from pydantic import ValidationError
from starlette.types import Receive, Scope, Send

from steward.bot.mcp.schemas import input_schema
from steward.bot.service.agents.caller import Caller, client_name
from steward.bot.service.agents.calls import INSTRUCTIONS, TOOLS, Ask, Call, Feedback
from steward.bot.service.agents.problems import problems_with
from steward.bot.service.agents.replies import DataReply, Reply
from steward.bot.service.agents.running import Agents
from steward.core.errors import did_you_mean

MAX_REQUEST_BYTES = 1_000_000
VERSION = version("steward")

Context = ServerRequestContext[Any, Any]


async def serve_stdio(agents: Agents, caller: Caller) -> None:
    """Serves until the client closes standard input. The log has the name that it gives itself."""

    def named(context: Context) -> Caller:
        client = context.session.client_params
        return replace(
            caller, client=client_name("stdio", client.client_info.name if client else "")
        )

    server = _server(agents, named)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


async def serve_request(
    agents: Agents, caller: Caller, scope: Scope, receive: Receive, send: Send
) -> None:
    """Serves one HTTP request and keeps nothing, so that any replica can take the next."""
    manager = StreamableHTTPSessionManager(
        _server(agents, lambda _: caller), stateless=True, max_request_body_size=MAX_REQUEST_BYTES
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)


def _server(agents: Agents, caller_of: Callable[[Context], Caller]) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_tools())

    async def call_tool(
        context: Context, sent: types.CallToolRequestParams
    ) -> types.CallToolResult:
        tool = TOOLS.get(sent.name)
        if tool is None:
            hint = did_you_mean(sent.name[:100], TOOLS) or f" Use one of {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool.{hint}")
        try:
            call = tool.model_validate(sent.arguments or {})
        except ValidationError as error:
            problems = problems_with(error.errors(), sent.arguments or {})
            return _result(tool.reply(status="failed", text=problems), is_error=True)
        numbers = count(1)

        async def report(step: str) -> None:
            await context.session.report_progress(next(numbers), message=step)

        reply = await agents.call(caller_of(context), call, report)
        return _result(reply, is_error=_needs_repair(call, reply))

    return Server(
        "steward",
        title="Steward",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No argument is sent as a header. Without this, each call would list the tools to see.
        get_tool_input_schema=lambda _: None,
    )


@cache
def _tools() -> list[types.Tool]:
    """Lists the tools, with no output schema: clients would check every reply against it."""
    return [
        types.Tool(
            name=name,
            description=tool.description(),
            input_schema=input_schema(tool),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.only_reads, destructive_hint=False, open_world_hint=False
            ),
        )
        for name, tool in TOOLS.items()
    ]


def _needs_repair(call: Call, reply: Reply) -> bool:
    """Asking back is a proper answer to words. For a task, it is one only with options."""
    if reply.status == "clarify":
        has_options = isinstance(reply, DataReply) and bool(reply.options)
        return not (has_options or isinstance(call, Ask | Feedback))
    return reply.status != "answered"


def _result(reply: Reply, *, is_error: bool) -> types.CallToolResult:
    """Returns the reply as structured content and as text, since some clients show only text."""
    return types.CallToolResult(
        content=[types.TextContent(text=reply.model_dump_json())],
        structured_content=reply.model_dump(mode="json"),
        is_error=is_error,
    )
