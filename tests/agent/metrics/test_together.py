"""Levels, sets, averages, rates and rules where they meet, against figures worked out by hand."""

from datetime import date

import pytest

from steward.audit.entry import Entry
from steward.bot.service.schedules import Schedules
from tests.support.metrics import business

# Dues have no snapshot of February, and none yet of May. A euro is 2 dollars, and 3 from March.
SETUP = """
CREATE TABLE members (id INT, name TEXT, town TEXT);
INSERT INTO members VALUES (1, 'Ann', 'Ely'), (2, 'Bob', 'Ely'), (3, 'Cat', 'Rye');
CREATE TABLE dues (member_id INT, month DATE, fee INT, currency TEXT);
INSERT INTO dues VALUES
  (1, '2025-01-01', 1000, 'USD'), (2, '2025-01-01', 2000, 'EUR'), (1, '2025-03-01', 1000, 'USD'),
  (2, '2025-03-01', 2000, 'EUR'), (2, '2025-04-01', 3000, 'EUR'), (3, '2025-04-01', 500, 'USD');
CREATE TABLE bills (
  id INT, member_id INT, billed_on DATE, settled_on DATE, amount INT, currency TEXT, kind TEXT);
INSERT INTO bills VALUES
  (1, 1, '2025-01-06', '2025-01-10', 1, 'USD', 'gym'),
  (2, 3, '2025-01-13', '2025-01-14', 2, 'USD', 'gym'),
  (3, 2, '2025-02-03', '2025-02-07', 4, 'EUR', 'pool'),
  (4, 2, '2025-03-07', '2025-03-10', 16, 'EUR', 'gym'),
  (5, 3, '2025-03-10', NULL, 32, 'USD', 'pool'),
  (6, 1, '2025-04-07', NULL, 64, 'USD', 'gym'),
  (7, 3, '2025-05-05', NULL, 128, 'USD', 'pool');
CREATE TABLE rates (code TEXT, quoted_in TEXT, day DATE, worth DOUBLE);
INSERT INTO rates VALUES
  ('EUR', 'USD', '2024-01-01', 2), ('EUR', 'USD', '2025-03-01', 3), ('EUR', 'GBP', '2025-02-01', 9);
"""
CATALOG = """
currency: USD
tables:
  members: {key: id, label: name}
  bills: {key: id, time: billed_on, columns: {amount: {currency: currency}}}
  dues: {time: month, columns: {fee: {unit: cents, currency: currency}}}
joins:
  - {many: bills.member_id, one: members.id}
  - {many: dues.member_id, one: members.id}
dimensions:
  town: {sql: members.town}
  kind: {sql: bills.kind, values: {pool: [swimming]}}
metrics:
  takings: {table: bills, sql: sum(amount), time: billed_on}
  visits: {table: bills, sql: count(*), time: billed_on}
  monthly_pace: {of: takings, average_per: month}
  recent_takings: {of: takings, window: 2 months}
  doubled: {formula: takings * 2}
  bill_size: {formula: takings / visits}
  early_size: {of: bill_size, filter: id < 5}
  mrr: {table: dues, sql: sum(fee), time: month, grain: month, over_time: last}
  paying_members:
    {table: dues, sql: count(distinct member_id), time: month, grain: month, over_time: last}
  member_takings: {of: takings, among: paying_members}
  member_part: {formula: member_takings / takings}
"""
RATES = (
    "exchange_rates: {table: rates, currency: code, to: quoted_in, date: day, multiply_by: worth}"
)
POLICY = """
roles:
  admin: {grants: [{tables: ["*"]}]}
  ely:
    grants:
      - {tables: [members], rows: town = 'Ely'}
      - {tables: [bills, dues], follows: members}
      - {tables: [rates]}
users: {admin: {roles: [admin]}, other: {roles: [admin]}, ely: {roles: [ely]}}
"""
TODAY = "2025-05-10"
JAN, MAR, APR = "2025-01-01", "2025-03-01", "2025-04-01"


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("club"), SETUP, CATALOG + RATES, TODAY, POLICY) as club:
        yield club


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("takings excluding paying members by month", [(JAN, 2), (MAR, 32), (APR, 64)]),
        ("takings from paying members by month in 2025", [(JAN, 1), (MAR, 48)]),
        ("recent takings excluding paying members by month", [(JAN, 2), (MAR, 32), (APR, 64)]),
        (
            "member part by month from February to April",
            [("2025-02-01", None), (MAR, 0.6), (APR, 0)],
        ),
        ("member part in February", [(None,)]),
    ],
)
def test_a_period_with_no_snapshot_of_a_set_has_no_figure(ask, words, expected):
    assert ask.rows(words) == expected


def test_a_period_with_a_snapshot_and_no_rows_is_zero(ask):
    rows = ask.rows("takings from paying members by month from March to April")
    assert rows == [(MAR, 48), (APR, 0)]


@pytest.mark.parametrize(
    "words",
    [
        "cumulative takings from paying members by month",
        "average takings per month from paying members",
        "how many members with MRR under 20 in February",
        "takings from members with MRR under 20 in February",
    ],
)
def test_a_missing_snapshot_is_not_counted_as_zero(ask, words):
    answer = ask(words)
    assert answer.status == "clarify"
    assert "snapshot" in answer.text


@pytest.mark.parametrize("figure", ["MRR", "takings from paying members"])
def test_groups_have_no_change_from_a_missing_snapshot(ask, figure):
    [(town, _, before, change, _)] = ask.rows(f"{figure} by town in March vs previous month")
    assert (town, before, change) == ("Ely", None, None)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("how many members with MRR over 8", [(1,)]),
        ("how many members with MRR over 8 in March", [(2,)]),
        ("members with MRR under 8", [("Cat", 5), ("Ann", 0)]),
        ("how many members with fee over 8", [(1,)]),
        ("takings from members with fee over 8", [(8 + 48,)]),
        ("top 2 members by MRR", [("Bob", 90), ("Cat", 5)]),
        ("average MRR per member", [(47.5,)]),
        ("average MRR per month", [(round((50 + 70 + 95) / 3, 5),)]),
        ("MRR by month", [(JAN, 50), (MAR, 70), (APR, 95)]),
        ("recent takings in March", [(8 + 48 + 32,)]),
        ("takings since the start of March", [(48 + 32 + 64 + 128,)]),
        ("visits since the beginning of the year", [(7,)]),
        ("average takings by weekday in March", [("Monday", 32 / 5), ("Friday", 48 / 4)]),
    ],
)
def test_levels_windows_and_rates_together(ask, words, expected):
    assert ask.rows(words) == expected


def test_a_follow_up_splits_the_figure_that_was_asked_for(ask):
    assert ask.rows("how many members with MRR over 8 in March", "by town") == [("Ely", 2)]
    assert ask.rows("average takings per month", "by town") == [("Ely", 121 / 4), ("Rye", 34 / 4)]


def test_no_alert_fires_where_a_set_has_no_snapshot(ask):
    words = "tell me when monthly takings from paying members fall below 1"
    assert ask(words).status == "answered"
    runner = Schedules(ask.conversations)

    def fires(day):
        return bool(list(runner.run_at_terminal(runner.store.every()[0], day, "test")))

    assert not fires(date(2025, 3, 11))
    assert fires(date(2025, 5, 6))


def test_a_change_is_explained_in_converted_amounts(ask):
    assert "to $80.00 from $8.00" in ask("why did takings change in March").text


def test_the_rates_are_no_rows_that_a_policy_left_unlimited(ask):
    answer = ask("takings", asker="ely")
    assert answer.evidence[0].rows[0][0] == 1 + 8 + 48 + 64
    assert "not limited" not in answer.text


@pytest.mark.parametrize("words", ["average takings per month", "monthly pace"])
@pytest.mark.parametrize("period", ["", " in 2025"])
def test_an_unfinished_month_is_in_no_average(ask, words, period):
    assert ask.rows(words + period) == [((3 + 8 + 80 + 64) / 4,)]


def test_days_after_the_last_row_are_in_no_average(ask):
    assert ask.rows("average takings per day this month") == [(128 / 5,)]


def test_an_average_is_not_laid_over_the_set(ask):
    answer = ask("2 month moving average of takings from paying members in April")
    assert answer.task["filters"][0]["among"]["measure"] == {"metric": "paying_members"}
    assert answer.evidence[0].rows[0][1] == 48 / 2


def test_a_length_of_time_is_no_limit_by_day(ask):
    assert ask("visits over 7 days").options == ("in the last 7 days",)
    assert ask.rows("visits over 7 days", "in the last 7 days") == [(1,)]
    assert ask("visits under 2 weeks").status == "clarify"


def test_a_list_goes_by_the_weekday_of_the_date_that_is_named(ask):
    assert sorted(row[0] for row in ask.rows("bills settled on Fridays")) == [1, 3]


def test_a_change_by_weekday_points_to_the_daily_average(ask):
    assert "daily average by weekday" in ask("why did takings change in March by weekday").text


def test_rules_reach_variants_and_sets_keep_to_one_currency(tmp_path):
    with business(tmp_path, SETUP, CATALOG, TODAY, POLICY) as ask:
        in_set = "visits from members with takings over 100"
        assert ask(in_set).options == ("EUR", "USD")
        assert ask.rows(in_set, "USD") == [(3,)]

        ask("takings should leave out swimming")
        store = ask.project.analyst.memory
        [rule] = store.every()
        assert store.approve(rule.id, Entry("", "admin"))
        assert ask.rows(in_set, "USD", asker="other") == []
        assert ask.rows("recent takings in April", asker="other") == [("USD", 64), ("EUR", 16)]
        assert ask.rows("doubled since April", asker="other") == [(128,)]
        mixed = ask("bill size since April", asker="other")
        assert mixed.evidence[0].rows[0][0] == (64 + 128) / 2
        assert any("pool" in notice for notice in mixed.notices)

        ask("bill size should leave out swimming")
        assert ask.rows("early size in February") == []
