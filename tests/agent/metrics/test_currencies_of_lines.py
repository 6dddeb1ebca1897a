"""Amounts whose currency is on another table, the date of their rate, and stand-ins for dates."""

import duckdb
import pytest

from steward.bot.service.setup import init_project
from tests.support.metrics import Business, business

DATA = """
CREATE TABLE BILHDR AS SELECT * FROM (VALUES
    (101, 'EUR', DATE '2026-01-10', DATE '2026-02-10', 20260301),
    (102, 'USD', DATE '2026-01-11', DATE '2026-02-11', -1),
    (103, 'EUR', DATE '2026-02-12', DATE '2026-03-12', 99991231))
    t(bilBilNo, bilCurCd, bilOrdDt, bilInvDt, paid_date_key);
CREATE TABLE BILPOS AS SELECT * FROM (VALUES
    (101, 1, 10.0, 1.0), (101, 2, 20.0, 2.0), (102, 1, 100.0, 4.0), (103, 1, 1000.0, 8.0))
    t(posBilNo, posLineNo, posNetAmt, posCostAmt);
CREATE TABLE fx AS SELECT * FROM (VALUES
    ('EUR', DATE '2026-01-01', 2), ('USD', DATE '2026-01-01', 1),
    ('EUR', DATE '2026-02-01', 3), ('EUR', DATE '2026-03-01', 5)) t(code, day, worth);
"""
OTHERS = """
CREATE TABLE SUPMST AS SELECT i AS supSupNo, 'S' || i AS supName FROM range(1, 5) t(i);
CREATE TABLE staff AS SELECT i::INT AS staff_key, 'D' || i % 2 AS team FROM range(1, 17) t(i);
CREATE TABLE loans AS SELECT 500 + i AS loan_key, (1 + i % 6)::INT AS underwriter_key
    FROM range(40) t(i);
CREATE TABLE contract_months AS SELECT last_day(make_date(2026, m, 1)) AS month_end_date,
    'C' || i AS contract_code, 9.5 * i AS earned_amount FROM range(1, 6) a(m), range(8) b(i);
"""
CATALOG = """
currency: USD
exchange_rates: {table: fx, currency: code, date: day, multiply_by: worth}
tables:
  BILHDR:
    key: bilBilNo
    time: bilOrdDt
    columns:
      bilOrdDt: {plain_name: order date}
      bilInvDt: {plain_name: invoice date}
      paid_date_key: {role: time, stored_as: yyyymmdd}
  BILPOS: {columns: {posNetAmt: {currency: BILHDR.bilCurCd}}}
joins: [{many: BILPOS.posBilNo, one: BILHDR.bilBilNo}]
metrics:
  sales: {table: BILPOS, sql: sum(posNetAmt), time: BILHDR.bilInvDt}
  takings:
    {table: BILPOS, sql: sum(posNetAmt), time: BILHDR.bilInvDt, rate_date: BILHDR.bilInvDt}
  euro_takings: {of: takings, filter: BILHDR.bilCurCd = 'EUR'}
  drift: {formula: takings - sales}
  restated:
    table: BILPOS
    filter: BILHDR.bilBilNo > 0
    sql: sum(posNetAmt * (select max(r.worth) from fx r where r.code = BILHDR.bilCurCd))
  paid_bills: {table: BILHDR, sql: count(*), filter: paid_date_key is not null}
  payments: {table: BILHDR, sql: count(paid_date_key)}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("lines"), DATA, CATALOG, "2026-06-17") as chat:
        yield chat


def test_a_rate_follows_the_header_s_date_whatever_dates_the_metric(ask):
    answer = ask("sales")

    assert list(answer.evidence[0].rows) == [(30 * 2 + 100 + 1000 * 3,)]
    assert "each row's order date" in " ".join(answer.notices)
    assert ask.rows("sales in February") == [(30 * 2 + 100,)]


def test_a_metric_chooses_the_date_of_its_rate(ask):
    answer = ask("takings")

    assert list(answer.evidence[0].rows) == [(30 * 3 + 100 + 1000 * 5,)]
    assert "each row's invoice date" in " ".join(answer.notices)
    assert ask.rows("euro takings") == [(30 * 3 + 1000 * 5,)]
    assert ask.rows("drift") == [(30 + 2000,)]


def test_a_rate_from_a_subquery_is_not_applied_twice(ask):
    assert ask.rows("restated") == [(1030 * 5 + 100,)]


def test_a_stand_in_is_no_date(ask):
    assert ask.rows("paid bills") == ask.rows("payments") == [(1,)]
    assert ask.rows("how many BILHDR where paid date key is not empty") == [(1,)]
    assert ask.rows("how many BILHDR where paid date key is empty") == [(2,)]


def test_ingest_finds_the_currency_of_lines_and_a_cost_is_asked_about(tmp_path):
    with duckdb.connect(tmp_path / "books.duckdb") as warehouse:
        warehouse.execute(DATA + OTHERS)
    init_project(tmp_path / "project", f"duckdb:///{tmp_path}/books.duckdb")
    with Business(tmp_path / "project", "2026-06-17") as ask:
        assert set(ask.rows("total net amount")) == {("EUR", 1030), ("USD", 100)}
        doubt = ask("total cost amount")
        assert not doubt.evidence
        varies, fixed = doubt.options[:2]
        assert set(ask("total cost amount", varies).evidence[0].rows) == {("EUR", 11), ("USD", 4)}
        assert list(ask("total cost amount", fixed).evidence[0].rows) == [(15,)]

        table = ask.project.catalogs.current().table
        assert table("SUPMST").column("supName").plain_name == "supplier name"
        assert [join.one for join in table("loans").joins] == ["staff"]
        assert table("contract_months").column("earned_amount").over_time != "last"
