"""Kinds of metrics and joins that went wrong only when they met."""

import pytest

from steward.bot.service.setup import init_project
from tests.support.metrics import Business, business

TABLES = """
CREATE TABLE towns (id INT, town TEXT);
INSERT INTO towns VALUES (1, 'Ayr'), (2, 'Bray');
CREATE TABLE guests (id INT, town_id INT, is_test BOOLEAN);
INSERT INTO guests VALUES (1, 1, false), (2, 2, false), (3, 1, true);
CREATE TABLE cards (guest_id INT, colour TEXT, since DATE, until DATE);
INSERT INTO cards VALUES (1, 'gold', NULL, NULL), (2, 'blue', NULL, NULL);
CREATE TABLE visits (guest_id INT, door TEXT, came DATE, spent INT);
INSERT INTO visits VALUES (1, 'east', '2024-01-01', 6), (1, 'west', '2024-01-03', 3),
  (2, 'west', '2024-03-02', 20), (3, 'east', '2024-03-02', 100);
CREATE TABLE counts (door TEXT, counted DATE, held INT);
INSERT INTO counts VALUES ('east', '2023-12-31', 40), ('east', '2024-03-31', 50);
CREATE TABLE bookings (guest_id INT, booked DATE, price INT);
INSERT INTO bookings VALUES (1, '2024-01-02', 50), (1, '2024-01-04', 70), (2, '2024-03-03', 10);
"""
CATALOG = """
tables:
  guests: {key: [id], mandatory_filter: not is_test, filter_carries: true}
joins:
  - {many: bookings.guest_id, one: guests.id}
  - {many: guests.town_id, one: towns.id}
  - {many: cards.guest_id, one: guests.id}
  - {many: visits.guest_id, one: guests.id}
  - {many: visits.guest_id, one: cards.guest_id, valid: [since, until]}
dimensions:
  town: {sql: towns.town}
  door: {sql: visits.door, also: [counts.door]}
metrics:
  spend: {table: visits, sql: sum(spent), time: came}
  daily_spend: {of: spend, average_per: day}
  usual_spend: {of: spend, window: 2 days, over_time: average}
  opening_spend: {of: spend, window: 2 days, over_time: first}
  bookers: {table: bookings, sql: count(distinct guest_id), time: booked}
  top_price: {table: bookings, sql: max(price), time: booked}
  earlier_bookers: {of: bookers, offset: 1 month}
  guests_gained: {formula: bookers - earlier_bookers}
  stock: {table: counts, sql: sum(held), time: counted, over_time: last}
  cover: {formula: stock - spend}
  recent_spend: {of: spend, window: 60 days}
  spend_then: {of: spend, offset: 2 months}
  spend_gain: {formula: recent_spend - spend_then}
  monthly_spend: {of: spend, average_per: month}
  over_usual: {formula: spend - monthly_spend}
  last_spend: {table: visits, sql: sum(spent), time: came, over_time: last, per: guest_id}
  last_spend_at_start: {of: last_spend, offset_to: year}
  bookers_at_start: {of: bookers, offset_to: month}
  spend_less_start: {formula: spend - bookers_at_start}
  won_guests: {of: spend, converts: {to: bookers, by: guest_id, within: 7 days}}
  best_win: {of: spend, converts: {to: top_price, by: guest_id, within: 7 days}}
"""
LATEST_ORDERS = """
metrics:
  latest: {table: orders, sql: sum(amount), time: placed_at, over_time: last, per: customer_id}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  ayr:
    grants:
      - {tables: [guests], rows: town_id = 1}
      - {tables: [visits, cards], follows: guests}
users: {admin: {roles: [owner]}, ayr: {roles: [ayr]}}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("met"), TABLES, CATALOG, "2024-04-10", POLICY) as chat:
        yield chat


def query(*metrics, by=(), **parts):
    measures = [{"metric": metric} for metric in metrics]
    return {"measures": measures, "groups": [{"name": name} for name in by], **parts}


def test_a_things_versions_are_no_second_way_to_its_parents(ask):
    assert ask.rows(query("spend", by=["town"])) == [("Bray", 20), ("Ayr", 9)]


def test_a_filter_carries_for_a_restricted_person_beside_an_as_of_join(ask):
    assert ask.rows(query("spend"), asker="ayr") == [(9,)]


def test_a_conversion_adds_up_only_if_its_later_metric_does(ask):
    shares = ask.rows(query("won_guests", by=["door"], share=True))
    assert shares == [("west", 2, 1), ("east", 1, 0.5)]
    assert ask.rows(query("best_win", grain="month")) == [("2024-01-01", 70), ("2024-03-01", 10)]


def test_daily_averages_by_weekday_have_no_shares(ask):
    assert "no share" in ask(query("daily_spend", by=["day_type"], share=True)).text


def test_a_window_over_a_period_with_no_start_begins_with_the_data(ask):
    rows = ask.rows(query("usual_spend", "opening_spend", period={"end": "2024-01-04"}))
    assert rows == [((6 + 6 + 3 + 3) / 4, 6)]


def test_a_count_before_the_data_begins_is_unknown(ask):
    january = {"start": "2024-01-01", "end": "2024-01-31"}
    assert ask.rows(query("spend", "guests_gained", period=january)) == [(9, None)]


def test_an_empty_period_is_not_zero_only_because_another_measure_has_it(ask):
    spring = {"start": "2024-02-01", "end": "2024-04-30"}
    rows = ask.rows(query("spend", "earlier_bookers", period=spring, grain="month"))
    assert rows == [("2024-02-01", 0, 1), ("2024-03-01", 20, None), ("2024-04-01", None, 1)]


def test_a_series_of_one_day_of_carried_rows_runs_on_postgres(postgres_engine, tmp_path):
    init_project(tmp_path / "project", postgres_engine.url)
    (tmp_path / "project" / "catalog" / "orders.yaml").write_text(LATEST_ORDERS)
    with Business(tmp_path / "project", "2024-03-01") as ask:
        rows = ask.rows(query("latest", period={"unit": "month", "offset": 0}, grain="month"))
    assert rows == [("2024-03-01", 925.2)]


def test_a_missing_snapshot_is_not_zero_in_a_formula_that_is_split(ask):
    rows = ask.rows(query("cover", by=["door"], grain="month"))
    assert {(month, door): value for month, door, value in rows if value is not None} == {
        ("2023-12-01", "east"): 40,
        ("2024-03-01", "east"): 50,
        ("2024-03-01", "west"): -20,
    }
    january = {"start": "2024-01-01", "end": "2024-01-31"}
    assert ask.rows(query("spend", "cover", by=["door"], period=january))[0] == ("east", 6, None)


def test_a_window_that_is_still_to_come_is_not_zero_in_a_formula(ask):
    spring = {"start": "2024-04-01", "end": "2024-05-31"}
    rows = ask.rows(query("spend_gain", period=spring, grain="month"))
    assert [row for row in rows if row[1] is not None] == [("2024-04-01", 20)]


def test_an_average_with_no_whole_month_is_not_zero_in_a_formula(ask):
    period = {"start": "2024-01-02", "end": "2024-03-31"}
    rows = ask.rows(query("spend", "over_usual", period=period, grain="month"))
    assert (rows[0], rows[-1]) == (("2024-01-01", 3, None), ("2024-03-01", 20, 0))


def test_carried_rows_at_the_start_of_the_year_are_read_on_its_first_day(ask):
    rows = ask.rows(query("last_spend_at_start", period={"month": 3}, grain="month"))
    assert rows == [("2024-03-01", 6)]


def test_a_first_day_before_the_data_begins_is_unknown(ask):
    day = {"start": "2024-01-03", "end": "2024-01-03"}
    assert ask.rows(query("spend", "spend_less_start", period=day)) == [(3, None)]


def test_days_after_the_data_are_not_zero_for_sharing_a_quarter_with_it(ask):
    period = {"start": "2024-03-20", "end": "2024-03-31"}
    rows = ask.rows(query("daily_spend", "stock", period=period, grain="quarter"))
    assert rows == [("2024-01-01", None, 50)]


def test_an_average_per_day_takes_the_set_of_the_whole_period(ask):
    among = {"test": "among", "among": {"measure": {"metric": "bookers"}}}
    asked = {
        "measures": [{"metric": "spend", "average_per": "day"}],
        "filters": [{"field": {"table": "guests", "name": "id"}} | among],
        "period": {"start": "2024-01-01", "end": "2024-01-03"},
    }
    assert ask.rows(asked) == [((6 + 3) / 3,)]
