"""Versions, snapshots and logs, whose past rows must not count as the present."""

import pytest

from tests.support.metrics import business

SETUP = """
CREATE TABLE shops AS SELECT * FROM (VALUES
  (1, 'north', DATE '2024-01-05', false), (2, 'south', DATE '2024-01-06', false),
  (3, 'north', DATE '2024-01-07', true)
) t(id, area, opened_on, is_trial);
CREATE TABLE sales AS SELECT * FROM (VALUES
  (1, 1, DATE '2024-06-01', 1), (2, 1, DATE '2025-03-01', 2), (3, 2, DATE '2025-03-01', 4),
  (4, 3, DATE '2025-03-01', 8)
) t(id, shop_id, sold_on, fee);
CREATE TABLE repairs AS SELECT * FROM (VALUES
  (1, 1, DATE '2024-06-01'), (2, 2, DATE '2025-03-01')
) t(id, shop_id, done_on);
CREATE TABLE bands AS SELECT * FROM (VALUES
  (1, 'small', DATE '2024-01-01', DATE '2025-01-01'), (1, 'large', DATE '2025-01-01', NULL),
  (2, 'large', DATE '2024-01-01', NULL), (3, 'small', DATE '2024-01-01', NULL)
) t(shop_id, band, a, b);
CREATE TABLE leases (shop_id INT, landlord TEXT, start_date DATE, end_date DATE);
CREATE TABLE grades (shop_id INT, grade TEXT, effective_date DATE);
CREATE TABLE signs (shop_id INT, colour TEXT, is_current BOOLEAN);
CREATE TABLE shop_status_log (shop_id INT, standing TEXT, noted_at TIMESTAMP);
CREATE TABLE shelf_snapshots (shop_id INT, aisle TEXT, day DATE);
CREATE TABLE logos AS SELECT * FROM (VALUES
  (1, 'round', false), (1, 'square', true), (2, 'square', true)
) t(shop_id, shape, is_current);
CREATE TABLE counts AS SELECT * FROM (VALUES
  ('York', DATE '2025-05-11', 10), ('Hull', DATE '2025-05-11', 20), ('Bath', DATE '2025-05-11', 5),
  ('York', DATE '2025-06-01', 11), ('Hull', DATE '2025-06-01', 21), ('York', DATE '2025-06-08', 12)
) t(depot, day, crates);
"""
CATALOG = """
tables:
  shops: {key: [id], time: opened_on, mandatory_filter: not is_trial, filter_carries: true}
  sales: {key: [id], time: sold_on}
  repairs: {key: [id], time: done_on}
  logos: {mandatory_filter: is_current}
joins:
  - {many: sales.shop_id, one: shops.id}
  - {many: repairs.shop_id, one: shops.id}
  - {many: sales.shop_id, one: bands.shop_id, valid: [a, b]}
  - {many: bands.shop_id, one: shops.id}
  - {many: leases.shop_id, one: shops.id}
  - {many: grades.shop_id, one: shops.id}
  - {many: signs.shop_id, one: shops.id}
  - {many: logos.shop_id, one: shops.id}
  - {many: shop_status_log.shop_id, one: shops.id}
  - {many: shelf_snapshots.shop_id, one: shops.id}
metrics:
  fees: {table: sales, sql: sum(fee), time: sold_on}
  stock: {table: counts, sql: sum(crates), time: day, over_time: last}
dimensions:
  depot: {sql: counts.depot}
"""
POLICY = """
roles:
  admin: {grants: [{tables: ["*"]}]}
  north:
    grants:
      - {tables: [shops], rows: "area = 'north'"}
      - {tables: [sales, bands], follows: shops}
      - {tables: [leases], columns: {end_date: hidden}}
      - {tables: [counts], rows: "depot IN ('York', 'Bath')"}
users:
  admin: {roles: [admin]}
  north: {roles: [north]}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("shops"), SETUP, CATALOG, "2025-06-10", POLICY) as chat:
        yield chat


@pytest.mark.parametrize(
    ("question", "figures"),
    [
        ("number of shops by band", {"large": 2}),  # today's, and not that of their opening
        ("number of repairs by band", {"small": 1, "large": 1}),
        ("fees by band", {"small": 1, "large": 6}),
        ("fees by area", {"north": 3, "south": 4}),
        ("number of shops by shape", {"square": 2}),
    ],
)
def test_one_as_of_join_serves_the_thing_and_all_that_belongs_to_it(ask, question, figures):
    assert dict(ask.rows(question)) == figures


def test_rows_that_follow_their_parent_take_its_filter_beside_an_as_of_join(ask):
    assert dict(ask.rows("fees by band", asker="north")) == {"small": 1, "large": 2}
    assert ask.rows("number of shops by band", asker="north") == [("large", 1)]


@pytest.mark.parametrize(
    ("field", "advice"),
    [
        ("landlord", "{many: shops.id, one: leases.shop_id, valid: [start_date, end_date]}"),
        ("grade", "{many: shops.id, one: grades.shop_id, valid: effective_date}"),
        ("colour", "mandatory_filter: is_current"),
        ("standing", "past versions"),
        ("aisle", "anew on each date"),
    ],
)
def test_a_table_with_outdated_rows_is_no_bridge(ask, field, advice):
    answer = ask(f"number of shops by {field}")

    assert not answer.evidence
    assert advice in answer.text


def test_the_advice_names_no_hidden_column(ask):
    answer = ask("number of shops by landlord", asker="north")

    assert "past versions" in answer.text
    assert "end_date" not in answer.model_dump_json()


def test_a_thing_that_the_last_snapshot_lacks_is_dated_and_gets_no_old_figure(ask):
    answer = ask("stock for Bath")

    assert answer.evidence[0].rows == ((None,),)
    assert "For 8 Jun 2025" in answer.text
    assert "the last one is of 11 May 2025" in answer.text


def test_groups_that_the_last_snapshot_lacks_are_named(ask):
    assert "no row for Hull (last row: 1 Jun 2025)." in ask("stock by depot").notices[0]
    assert not any("no row" in each for each in ask("stock by depot in May").notices)

    text = ask("stock by depot this month vs last month").text
    assert "Hull (last row: 1 Jun 2025) and Bath (last row: 11 May 2025)" in text
    assert "was not counted" in text


def test_a_hidden_group_is_not_named_as_absent(ask):
    answer = ask("stock by depot this month vs last month", asker="north")

    assert "that you may see for Bath" in answer.text
    assert "Hull" not in answer.model_dump_json()
