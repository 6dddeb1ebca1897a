"""Counts of first-time entities, which are taken from their first moments alone."""

import pytest

from tests.support.metrics import business

DATA = """
CREATE TABLE loans (reader_id INT, lent_on DATE, day_code INT);
INSERT INTO loans VALUES
    (1, '2026-01-05', 20260105), (1, '2026-01-05', 20260105), (1, '2026-02-01', 20260201),
    (2, NULL, 0), (2, '2026-02-03', 20260203), (3, '2026-02-09', 20260209),
    (4, NULL, 0), (NULL, '2026-03-01', 20260301);
"""
CATALOG = """
tables: {loans: {columns: {day_code: {role: time, stored_as: yyyymmdd}}}}
metrics:
  joiners: {table: loans, sql: count(distinct reader_id), time: lent_on, first_per: reader_id}
  recruits: {table: loans, sql: count(distinct reader_id), time: day_code, first_per: reader_id}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("loans"), DATA, CATALOG, "2026-03-31") as chat:
        yield chat


@pytest.mark.parametrize("metric", ["joiners", "recruits"])
def test_rows_with_no_entity_or_no_date_do_not_count(ask, metric):
    by_month = ask(f"{metric} by month").evidence[0].rows

    assert by_month == (("2026-01-01", 1), ("2026-02-01", 2))
    assert ask.rows(metric) == [(3,)]
    assert ask.rows(f"{metric} in February") == [(2,)]


def test_the_table_is_read_once(ask):
    assert "JOIN" not in ask("joiners in February").evidence[0].sql
