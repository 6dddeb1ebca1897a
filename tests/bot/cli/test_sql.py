import json

import pytest

from steward.bot.service.project import Project
from tests.support.oracle import shop
from tests.support.oracle.world import World


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sql")
    with World(folder, shop.tables("duckdb")) as world:
        world.govern(shop.POLICY)
    return folder


@pytest.fixture
def sql(steward, folder):
    return lambda *arguments: steward("sql", *arguments, "--project", folder)


@pytest.fixture
def batch(tmp_path):
    lines = [
        json.dumps({"sql": "SELECT count(*) FROM customers", "as": "north"}),
        json.dumps({"sql": "SELECT tax_id FROM customers", "as": "north"}),
        "not json",
        "",
        json.dumps({"sql": "SELECT 1"}),
        json.dumps({"sql": "SELECT '\ud800'", "as": "\ud800"}),
        json.dumps({"sql": "SELECT code::int FROM customers", "as": "admin"}),
        json.dumps({"sql": "SELECT count(*) FROM customers", "as": "admin"}),
    ]
    (tmp_path / "batch.jsonl").write_text("\n".join(lines))
    return tmp_path / "batch.jsonl"


def records(folder):
    with Project(folder) as project:
        return project.audit.records()


def test_an_answer_has_the_rows_both_statements_and_its_record(sql, folder):
    statement = "-- born when?\nSELECT id, born FROM customers WHERE id < 3"

    ran = sql(statement, "--as", "north", "--json")

    [evidence] = ran.json["evidence"]
    assert (ran.status, ran.json["status"], ran.json["route"]) == (0, "answered", "sql")
    assert (evidence["sql"], evidence["rows"]) == (statement, [[1, "1990-01-01"]])
    assert "'BA'" in evidence["executed_sql"]
    assert any("filtered" in notice for notice in ran.json["notices"])
    [record] = [record for record in records(folder) if record.id == evidence["audit_id"]]
    assert (record.subject, record.surface, record.answer_id) == ("north", "cli", ran.json["id"])
    assert record.operator


@pytest.mark.parametrize(
    ("statement", "person", "exit_status", "status"),
    [
        ("DELETE FROM orders", "admin", 3, "refused"),
        ("SELECT 1", "stranger", 3, "refused"),
        ("SELECT 1", "system:ingest", 3, "refused"),
        ("SELECT code::int FROM customers", "admin", 1, "failed"),
    ],
)
def test_exit_statuses(sql, statement, person, exit_status, status):
    ran = sql(statement, "--as", person, "--json")

    assert (ran.status, ran.json["status"], ran.json["evidence"]) == (exit_status, status, [])
    assert "secret" not in ran.out + ran.err


def test_a_batch_gives_one_answer_for_each_line_in_order(sql, batch):
    ran = sql("--batch", batch, "--json")

    answers = [json.loads(line) for line in ran.out.splitlines()]
    assert ran.status == 0
    assert " ".join(answer["status"] for answer in answers) == (
        "answered refused failed failed refused failed answered"
    )
    assert "Line 3" in answers[2]["text"]
    assert [answers[n]["evidence"][0]["rows"] for n in (0, -1)] == [[[3]], [[5]]]


def test_a_dry_run_runs_nothing_and_writes_one_record(sql, batch, folder):
    before = len(records(folder))

    ran = sql("--batch", batch, "--dry-run", "--json")

    answers = [json.loads(line) for line in ran.out.splitlines()]
    assert " ".join(answer["status"] for answer in answers) == (
        "answered refused failed failed refused answered answered"
    )
    assert answers[0]["evidence"][0]["rows"] == []
    assert "'BA'" in answers[0]["evidence"][0]["executed_sql"]
    [record] = records(folder)[before:]
    assert (record.kind, record.details) == ("dry_run", {"statements": 5, "refused": 2})


def test_without_json_a_dry_run_prints_the_executed_sql(sql):
    ran = sql("SELECT id FROM customers", "--as", "north", "--dry-run")

    assert ran.status == 0
    assert ran.out.count("IN ('BA', 'PE')") == 1


@pytest.mark.parametrize(
    "arguments",
    [(), ("SELECT 1",), ("--batch", "missing.jsonl"), ("SELECT 1", "--batch", "x"), ("--dryrun",)],
)
def test_bad_usage(sql, arguments):
    ran = sql(*arguments)

    assert (ran.status, ran.out) == (2, "")
    assert ran.err.startswith("Error: ")
