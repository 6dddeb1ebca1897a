"""A metrics-only role gets no figure of one person, however many rows that person has."""

import pytest

from steward.agent.turn.handlers import TASKS
from steward.bot.service.conversations import Conversations
from tests.support.projects import make_project

TABLES = """
CREATE TABLE patients AS SELECT range AS id, range || '@example.com' AS email FROM range(20);
CREATE TABLE rooms AS SELECT range AS id FROM range(3);
CREATE TABLE visits AS SELECT
    range AS id, range % 20 AS patient_id, range % 3 AS room_id, range % 7 AS fee,
    DATE '2024-01-01' + (range // 20)::INT AS seen_on
FROM range(2000);
"""
CATALOG = """
today: 2024-04-09
tables: {patients: {key: [id], columns: {email: {pii: email}}}, rooms: {key: [id]}}
joins: [{many: visits.patient_id, one: patients.id}, {many: visits.room_id, one: rooms.id}]
metrics: {fees: {table: visits, sql: sum(visits.fee), time: visits.seen_on}}
dimensions: {room: {sql: visits.room_id}, attendee: {sql: visits.patient_id}}
"""
POLICY = """
roles:
  board: {grants: [{tables: ["*"]}], metrics_only: true}
  owner: {grants: [{tables: ["*"]}]}
users: {board: {roles: [board]}, owner: {roles: [owner]}}
"""
FEES = {"kind": "query", "measures": [{"metric": "fees"}], "period": {"month": 3}}
KEY = {"table": "visits", "name": "patient_id"}
ONE = {"filters": [{"field": KEY, "test": "eq", "values": [3]}]}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with make_project(tmp_path_factory.mktemp("clinic"), TABLES, CATALOG, POLICY) as project:
        conversations = Conversations(project)
        yield lambda task, person: conversations.ask(TASKS.validate_python(task), person)


@pytest.mark.parametrize(
    "task",
    [
        FEES | ONE,
        FEES | {"measures": [{"metric": "fees"} | ONE]},
        FEES | {"groups": [KEY]},
        FEES | {"groups": [{"name": "attendee"}]},
        {"kind": "explain", "query": FEES | {"groups": [KEY]}},
    ],
)
def test_a_key_that_points_at_a_person_neither_filters_nor_splits(run, task):
    assert run(task, "owner").status == "answered"
    refused = run(task, "board")
    assert (refused.status, "single people" in refused.text) == ("refused", True)


def test_a_search_for_a_cause_passes_over_such_a_key(run):
    def searched(person):
        segments = run({"kind": "explain", "query": FEES}, person).analysis["segments"]
        return {segment["dimension"] for segment in segments}

    assert (searched("owner"), searched("board")) == ({"room", "attendee"}, {"room"})
