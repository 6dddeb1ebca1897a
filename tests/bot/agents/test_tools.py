"""The tools, driven by the SDK's own client."""

import json
import sys
import threading
from functools import partial
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from steward.agent.turn.handlers import TASKS
from steward.bot.service.agents import running
from steward.bot.service.agents.paging import MAX_REPLY_BYTES
from steward.bot.service.conversations import Conversations
from tests.support.agents import connected

FEES = {"kind": "query", "measures": [{"metric": "fees"}]}
BY_BRANCH = FEES | {"groups": [{"name": "branch"}]}
EAST, WEST = 90 * 20 - 2, 90 * 25  # each ten loans have fees of 0 to 9, and one is voided
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"


@pytest.fixture(scope="module")
def ann(library):
    return library.agent("ann")


@pytest.fixture(scope="module")
def east(library):
    return library.agent("east")


def rows_of(reply):
    assert reply["status"] == "answered", reply["text"]
    return reply["evidence"][0]["rows"]


def test_standard_input_serves_a_person_who_has_no_permission(library):
    arguments = ["mcp", "--as", "nora@example.com", "--project", str(library.project.root)]
    command = StdioServerParameters(
        command=str(Path(sys.executable).with_name("steward")), args=arguments
    )
    with connected(
        Client(command, client_info=Implementation(name="My editor", version="1"))
    ) as agent:
        assert {"ask", "run", "sql", "search"} < {tool.name for tool in agent.tools()}
        reply = agent("ask", question="fees")
    assert (rows_of(reply), reply["rows_left_today"]) == ([[EAST + WEST]], None)
    records = library.project.audit.records(answer_id=reply["id"], subject="nora")
    assert {record.kind for record in records} == {"query", "outcome", "answer"}
    assert {(each.surface, each.client) for each in records} == {("mcp", "stdio:My-editor")}
    assert all(record.operator for record in records)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_result_has_rows_notices_sql_a_receipt_and_a_chart(library, mode):
    agent = library.agent("ann", mode=mode)
    reply = agent("run", task=BY_BRANCH)
    assert rows_of(reply) == [["Zqwest", WEST], ["East", EAST]]
    assert (reply["certified"], reply["is_error"], reply["next_step"]) == (True, False, "")
    assert "voided" in " ".join(reply["notices"])
    assert "vega-lite" in reply["chart"]["$schema"]
    assert reply["receipt"] == library.project.audit.receipt(int(reply["receipt"].split("-")[0]))
    assert rows_of(agent("sql", sql=reply["evidence"][0]["sql"])) == rows_of(reply)
    assert agent("run", task=reply["task"], chart=False)["chart"] is None


def test_rest_gives_the_same_replies_and_is_described(library, ann):
    api = library.api("ann", "data:ask")
    over_rest, over_mcp = (
        api.post("/api/v1/run", json={"task": BY_BRANCH}),
        ann("run", task=BY_BRANCH),
    )
    for field in ("text", "notices", "chart", "task"):
        assert over_rest.json()[field] == over_mcp[field]
    assert library.project.audit.records(answer_id=over_rest.json()["id"])[-1].surface == "api"
    sent = ["DELETE FROM loans", "SELECT branch, count(*) FROM loans", 7]
    assert [api.post("/api/v1/sql", json={"sql": x}).status_code for x in sent] == [403, 422, 400]
    described = api.get("/api/v1/openapi.json").json()
    assert {f"/api/v1/{tool.name}" for tool in ann.tools()} < described["paths"].keys()
    assert "Forecast" in described["components"]["schemas"]


def test_no_input_schema_has_a_reference(ann):
    schemas = {tool.name: json.dumps(tool.input_schema) for tool in ann.tools()}
    assert not [name for name, schema in schemas.items() if "$ref" in schema]
    assert "Forecast = {kind" in schemas["run"]


def test_search_and_describe_tell_what_a_task_needs(ann):
    def told(tool, **arguments):
        return {(e["kind"], e["name"]): e["about"] for e in ann(tool, **arguments)["entries"]}

    outline = told("describe")
    assert "2024-05-20" in outline["dates", "today"]
    assert {("metric", "zqpayroll"), ("dimension", "medium"), ("table", "loans")} < outline.keys()
    fees = told("describe", name="Fees")
    assert "split by branch, medium, zqband." in fees["metric", "fees"]
    assert "from 2024-01-01" in fees["dates", "fees"]
    assert "zqrisk BIGINT" in told("describe", name="loans")["table", "loans"]
    assert list(told("search", words="lendings by medium"))[:2] == [
        ("metric", "lendings"),
        ("dimension", "medium"),
    ]
    assert told("search", words="weather") == {}
    assert "some of the words" in ann("search", words="fees by weather")["text"]


def test_nothing_that_is_hidden_is_in_a_schema_a_result_or_an_error(library, east):
    Conversations(library.project).ask("make a dashboard of fees", "east")
    anomalies = {"kind": "anomalies", "series": FEES}
    calls = [
        *(("describe", {"name": name}) for name in ("", "loans", "fees", "branch", "wages")),
        *(("search", {"words": words}) for words in ("risk", "pay wages", "fees at risk", "west")),
        *(
            ("ask", {"question": text})
            for text in ("help", "exposure by band", "show my dashboard")
        ),
        ("run", {"task": BY_BRANCH}),
        ("run", {"task": anomalies}),
        ("run", {"task": {"kind": "show_dashboard", "name": "fees", "as_page": True}}),
        ("run", {"task": FEES | {"measures": [{"metric": "exposure"}]}}),
        ("run", {"task": FEES | {"filters": [{"field": {"name": "branch"}, "values": ["west"]}]}}),
        *(("sql", {"sql": f"SELECT {name} FROM loans"}) for name in ("*", "risk", "desk")),
        ("sql", {"sql": "SELECT pay FROM wages"}),
        ("sql", {"sql": "SELECT count(*) FROM loans WHERE branch = 'west'"}),
    ]
    said = [(call, json.dumps(east(call[0], **call[1]))) for call in calls]
    said += [(tool.name, tool.model_dump_json()) for tool in east.tools()]
    assert [call for call, text in said if "zq" in text.lower()] == []
    assert rows_of(east("run", task=BY_BRANCH)) == [["East", EAST]]


@pytest.mark.parametrize(("hidden", "unknown"), [("zqwages", "zxwages"), ("zqrisk", "zxrisk")])
def test_a_hidden_name_gets_the_reply_of_an_unknown_one(east, hidden, unknown):
    for tool, argument, form in [
        ("describe", "name", "{}"),
        ("search", "words", "{}"),
        ("sql", "sql", "SELECT {} FROM loans"),
        ("sql", "sql", "SELECT * FROM {}"),
    ]:
        replies = (east(tool, **{argument: form.format(name)}) for name in (hidden, unknown))
        assert len({reply["text"].replace(hidden, unknown) for reply in replies}) == 1


def test_a_dashboard_tile_does_not_carry_the_policy(library, east):
    conversations = Conversations(library.project)
    tile = {"kind": "forecast", "series": FEES, "model": "seasonal_naive"}
    conversations.ask(TASKS.validate_python(tile), "east", thread="tile")
    conversations.ask("save this as a dashboard called Outlook", "east", thread="tile")
    reply = east("run", task={"kind": "show_dashboard", "name": "Outlook"})
    assert reply["analysis"]["tiles"][0]["computed"]["rows"]
    assert "zq" not in json.dumps(reply)


def test_a_metrics_only_role_gets_totals_and_no_rows(library):
    bea = library.agent("bea")
    assert rows_of(bea("run", task=FEES)) == [[EAST + WEST]]
    for task in (
        {"kind": "sql", "sql": "SELECT fee FROM loans"},
        {"kind": "query", "rows_of": "loans"},
    ):
        reply = bea("run", task=task)
        assert (reply["is_error"], reply["evidence"]) == (True, [])


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        (
            "run",
            {"task": FEES | {"groups": ["branch"]}},
            "task.groups.0: Input should be an object",
        ),
        ("run", {"task": FEES | {"limit": 3}}, "task.limit: There is no such field"),
        ("run", {"task": FEES | {"period": {"last": 3}}}, "task.period.unit: Field required."),
        ("run", {"task": FEES | {"measures": [{"metric": "feez"}]}}, "The nearest is fees."),
        ("run", {"task": {"kind": "delete_dashboard"}}, "expected tags"),
        ("run", {}, "task: Field required."),
        ("sql", {"sql": "SELECT fe FROM loans"}, "Did you mean 'fee'?"),
        ("sql", {"sql": "SELECT branch, count(*) FROM loans"}, "branch must be in GROUP BY"),
        ("sql", {"sql": f"SELECT 1{' ' * 100_000}"}, "long"),
        ("rows", {"page": f"{'0' * 16}/0/0"}, "If it has expired, ask again."),
        ("run", {"task": FEES | {"measures": [{"metric": "x" * 45_000}]}}, "with shorter names"),
        ("describe", {"name": "weather"}, "Call search"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_says_how_to_repair_the_call(ann, tool, arguments, advice):
    reply = ann(tool, **arguments)
    assert (reply["is_error"], advice in reply["text"]) == (True, True), reply["text"]


@pytest.mark.parametrize(
    "call",
    [
        lambda agent, sql: agent("sql", sql=sql),
        lambda agent, sql: agent("ask", question=sql),
        lambda agent, sql: agent("run", task={"kind": "sql", "sql": sql, "as_written": True}),
    ],
    ids=["sql", "ask", "run"],
)
def test_sql_gets_mandatory_filters_and_the_checks_on_a_models_sql(ann, call):
    assert rows_of(call(ann, "SELECT count(*) FROM loans")) == [[899]]
    repeated = call(ann, "SELECT sum(fee) FROM loans JOIN renewals ON loan_id = loans.id")
    assert "once for each matching row" in repeated["warnings"][0]
    assert (repeated["headline"], "may be wrong" in repeated["text"]) == ("", True)


def test_a_count_of_the_rows_that_a_mandatory_filter_drops_is_warned_of(ann):
    reply = ann("sql", sql="SELECT count(*) FROM loans WHERE voided")
    assert "A zero does not mean" in reply["warnings"][0]
    assert ann("sql", sql="SELECT count(*) FROM loans WHERE NOT voided")["warnings"] == []


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM loans WHERE voided",
        "SELECT count(*) FROM loans WHERE NOT NOT voided",
        "SELECT count(*) FILTER (WHERE NOT voided), count(*) FILTER (WHERE voided) FROM loans",
        "SELECT id FROM loans WHERE voided",
    ],
)
def test_the_false_zero_of_such_a_count_is_withheld(ann, sql):
    reply = ann("sql", sql=sql)
    assert (reply["status"], reply["evidence"], reply["headline"]) == ("refused", [], "")


def test_a_dashboard_is_opened_by_its_id_and_no_field_is_ignored(serve):
    library = serve()
    ann, conversations = library.agent("ann"), Conversations(library.project)
    made = [conversations.ask(f"make a dashboard of {x}", "ann") for x in ("fees", "lendings")]
    show = {"kind": "show_dashboard", "id": made[1].analysis["id"]}
    assert ann("run", task=show)["analysis"]["name"] == made[1].analysis["name"]
    refused = ann("run", task=show | {"as_page": True})
    assert (refused["is_error"], "not in the schema" in refused["text"]) == (True, True)


def test_arguments_that_could_not_be_recorded_are_refused(library):
    api, deep = library.api("ann", "data:ask"), {"metric": "fees"}
    for _ in range(20):
        among = {"field": {"name": "branch"}, "test": "among", "among": {"measure": deep}}
        deep = {"metric": "fees", "filters": [among]}
    for body in (
        {"task": FEES | {"measures": [deep]}},
        {"task": FEES | {"choices": {"a": "\ud800"}}},
        {"task": FEES, "\ud800": 1},
    ):
        headers = {"Content-Type": "application/json"}
        assert api.post("/api/v1/run", content=json.dumps(body), headers=headers).status_code == 400


def test_a_question_back_is_answered_on_another_replica(serve):
    first, second = serve().agent("ann"), serve().agent("ann")
    asked = first("ask", question="result")
    assert (asked["status"], asked["is_error"]) == ("clarify", False)
    assert asked["id"] in asked["next_step"]
    [option] = [option for option in asked["options"] if "lendings" in option.lower()]
    answered = second("ask", question=option, follows=asked["id"])
    assert rows_of(answered) == [[899]]
    assert rows_of(first("ask", question="only film", follows=answered["id"])) == [[300]]


def test_only_feedback_stores_anything(serve):
    library = serve()
    ann, analyst = library.agent("ann"), library.project.analyst
    about = ann("ask", question="fees")
    for words in ("make a dashboard of fees", "send me this every day", "fees should exclude film"):
        assert (
            "in chat or in the console" in ann("ask", question=words, follows=about["id"])["text"]
        )
    down = partial(ann, "feedback", answer_id=about["id"], rating="down")
    assert down(correction="make a dashboard of fees")["status"] == "refused"
    ann("ask", question="fees excluding film", follows=down()["id"])
    assert (analyst.memories("ann"), analyst.stores.dashboards.of("ann")) == ([], [])
    films = sum(number % 10 for number in range(1, 900, 3))
    assert rows_of(down(correction="exclude film")) == [[EAST + WEST - films]]
    assert len(analyst.memories("ann")) == 1


def test_an_answer_is_open_only_to_its_own_persons_agents(library, ann, east):
    in_chat = Conversations(library.project).ask("fees", "ann").id
    for agent, answer_id in ((east, ann("run", task=FEES)["id"]), (ann, in_chat)):
        replies = [
            agent("rows", page=f"{answer_id}/0/0"),
            agent("ask", question="by branch", follows=answer_id),
            agent("feedback", answer_id=answer_id, rating="up"),
        ]
        assert all("You have no answer" in reply["text"] for reply in replies)


@pytest.mark.parametrize("width", [1, 900])
def test_a_large_result_comes_in_pages_of_a_bounded_size(ann, width):
    first = ann("sql", sql=f"SELECT id, repeat('é', {width}) FROM loans WHERE id < 250 ORDER BY id")
    [page] = first["evidence"]
    assert len(json.dumps(first, ensure_ascii=False).encode()) < MAX_REPLY_BYTES
    assert (page["row_count"], "not all the rows" in first["next_step"]) == (249, True)
    assert [row[0] for row in ann.all_rows(page)] == [0, 1, *range(3, 250)]


def test_a_row_that_fits_no_page_is_not_cut(ann):
    first = ann("sql", sql="SELECT repeat('x', 50000) FROM loans LIMIT 1")
    [page] = first["evidence"]
    assert (page["rows"], "fewer columns" in first["next_step"]) == ([], True)
    assert "fewer columns" in ann("rows", page=page["next_page"])["text"]


def test_an_analysis_gives_its_figures_and_leaves_its_working_rows_for_paging(ann):
    reply = ann("run", task={"kind": "forecast", "series": FEES, "model": "seasonal_naive"})
    [history] = reply["evidence"]
    assert (len(reply["analysis"]["points"]), history["rows"], reply["next_step"]) == (30, [], "")
    assert len(ann.all_rows(history)) == history["row_count"] > 100
    cohorts = ann("run", task={"kind": "cohort"})
    assert rows_of(cohorts)
    assert [page["rows"] for page in cohorts["evidence"][1:]] == [[]]


def test_long_work_reports_progress_and_is_cancelled(library, ann, monkeypatch):
    monkeypatch.setattr(running, "HEARTBEAT_SECONDS", 0.05)
    audit, ended = library.project.audit, threading.Event()
    append = audit.append

    def watched(entry, *connection):
        record = append(entry, *connection)
        if entry.outcome == "cancelled":
            ended.set()
        return record

    monkeypatch.setattr(audit, "append", watched)
    before, steps = audit.records(newest_first=True, limit=1)[0].id, []

    async def cancel_once_it_runs():
        with anyio.CancelScope() as scope:

            async def on_progress(number, total, message):
                steps.append(number)
                if audit.records(kind="query", first_id=before + 1):
                    scope.cancel()

            await ann.client.call_tool("sql", {"sql": ENDLESS}, progress_callback=on_progress)

    ann.portal.call(cancel_once_it_runs)
    assert steps == list(range(1, len(steps) + 1)) != []
    assert ended.wait(60)
    assert rows_of(ann("run", task=FEES)) == [[EAST + WEST]]
