"""A world whose replies come from the tool `sql` at /mcp, each under its person's own token."""

import json
from contextlib import ExitStack
from dataclasses import replace

from steward.agent.queries.evidence import json_value
from steward.policy.request import QueryFailed, Refused, Result
from steward.warehouse.errors import Failure
from tests.support.agents import connected, http_client
from tests.support.console import Console, serving
from tests.support.oracle.world import World

NO_LIMIT = 10**9


class WorldThroughMcp(World):
    def __init__(self, folder, tables, server=None):
        super().__init__(folder, tables, server, {"agents": {"calls_per_minute": NO_LIMIT}})
        self._console = Console(self.project)
        self._url = self.enter_context(serving(self._console.app))
        self._clients = self.enter_context(ExitStack())
        self._agents = {}

    def govern(self, policy):
        allowed = {"agents": True, "agent_rows_per_day": NO_LIMIT}
        roles = {name: role | allowed for name, role in policy["roles"].items()}
        super().govern(policy | {"roles": roles})
        self._clients.close()
        self._agents = {}

    def reply(self, sql, person):
        agent = self._agent(person)
        got = agent("sql", sql=sql, chart=False)
        if got["status"] == "failed":
            return QueryFailed(Failure.INVALID, got["text"], 0)
        if got["status"] != "answered":
            return Refused("unknown_name" if "There is no" in got["text"] else "", got["text"])
        [page] = got["evidence"]
        rows = _typed(agent.all_rows(page), direct := super().reply(sql, person))
        told = (got["text"], *got["notices"])  # so that the converse compares these too
        reply = Result(
            sql, "", tuple(page["columns"]), rows, page["truncated"], 0, {}, notices=told
        )
        return replace(reply, scrubbed=getattr(direct, "scrubbed", False))

    def _agent(self, person):
        if person not in self._agents:
            token = self._console.passes.new_token(person, "oracle", ["data:ask"], 1)
            client = connected(http_client(self._url, token))
            self._agents[person] = self._clients.enter_context(client)
        return self._agents[person]


def _typed(rows, direct):
    """Gives back the types that JSON lost, to the cells that the gateway's own reply has too."""
    known = {
        (place, json.dumps(json_value(cell))): cell
        for row in getattr(direct, "rows", ())
        for place, cell in enumerate(row)
    }
    return tuple(
        tuple(known.get((place, json.dumps(cell)), cell) for place, cell in enumerate(row))
        for row in rows
    )
