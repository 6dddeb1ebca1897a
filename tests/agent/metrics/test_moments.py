"""Monthly snapshots, while the running month has none."""

import numpy as np
import pytest

from steward.agent.analyses.forecast.backtest import forecast
from tests.support.metrics import business

# Each month from January 2025 is worth 10 more to every member than the one before. Ann moves up
# in 2026, Bob leaves after April 2026, and Cy joins in June 2025.
SETUP = """
CREATE TABLE members AS FROM (VALUES (1, 'Ann', 'East'), (2, 'Bob', 'West'), (3, 'Cy', 'East'))
    t(member_id, name, area);
CREATE TABLE dues AS
SELECT member_id, CAST(DATE '2024-12-01' + INTERVAL (n) MONTH AS DATE) AS month,
    CASE WHEN member_id = 1 AND n <= 12 THEN 'Basic' ELSE 'Gold' END AS tier,
    100 * member_id + 10 * n AS fee
FROM members, range(1, 18) r(n)
WHERE member_id = 1 OR (member_id = 2 AND n <= 16) OR (member_id = 3 AND n >= 6);
CREATE TABLE lockers AS FROM dues;
CREATE TABLE stays AS FROM (VALUES (DATE '2025-01-01', DATE '2025-06-20'),
    (DATE '2025-02-01', NULL), (DATE '2025-06-18', NULL), (DATE '2026-03-20', NULL))
    t(began, ended);
"""
CATALOG = """
tables:
  members: {key: [member_id], label: name}
  dues: {key: [member_id, month], time: month}
  lockers: {time: month}
joins:
  - {many: dues.member_id, one: members.member_id}
  - {many: lockers.member_id, one: members.member_id}
dimensions:
  tier: {sql: dues.tier, also: [lockers.tier]}
  area: {sql: members.area}
metrics:
  income: {table: dues, sql: sum(fee), time: month, grain: month, over_time: last}
  payers:
    {table: dues, sql: count(DISTINCT member_id), time: month, grain: month, over_time: last}
  old_payers: {of: payers, offset: 1 year, hidden: true}
  kept_income: {of: income, among: old_payers, hidden: true}
  old_income: {of: income, offset: 1 year, hidden: true}
  loyalty: {formula: kept_income / old_income, format: percent}
  prior_income: {of: income, offset: 1 period, hidden: true}
  gain: {formula: income - prior_income}
  carry_in: {of: income, over_time: first}
  first_bill: {table: dues, sql: sum(fee), time: month, grain: month, over_time: first}
  rent: {table: lockers, sql: sum(fee), time: month, over_time: last}
  renters: {table: lockers, sql: count(DISTINCT member_id), time: month, over_time: last}
  old_renters: {of: renters, offset: 1 year, hidden: true}
  kept_rent: {of: rent, among: old_renters, hidden: true}
  old_rent: {of: rent, offset: 1 year, hidden: true}
  renewal: {formula: kept_rent / old_rent, format: percent}
  residents: {table: stays, sql: count(*), active: [began, ended]}
"""
MAY_LOYALTY = 270 / (150 + 250)
MARCH, DECEMBER = 250 + 350 + 450, 220 + 320 + 420


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    return business(tmp_path_factory.mktemp("club"), SETUP, CATALOG, "2026-06-17")


def asking(metric, **more):
    return {"measures": [{"metric": metric}], **more}


def on_tier(metric, tier):
    return asking(metric, filters=[{"field": {"name": "tier"}, "values": [tier]}])


@pytest.mark.parametrize("name", ["loyalty", "renewal"])
@pytest.mark.parametrize("when", ["", "this year", "this quarter", "today", "by quarter"])
def test_all_parts_stand_at_the_latest_snapshot(club, name, when):
    assert club.rows(f"{name} {when}")[-1][-1] == pytest.approx(MAY_LOYALTY)


def test_a_change_ends_with_the_latest_snapshot(club):
    answer = club("gain this quarter vs last quarter")
    assert answer.evidence[0].rows[0][:2] == (270 + 470 - MARCH, 60)
    assert "31 May 2026" in answer.text and "28 Feb 2026" in answer.text


def test_a_change_with_no_snapshot_has_no_figure_yet(club):
    answer = club("gain this month vs last month")
    assert answer.evidence[0].rows[0][:3] == (None, 20 - 360, None)
    assert "no figure yet" in answer.text


@pytest.mark.parametrize(
    ("messages", "figure"),
    [
        (["residents a year ago"], 2),
        (["residents", "and a year ago?"], 2),
        (["residents 3 months ago"], 2),
        (["income a year ago"], 160 + 260 + 360),
        (["average income 3 months ago"], MARCH),
        (["income at the start of the year"], DECEMBER),
        (["income at the start of Q2"], MARCH),
        (["income at the start of April 15"], MARCH),
        (["carry in in Q2"], MARCH),
        (["first bill in Q2"], MARCH + 30),
    ],
)
def test_the_day_that_is_read(club, messages, figure):
    assert club.rows(*messages) == [(figure,)]


def test_a_level_is_compared_with_a_day_some_months_ago(club):
    assert club.rows("residents vs 3 months ago")[0][:2] == (3, 2)


def test_an_explanation_takes_the_whole_month(club):
    answer = club("why did income change 3 months ago")
    assert answer.status == "answered" and f"{MARCH:,}" in answer.text


def test_a_day_inside_a_month_is_said_to_have_the_months_figure(club):
    assert "not that of 15 Mar 2026" in club("income on March 15").text
    assert "not that of" not in club("income on March 31").text


def test_one_who_left_falls_to_zero(club):
    bob = [{"field": {"table": "members", "name": "name"}, "values": ["Bob"]}]
    query = asking("income", filters=bob, period={"month": 5}, compare="previous")
    assert club.rows(query) == [(0, 360, -360, -1)]


def test_sentences_give_growth_and_points(club):
    assert "+10.3% from 870" in club("income growth by quarter in 2025").text
    assert "-95.7 points" in club("loyalty last month vs previous period").text


def test_retention_follows_those_who_had_the_value_then(club):
    assert club.rows(on_tier("loyalty", "Basic")) == [(pytest.approx(270 / 150),)]
    assert club.rows(on_tier("loyalty", "Gold")) == [(0,)]
    assert club("loyalty by tier").status != "answered"
    assert dict(club.rows("loyalty by area"))["East"] == pytest.approx(270 / 150)


def test_retention_says_that_it_mixes_cohorts_where_one_may_have_several_rows(club):
    assert "move to another tier" in club(on_tier("renewal", "Gold")).text


def test_a_steadily_growing_level_is_forecast_to_grow():
    steps = np.random.default_rng(3).normal(5, 4, 29)
    values = np.cumsum(steps)
    found = forecast(values, 12, 6, is_amount=True, rows=np.ones(29))
    assert found.values[-1] - values[-1] == pytest.approx(6 * steps.mean(), rel=0.3)
