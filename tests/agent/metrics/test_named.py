"""Saved queries, and the names of definitions that an import skipped."""

import pytest

from steward.core.errors import ConfigError
from tests.support.metrics import business
from tests.support.projects import make_project

TABLES = """
CREATE TABLE loans (branch TEXT, lent DATE, fee INT, deposit INT, deposit_refund INT);
INSERT INTO loans VALUES
  ('East', '2024-01-05', 3, 50, 1), ('East', '2024-02-05', 4, 60, 1),
  ('West', '2024-01-09', 20, 70, 1), ('Hill', '2024-02-01', 9, 80, 1),
  (NULL, '2024-02-02', 1, 5, 1), ('East', '2023-12-31', 100, 5, 1);
CREATE TABLE salaries (pay INT);
"""
CATALOG = """
tables:
  loans: {time: lent, columns: {deposit: {role: measure}, deposit_refund: {role: measure}}}
metrics:
  fees: {table: loans, sql: sum(fee), time: lent}
  payroll: {table: salaries, sql: sum(pay)}
dimensions:
  branch: {sql: loans.branch}
queries:
  league_table:
    synonyms: [Fee forecast pack]
    metrics: fees
    by: branch
    where: [{field: branch, values: [Hill], negated: true}]
    start: 2024-01-01
    sort: fees
    limit: 2
  wage_pack: {metrics: payroll}
skipped:
  deposit: {reason: it uses a calendar of its own, synonyms: [Money held], about: loans}
  staff_cost: {reason: it is a window, about: salaries}
  takings: {reason: it is compared with salaries, about: loans}
  far_away: {reason: its model has no table here}
  fees: {reason: it has been defined since, about: loans}
"""
IMPORTED = """
metrics:
  late_fees: {table: loans, sql: sum(penalty)}
  late_share: {formula: late_fees / fees}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  east: {grants: [{tables: [loans], rows: "branch = 'East'"}]}
users: {admin: {roles: [owner]}, eve: {roles: [east]}}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    root = tmp_path_factory.mktemp("named")
    with business(root, TABLES, CATALOG, "2024-06-15", POLICY) as chat:
        (root / "catalog" / "generated.tool.loans.yaml").write_text(IMPORTED)
        chat.project.catalogs.sync(root / "catalog")
        yield chat


@pytest.mark.parametrize(
    "words", ["league table", "run the saved query league_table", "show me the fee forecast pack"]
)
def test_a_saved_query_is_asked_by_its_name(ask, words):
    assert ask.rows(words) == [("West", 20), ("East", 7)]


def test_a_saved_query_is_changed_by_more_words_and_runs_as_the_asker(ask):
    assert ask.rows("league table in February 2024") == [("East", 4), (None, 1)]
    assert ask.rows("league table", "in February 2024") == [("East", 4), (None, 1)]
    assert ask.rows("league table", asker="eve") == [("East", 7)]
    assert "Hill" not in ask("league table", asker="eve").model_dump_json()
    assert ask("league table of wombats").status == "clarify"


@pytest.mark.parametrize(
    "asked",
    [
        "deposit",
        "total deposits by branch",
        "forecast money held",
        {"measures": [{"metric": "money_held"}]},
        {"measures": [{"function": "sum", "of": {"table": "loans", "name": "deposit"}}]},
    ],
)
def test_a_skipped_name_gets_the_reason(ask, asked):
    for asker in ("admin", "eve"):
        answer = ask(asked, asker=asker)
        assert answer.status == "refused" and "a calendar of its own" in answer.text


def test_a_longer_name_and_a_name_defined_since_are_not_skipped(ask):
    assert ask.rows("total deposit refund") == [(6,)]
    assert ask.rows("fees") == [(137,)]


def test_an_imported_metric_that_no_longer_fits_is_skipped_too(ask):
    assert "unknown column 'penalty'" in ask("late fees").text
    assert "it needs 'late_fees'" in ask("late share by branch").text


@pytest.mark.parametrize("name", ["staff cost", "far away", "wage pack"])
def test_what_rests_on_a_hidden_table_looks_unknown(ask, name):
    assert ask(name).status != "clarify"
    assert (
        ask(name, asker="eve").text.replace(name, "odd thing") == ask("odd thing", asker="eve").text
    )


def test_a_reason_that_names_a_hidden_table_is_kept_back(ask):
    assert "salaries" in ask("takings").text
    text = ask("takings", asker="eve").text
    assert "not imported" in text and "salaries" not in text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("{metrics: feez}", "unknown metric 'feez'"),
        ("{metrics: fees, limit: 3}", "it needs `sort`"),
        ("{metrics: fees, where: [{field: loans.fee, test: gt}]}", "number of values"),
    ],
)
def test_a_mistake_in_a_saved_query_is_named(tmp_path, query, message):
    catalog = f"metrics: {{fees: {{table: loans, sql: sum(fee)}}}}\nqueries: {{pack: {query}}}"
    with pytest.raises(ConfigError, match=message):
        make_project(tmp_path, TABLES, catalog)
