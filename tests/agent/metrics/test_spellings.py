"""The catalog's own comparisons, on a column that spells a value in several ways."""

import pytest

from tests.support.metrics import business

# Each fee is a power of two, so a sum names its rows.
SETUP = """
CREATE TABLE clubs AS SELECT * FROM (VALUES
  (1, 'real'), (2, 'test'), (3, 'Test'), (4, 'TEST ')) t(id, kind);
CREATE TABLE swims AS SELECT * FROM (VALUES
  (1, 1, 'north', 'paid', 1), (2, 1, 'north', 'Paid', 2), (3, 1, 'north', 'Void', 4),
  (4, 1, 'south', 'void', 8), (5, 1, 'south', 'VÓID ', 16), (6, 1, 'south', NULL, 32),
  (7, 3, 'north', 'paid', 64), (8, 4, 'south', 'paid', 128), (9, 1, 'north', 'paid', 256)
) t(id, club_id, area, status, fee);
"""
CATALOG = """
tables:
  clubs: {key: [id], mandatory_filter: "kind <> 'test'", filter_carries: true}
  swims: {key: [id]}
joins: [{many: swims.club_id, one: clubs.id}]
dimensions:
  outcome: {sql: "CASE swims.status WHEN 'void' THEN 'lost' WHEN 'x' THEN 'odd' ELSE 'kept' END"}
metrics:
  takings: {table: swims, sql: sum(fee), filter: "status <> 'void'"}
  gross: {table: swims, sql: sum(fee)}
  northern: {table: swims, sql: sum(fee), filter: "area = 'north'"}
"""
POLICY = """
roles:
  admin: {grants: [{tables: ["*"]}]}
  north: {grants: [{tables: [swims], rows: "area = 'north'"}, {tables: [clubs]}]}
  exact: {grants: [{tables: [swims], rows: "status = 'paid'"}, {tables: [clubs]}]}
  totals: {metrics_only: true, min_group_size: 2, grants: [{tables: ["*"]}]}
users:
  admin: {roles: [admin]}
  north: {roles: [north]}
  exact: {roles: [exact]}
  totals: {roles: [totals]}
"""
TESTS = {
    "'paid' = status": 259,
    "status IN ('void', 'other')": 28,
    "status NOT IN ('void')": 259,
    "status IS DISTINCT FROM 'void'": 291,
    "coalesce(status, '') <> 'void'": 291,
    "lower(status) = 'void'": 28,
    "nullif(status, 'void') IS NULL": 60,
    "id IN (SELECT id FROM swims WHERE status = 'void')": 28,
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    catalog = CATALOG + "".join(
        f'  m{n}: {{table: swims, sql: sum(fee), filter: "{test}"}}\n'
        for n, test in enumerate(TESTS)
    )
    folder = tmp_path_factory.mktemp("swims")
    with business(folder, SETUP, catalog, "2025-06-10", POLICY) as chat:
        for table, column, values in (
            ("clubs", "kind", ["real", "test", "Test", "TEST "]),
            ("swims", "status", ["paid", "Paid", "Void", "void", "VÓID "]),
            ("swims", "area", ["north", "south"]),
        ):
            chat.project.catalogs.current().values.replace(table, column, values)
        yield chat


@pytest.mark.parametrize("test", TESTS)
def test_a_comparison_takes_every_spelling(ask, test):
    measure = {"metric": f"m{list(TESTS).index(test)}"}
    assert ask.rows({"measures": [measure]}) == [(TESTS[test],)]


def test_so_do_a_dimension_and_a_mandatory_filter(ask):
    assert dict(ask.rows("gross by outcome")) == {"kept": 291, "lost": 28}
    assert ask.rows("number of clubs") == [(1,)]


def test_a_clean_column_is_compared_as_written(ask):
    assert "swims.area = 'north'" in ask("northern").evidence[0].sql


@pytest.mark.parametrize("asker", ["admin", "north", "totals"])
def test_every_asker_gets_the_same_figure(ask, asker):
    answer = ask("takings", asker=asker)

    assert answer.evidence[0].rows == ((259,),)
    assert ("VÓID" in answer.model_dump_json()) == (asker == "admin")


def test_a_row_condition_keeps_its_exact_meaning(ask):
    assert ask.rows("takings", asker="exact") == [(257,)]


def test_another_spelling_of_what_a_metric_leaves_out_is_asked_back(ask):
    filters = [{"field": {"table": "swims", "name": "status"}, "values": ["Void"]}]
    assert "leaves out" in ask({"measures": [{"metric": "takings"}], "filters": filters}).text
