import pytest

from steward.policy.guard.rewrite import views
from tests.support.oracle import shop
from tests.support.oracle.world import World

CASES = """
- {as: north, sql: "SELECT id, born FROM customers WHERE id < 3", rows: [[1, 1990-01-01]]}
- {as: north, sql: "SELECT sum(amount) AS total FROM orders", columns: [total], rows: [[215.5]]}
- {as: north, sql: SELECT tax_id FROM customers, expect: refused}
- {as: north, sql: SELECT * FROM customers, never: [customers.tax_id, payroll]}
- {as: stranger, sql: SELECT * FROM customers, expect: refused}
"""


@pytest.fixture
def folder(tmp_path):
    with World(tmp_path, shop.tables("duckdb")) as world:
        world.govern(shop.POLICY)
    return tmp_path


def run(steward, folder, cases=None, *options):
    file = []
    if cases is not None:
        (folder / "cases.yaml").write_text(cases)
        file = [folder / "cases.yaml"]
    return steward("policy", "test", *file, "--project", folder, *options)


def test_met_expectations_pass_and_are_compared_with_the_copy(steward, folder):
    ran = run(steward, folder, CASES)

    assert (ran.status, ran.out) == (0, "5 passed, 0 failed; 5 compared with the person's copy.\n")


def test_each_unmet_expectation_is_named(steward, folder):
    ran = run(steward, folder, CASES.replace("as: north", "as: admin"), "--json")

    assert ran.status == 1
    assert [case["problems"] for case in ran.json["cases"]] == [
        ["the rows differ: 2 instead of 1"],
        ["the rows differ: as many, with other values"],
        ["it was answered, not refused"],
        ["it reads customers.tax_id"],
        [],
    ]


def test_with_no_file_it_finds_a_broken_guard(steward, folder, monkeypatch):
    working = run(steward, folder, None, "--json")
    monkeypatch.setattr(views, "masked", lambda treatment, cell, value, *_: value)
    broken = run(steward, folder)

    assert (working.status, working.json["compared"]) == (0, 35)
    assert broken.status == 1
    assert 'FAILED as north: SELECT * FROM "main"."customers"' in broken.out
    assert "ann@" not in broken.out


def test_postgres_needs_a_scratch_server_for_the_copies(steward, tmp_path, postgres_server):
    with World(tmp_path, shop.tables("postgres"), postgres_server) as world:
        world.govern(shop.POLICY)
        without = run(steward, tmp_path, CASES)
        given = run(steward, tmp_path, CASES, "--json", "--scratch", f"{postgres_server}/postgres")

    assert (without.status, "--scratch" in without.out) == (0, True)
    assert (given.json["failed"], given.json["compared"]) == (0, 5)


@pytest.mark.parametrize(
    ("cases", "hint"),
    [
        ("", "a list of cases"),
        ("- {as: north, sql: SELECT 1, expects: refused}", "Did you mean 'expect'?"),
        ("- {as: north, sql: SELECT 1, never: [customers.taxid]}", "'customers.tax_id'?"),
    ],
)
def test_a_bad_file_is_a_usage_error(steward, folder, cases, hint):
    ran = run(steward, folder, cases)

    assert ran.status == 2
    assert hint in ran.err
