"""The official MCP client, callable from a plain test."""

from contextlib import asynccontextmanager, contextmanager
from functools import partial

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def __call__(self, tool, /, **arguments):
        """Returns the structured reply, with `is_error` added."""
        result = self.portal.call(partial(self.client.call_tool, tool, arguments))
        return result.structured_content | {"is_error": result.is_error}

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def all_rows(self, page):
        rows = list(page["rows"])
        while page["next_page"]:
            [page] = self("rows", page=page["next_page"])["evidence"]
            rows += page["rows"]
        return rows


@asynccontextmanager
async def http_client(url, token, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=120) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), **options) as client,
    ):
        yield client


@contextmanager
def connected(client):
    """`client` is an SDK client that has not been entered."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client) as entered:
        yield Agent(portal, entered)
