"""Analyses, alerts, digests and dashboards take each kind of metric for what it is."""

from datetime import date

import pytest
from pytest import approx

from steward.agent.analyses.attribution.analysis import Explain
from steward.agent.saved.schedule.store import schedules
from steward.bot.service.schedules import Schedules
from tests.support import subscriptions as data
from tests.support.metrics import business
from tests.support.subscriptions import credit, headcount, mau, mrr, plan, region, visits

MAY, JUNE, SEPTEMBER, OCTOBER = (date(2025, month, 1) for month in (5, 6, 9, 10))
END_OF = {8: date(2025, 8, 31), 9: date(2025, 9, 30), 10: date(2025, 10, 31)}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subscriptions") / "p"
    with business(folder, data.SETUP, data.CATALOG, str(data.TODAY), data.POLICY) as chat:
        yield chat


def ends(analysis):
    return analysis["previous"]["value"], analysis["current"]["value"]


def segments(analysis):
    return {each["value"]: (each["previous"], each["current"]) for each in analysis["segments"]}


def is_west(account):
    return region(account) == "west"


@pytest.mark.parametrize(
    ("question", "before", "now"),
    [
        ("why did arr change in Q2 2025", date(2025, 3, 1), JUNE),
        ("why did arr change this quarter", SEPTEMBER, OCTOBER),
    ],
)
def test_a_level_changes_between_two_closing_values(shop, question, before, now):
    found = shop(question).analysis
    assert ends(found) == approx((12 * mrr(before), 12 * mrr(now)))
    assert segments(found)["west"] == approx((12 * mrr(before, is_west), 12 * mrr(now, is_west)))


def test_the_segment_behind_a_levels_change_is_narrowed_down(shop):
    lead = shop("why did mrr drop in June").analysis["lead"]
    assert lead["where"] == {"plan": "duo", "region": "west"}
    gone = mrr(MAY, lambda account: is_west(account) and plan(account) == "duo")
    assert (lead["previous"], lead["current"]) == approx((gone, 0))


def test_active_rows_are_explained(shop):
    found = shop("why did headcount drop in September").analysis
    assert ends(found) == (headcount(END_OF[8]), headcount(END_OF[9]))
    assert segments(found)["sales"] == (
        headcount(END_OF[8], "sales"),
        headcount(END_OF[9], "sales"),
    )


@pytest.mark.parametrize(("name", "value"), [("credit", credit), ("mau", mau)])
def test_carried_rows_and_windows_are_explained(shop, name, value):
    found = shop(f"why did {name} change last month").analysis
    assert ends(found) == (value(END_OF[9]), value(END_OF[10]))
    assert segments(found)["west"] == (value(END_OF[9], is_west), value(END_OF[10], is_west))


def test_a_ratio_over_an_opening_level_splits_into_mix_and_rate(shop):
    found = shop("why did churn rise in June").analysis
    assert ends(found) == approx((1 / 60, 10 / 60))
    assert segments(found)["duo"][1] == approx(10 / 20)
    assert sum(each["effect"] for each in found["factors"]) == approx(9 / 60)


def test_groups_that_overlap_are_not_added_up(shop):
    answer = shop("why did visits drop last month by badge")
    assert ends(answer.analysis) == (visits(SEPTEMBER), visits(OCTOBER))
    early = data.ACCOUNTS[:40]
    assert segments(answer.analysis)["early"] == (visits(SEPTEMBER, early), visits(OCTOBER, early))
    assert any("groups overlap" in notice for notice in answer.notices)
    assert not any("small groups" in notice for notice in answer.notices)


def test_a_set_is_taken_anew_in_each_of_the_two_periods(shop):
    among = {"measure": {"metric": "leavers"}}
    leavers = {"field": {"table": "accounts", "name": "id"}, "test": "among", "among": among}
    query = {"measures": [{"metric": "visits"}], "filters": [leavers], "period": {"month": 6}}
    found = shop(Explain.model_validate({"query": query})).analysis
    left = [account for account in data.ACCOUNTS if is_west(account) and plan(account) == "duo"]
    assert ends(found) == (visits(MAY, [0]), visits(JUNE, left))


def test_a_period_without_a_snapshot_has_no_change(shop):
    assert "no snapshot" in shop("why did mrr change this month").text
    found = shop("why did mrr change in April 2024").analysis
    assert found["change"] is None and not found["segments"]


def test_an_explanation_keeps_to_the_policy(shop):
    found = shop("why did mrr change in June", asker="east").analysis
    assert ends(found) == approx([mrr(m, lambda a: not is_west(a)) for m in (MAY, JUNE)])
    assert "west" not in segments(found)
    # Ten duo accounts are left, which is too few to show, and is not none.
    assert "duo" not in segments(shop("why did mrr change in June", asker="counter").analysis)


def test_an_investigation_finds_the_day_on_which_a_level_stepped(shop):
    found = shop("investigate why headcount fell in September", "run it").analysis
    assert ends(found["attribution"]) == (headcount(END_OF[8]), headcount(END_OF[9]))
    assert any("10 Sep 2025" in line for line in found["findings"])


def test_an_investigation_of_monthly_rows_takes_the_last_whole_month(shop):
    found = shop("investigate mrr", "run it").analysis
    assert ends(found["attribution"]) == approx((mrr(SEPTEMBER), mrr(OCTOBER)))


def test_a_forecast_of_a_level_is_its_closing_value(shop):
    answer = shop("forecast arr in east for next quarter")
    found, last = answer.analysis, answer.analysis["points"][-1]
    assert found["total"] is None and last.pop("time") == "2026-03-01"
    assert found["closing"] == approx(last)
    # Each of 30 accounts pays 3 more a month.
    expected = 12 * (mrr(OCTOBER, lambda account: not is_west(account)) + 5 * 30 * 3)
    assert last["value"] == approx(expected, rel=0.005)
    assert "close at" in answer.text


def test_a_month_of_weekly_snapshots_closes_with_its_last_one(shop):
    points = shop("forecast licences for next month").analysis["points"]
    assert points[-1]["time"] == "2025-12-22"  # the week of Sunday the 28th


def test_a_total_to_date_is_not_forecast_by_day(shop):
    assert "starts afresh" in shop("forecast visit tally for the next 7 days").text


def test_a_missing_snapshot_is_no_anomaly_and_a_step_is_one(shop):
    [point] = shop("anomalies in mrr").analysis["points"]
    assert (point["time"], point["value"]) == ("2025-06-01", approx(mrr(JUNE)))
    assert shop("anomalies in seats in October").analysis["points"] == []


def test_a_level_that_a_snapshot_lacks_is_zero(shop):
    points = shop("anomalies in mrr for the duo plan in west").analysis["points"]
    assert (points[0]["time"], points[0]["value"]) == ("2025-06-01", 0)


def warnings(answer):
    return [notice for notice in answer.notices if notice.startswith("Warning")]


def test_only_the_closing_snapshot_can_be_incomplete(shop):
    [warning] = warnings(shop("seats"))
    assert "19 Nov 2025" in warning and "incomplete" in warning
    for question in (
        "seats in October",
        "mrr this year",
        "headcount by month",
        "credit this month",
    ):
        assert warnings(shop(question)) == [], question


def test_rows_that_can_still_convert_are_warned_of(shop):
    assert any("13 Nov 2025" in warning for warning in warnings(shop("comebacks this month")))
    assert warnings(shop("comebacks in August")) == []


def test_old_snapshots_are_warned_of(shop, monkeypatch):
    monkeypatch.setattr(shop, "today", date(2026, 3, 1))
    assert "stale" in warnings(shop("mrr"))[0]
    assert warnings(shop("mrr in June 2025")) == []


@pytest.fixture
def run_saved(shop):
    """Sets up one digest or alert, and gives a function that runs it on a day."""
    with shop.project.state.begin() as connection:
        connection.execute(schedules.delete())

    def run(day):
        runner = Schedules(shop.conversations)
        sent = list(runner.run_at_terminal(runner.store.every()[0], day, "test"))
        return sent[0][1] if sent else None

    return run


def test_an_alert_on_a_level_goes_by_its_snapshots(shop, run_saved):
    assert shop("tell me when mrr drops by 10%").status == "answered"
    assert run_saved(date(2024, 5, 2)) is None  # April's snapshot is missing, not zero
    fired = run_saved(date(2025, 7, 1))
    assert fired.analysis["points"] == [{"time": "2025-06-01", "value": approx(mrr(JUNE))}]
    assert "duo" in fired.text
    assert run_saved(date(2025, 12, 2)) is None
    assert "month" in shop("tell me when mrr falls below 100 a day").text


def test_a_day_without_a_snapshot_raises_no_alert(shop, run_saved):
    assert shop("tell me when seats fall below 900").status == "answered"
    assert run_saved(date(2025, 10, 9)) is None
    assert run_saved(data.TODAY) is None  # yesterday's is only half loaded


def test_a_digest_of_a_level_gives_its_latest_value(shop, run_saved):
    assert shop("every Monday send me mrr").status == "answered"
    assert run_saved(data.TODAY).evidence[0].rows[0][0] == approx(mrr(OCTOBER))


def test_a_weekly_digest_of_a_monthly_ratio_covers_the_last_month(shop, run_saved):
    assert shop("every Monday send me churn").status == "answered"
    assert run_saved(date(2025, 7, 14)).evidence[0].rows[0][0] == approx(10 / 60)


def test_a_dashboard_shows_a_monthly_level_by_whole_months(shop):
    answer = shop("make a dashboard for mrr")
    kpi, trend, *splits = (answer.evidence[t["evidence"][0]] for t in answer.analysis["tiles"])
    assert kpi.rows[0][:2] == approx((mrr(OCTOBER), mrr(SEPTEMBER)))
    assert [row[1] for row in trend.rows] == approx([mrr(month) for month in data.MONTHS[-12:]])
    assert [sum(row[1] for row in each.rows) for each in splits] == approx([mrr(OCTOBER)] * 2)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("what drives mrr", "rests on a level"),
        ("what drives headcount", "last from one date to another"),
        ("newcomers retention", "first occurrences"),
        ("segment accounts into tiers by mrr", "rests on a level"),
    ],
)
def test_an_analysis_of_single_rows_says_why_it_cannot(shop, question, cause):
    answer = shop(question)
    assert answer.status == "clarify" and cause in answer.text
