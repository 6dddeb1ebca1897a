"""Compares a task that is run through MCP and the API with the same task run in-process.

    python benchmarks/agent_calls.py [--rounds N]

The servers are `steward mcp` and `steward serve`, on the sample shop. The ways take turns of five
calls, so that each meets the same machine. A call's time is the client's, SDK and all.
"""

import argparse
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, contextmanager
from datetime import date
from itertools import product
from pathlib import Path
from statistics import median

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from steward.agent.turn.handlers import TASKS
from steward.bot.console.passes import AGENT_SCOPE, Passes
from steward.bot.demo import build_demo
from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project

STEWARD = str(Path(sys.executable).with_name("steward"))
PERSON = "admin"
REVENUE = {"kind": "query", "measures": [{"metric": "revenue"}]}
CASES = {
    "One figure": REVENUE | {"period": {"unit": "month", "offset": -1}},
    "Four rows and a chart": REVENUE | {"groups": [{"name": "region"}]},
    "180 rows and a chart": REVENUE | {"grain": "day", "period": {"last": 180, "unit": "day"}},
}
CALLS_A_TURN = 5


def make_project(root):
    build_demo(root, date.today(), lambda *_: None)
    policy = root / "policy.yaml"
    allowed = "  owner:\n    agents: true\n    agent_rows_per_day: 100000000\n"
    policy.write_text(policy.read_text().replace("  owner:\n", allowed))
    with (root / "steward.yaml").open("a") as settings:
        settings.write("\nagents: {calls_per_minute: 1000000}\n")


@contextmanager
def serving(root):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [STEWARD, "serve", "--project", root, "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            with httpx2.Client(transport=httpx2.HTTPTransport(retries=8)) as probe:
                probe.get(f"http://127.0.0.1:{port}/healthz", timeout=60)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


async def ways_to_run(stack, project, url):
    """Returns, by its name, each way's function from a task to the rows that it gives."""
    conversations = Conversations(project)
    token = Passes(project).new_token(PERSON, "benchmark", [AGENT_SCOPE], 1)
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60)
    await stack.enter_async_context(http)

    async def in_process(task):
        answer = conversations.ask(TASKS.validate_python(task), PERSON)
        return answer.public_json()["evidence"][0]["rows"]

    async def over_rest(task):
        response = await http.post(f"{url}/api/v1/run", json={"task": task})
        return response.json()["evidence"][0]["rows"]

    async def through(server, **options):
        client = await stack.enter_async_context(Client(server, **options))

        async def call(task):
            result = await client.call_tool("run", {"task": task})
            return result.structured_content["evidence"][0]["rows"]

        return call

    arguments = ["mcp", "--as", PERSON, "--project", str(project.root)]
    return {
        "in-process": in_process,
        "stdio": await through(StdioServerParameters(command=STEWARD, args=arguments)),
        "/mcp": await through(streamable_http_client(f"{url}/mcp", http_client=http)),
        "/mcp, 2025 protocol": await through(
            streamable_http_client(f"{url}/mcp", http_client=http), mode="legacy"
        ),
        "REST": over_rest,
    }


async def compare(project, url, rounds):
    async with AsyncExitStack() as stack:
        ways = await ways_to_run(stack, project, url)
        for name, task in CASES.items():
            times, expected = defaultdict(list), await ways["in-process"](task)
            for (way, run), _ in product([*ways.items()] * rounds, range(CALLS_A_TURN)):
                start = time.perf_counter()
                rows = await run(task)
                times[way].append(1000 * (time.perf_counter() - start))
                assert rows == expected, way
            medians = {way: median(each) for way, each in times.items()}
            base = medians.pop("in-process")
            added = (f"{way} {ms - base:+.1f} ms ({ms / base:.2f}x)" for way, ms in medians.items())
            print(f"{name}: {base:.1f} ms in-process;", "; ".join(added), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=40)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        make_project(Path(folder))
        with Project(Path(folder)) as project, serving(folder) as url:
            project.refresh()
            anyio.run(compare, project, url, rounds)


if __name__ == "__main__":
    main()
