"""Figures that are worked out from subtotals, for merged spellings and converted amounts."""

import pytest

from tests.support.metrics import business

DATA = """
CREATE TABLE sales (id INT, sold_at TIMESTAMP, kind TEXT, buyer INT, currency TEXT, quantity INT,
    price INT, discount INT);
INSERT INTO sales VALUES
    (1, '2026-04-30 09:00', 'Ale',   1, 'EUR', 2, 10, 1),
    (2, '2026-04-30 17:00', 'ale',   1, 'EUR', 1, 20, NULL),
    (3, '2026-05-01 09:00', 'Ale',   2, 'eur', 3, 10, 2),
    (4, '2026-05-01 10:00', 'Cider', 2, 'USD', 1, 70, 5),
    (5, '2026-05-04 10:00', NULL,    3, 'EUR', 4, 5,  0),
    (6, '2026-04-30 18:00', 'ale',   4, 'EUR', 6, 1,  0);
CREATE TABLE rates (code TEXT, day DATE, worth DOUBLE);
INSERT INTO rates VALUES ('EUR', '2026-04-01', 2), ('EUR', '2026-05-01', 4);
"""
CATALOG = """
currency: USD
exchange_rates: {table: rates, currency: code, date: day, multiply_by: worth}
tables: {sales: {key: id, time: sold_at}}
dimensions: {kind: {sql: sales.kind}}
metrics:
  bottles: {table: sales, sql: sum(quantity)}
  receipts: {table: sales, sql: count(*)}
  largest: {table: sales, sql: max(quantity)}
  usual: {table: sales, sql: avg(quantity)}
  drinkers: {table: sales, sql: count(distinct buyer)}
  takings: {table: sales, sql: sum(quantity * price)}
  net: {table: sales, sql: sum(price - discount)}
  with_fee: {table: sales, sql: sum(price + 1)}
  squared: {table: sales, sql: sum(price * price)}
  dear: {table: sales, sql: sum(price), filter: price > 30}
  takings_ever: {of: takings, window: all}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  board: {grants: [{tables: [sales]}], metrics_only: true, min_group_size: 2}
users: {admin: {roles: [owner]}, board: {roles: [board]}}
"""
BY_KIND = {"groups": [{"name": "kind"}]}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("sales"), DATA, CATALOG, "2026-05-31", POLICY) as chat:
        index = chat.project.catalogs.current().values
        index.replace("sales", "kind", ["Ale", "ale", "Cider"])
        yield chat


@pytest.mark.parametrize(
    ("metric", "ale", "cider", "none", "from_subtotals"),
    [
        ("bottles", 12, 1, 4, True),
        ("receipts", 4, 1, 1, True),
        ("largest", 6, 1, 4, True),
        ("usual", 3, 1, 4, False),
        ("drinkers", 3, 1, 1, False),
        ("takings", 40 + 40 + 120 + 12, 70, 80, True),
        ("net", 18 + 32 + 2, 65, 20, True),
        ("with_fee", 21 + 41 + 41 + 3, 71, 21, False),
        ("squared", 400 + 1600 + 1600 + 4, 4900, 400, False),
    ],
)
def test_subtotals_are_used_only_where_they_give_the_same_figure(
    ask, metric, ale, cider, none, from_subtotals
):
    [evidence] = ask({"measures": [{"metric": metric}], **BY_KIND}).evidence

    assert dict(evidence.rows) == {"Ale": ale, "Cider": cider, None: none}
    assert ("subtotals" in evidence.sql) == from_subtotals


def test_a_share_and_a_limit_are_of_the_merged_groups(ask):
    assert ask.rows("kinds with bottles over 10") == [("Ale", 12)]
    assert ask.rows("share of bottles by kind")[0] == ("Ale", 12, pytest.approx(12 / 17, abs=0.01))


def test_each_day_keeps_its_own_rate(ask):
    assert [row[1] for row in ask.rows("takings by month")] == [92, 270]
    assert [row[1] for row in ask.rows("takings by week")] == [282, 80]
    assert [row[1] for row in ask.rows("takings ever by month")] == [92, 362]
    assert ask.rows("takings by hour") == [(9, 160), (10, 150), (17, 40), (18, 12)]
    assert ask.rows("dear") == [(40 + 40 + 70,)]


def test_a_group_is_not_hidden_for_its_small_spellings(ask):
    one_buyer = {"field": {"table": "sales", "name": "buyer"}, "values": [1]}
    task = {"measures": [{"metric": "bottles"}], "filters": [one_buyer], **BY_KIND}

    assert ask.rows(task, asker="board") == [("Ale", 3)]


def test_the_cited_sql_has_no_step_that_only_repeats_another(ask):
    assert "takings_ever_values" not in ask("takings ever by month").evidence[0].sql
