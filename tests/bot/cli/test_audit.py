import csv
import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.projects import make_project

POLICY = """
roles: {reader: {grants: [{tables: [sales]}]}}
users: {ana@x.org: {roles: [reader], aliases: ["slack:U1"]}}
"""


@pytest.fixture
def root(tmp_path, monkeypatch, steward):
    data = "CREATE TABLE sales AS SELECT 7 AS amount; CREATE TABLE pay AS SELECT 9 AS salary"
    with make_project(tmp_path, data, policy=POLICY):
        monkeypatch.chdir(tmp_path)
    steward("sql", "SELECT amount FROM sales", "--as", "slack:U1")
    steward("sql", "SELECT salary FROM pay", "--as", "ana@x.org")
    return tmp_path


@pytest.fixture
def listed(root, steward):
    return lambda *filters: [
        json.loads(line) for line in steward("audit", "list", "--json", *filters).out.splitlines()
    ]


def alter(root, sql):
    with closing(sqlite3.connect(root / ".steward" / "state.db")) as database:
        database.executescript(sql)


def test_list_and_export(root, steward, listed):
    query, outcome, refusal = listed("--user", "slack:U1")
    assert (query["reads"], query["policy_version"]) == ({"sales": ["amount"]}, 1)
    assert (outcome["refers_to"], outcome["row_count"]) == (query["id"], 1)
    assert "no role grants pay" in refusal["reason"]
    assert listed("--column", "sales.amount", "--kind", "query") == [query]
    assert "SELECT salary FROM pay" in steward("audit", "list", "--decision", "deny").out

    steward("audit", "export", "--output", "out.csv", "--decision", "deny")

    with (root / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["receipt"] for row in csv.DictReader(file)] == [refusal["receipt"]]
    assert steward("audit", "export", "--output", "out.csv").status == 2
    assert len(listed("--kind", "export")) == 1


def test_erase_then_verify_then_tamper(root, steward, listed):
    [refusal] = listed("--decision", "deny")
    (root / "pins").write_text(steward("audit", "checkpoint").out)
    verify = ("audit", "verify", "--checkpoint", "pins", "--receipt", refusal["receipt"])

    assert "2 records" in steward("audit", "erase", "--user", "slack:U1").out
    assert "SELECT" not in json.dumps(listed()) and steward(*verify).status == 0

    alter(root, "UPDATE audit_records SET decision = 'allow' WHERE decision = 'deny'")
    ran = steward(*verify)
    assert ran.status == 1 and f"Record {refusal['id']} does not match" in ran.out


def test_no_query_runs_while_the_log_cannot_be_written(root, steward):
    alter(
        root,
        "CREATE TRIGGER down BEFORE INSERT ON audit_records BEGIN SELECT raise(FAIL, 'down'); END",
    )

    ran = steward("sql", "SELECT amount * 111 FROM sales", "--as", "ana@x.org")

    assert ran.status == 1 and "audit log cannot be written" in ran.out + ran.err
    assert "777" not in ran.out


def test_prune_needs_a_retention_period(root, steward):
    assert steward("audit", "prune").status == 2
    (root / "steward.yaml").write_text("audit: {retention_days: 1}")
    assert steward("audit", "prune").out.startswith("Deleted 0 records")


@pytest.mark.parametrize(
    "command",
    [
        ["erase"],
        ["erase", "--user", "", "--until", "2999-01-01"],
        ["list", "--since", "yesterday"],
        ["verify", "--receipt", "17"],
        ["verify", "--checkpoint", "policy.yaml"],
    ],
)
def test_bad_usage_erases_nothing(root, steward, listed, command):
    assert steward("audit", *command).status == 2
    assert listed("--kind", "erasure") == []
