from collections import Counter
from datetime import timedelta

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import tt_ind_solve_power

from steward.agent.present.chart_image import render_png
from steward.bot.service.setup import init_project
from tests.support import gyms
from tests.support.hotels import TODAY, Chat
from tests.support.projects import make_project

ARMS = ("offer", "plain")


def renewals(arm, **values):
    return [row["renewals"] for row in gyms.members(arm=arm, **values)]


def per_member(arm):
    """Spend and visits, with zeros for those who never came."""
    spend, count = Counter(), Counter()
    for row in gyms.visits():
        spend[row["member_id"]] += row["spend"]
        count[row["member_id"]] += 1
    ids = [row["member_id"] for row in gyms.members(arm=arm)]
    return np.array([[spend[each], count[each]] for each in ids]).T


def effects_of(answer):
    assert answer.status == "answered", answer.text
    return answer.analysis["effects"]


def assert_is_welch(effect, treated, control):
    test = stats.ttest_ind(treated, control, equal_var=False)
    assert [effect[key] for key in ("value", "control_value", "p_value", "low", "high")] == (
        pytest.approx(
            [np.mean(treated), np.mean(control), test.pvalue, *test.confidence_interval()]
        )
    )


@pytest.mark.parametrize(
    ("text", "asker", "rows"),
    [
        ("results of the welcome offer experiment", "admin", {}),
        ("迎新优惠实验的续费率是否显著", "admin", {}),
        ("welcome offer A/B test", "south", {"home": "south"}),
        ("welcome offer A/B test", "counter", {}),
    ],
)
def test_the_effect_is_welchs_over_the_askers_rows(gym, text, asker, rows):
    answer = gym(text, asker=asker)
    [effect] = effects_of(answer)
    assert_is_welch(effect, *(renewals(arm, **rows) for arm in ARMS))
    assert answer.analysis["units"] == {arm: len(renewals(arm, **rows)) for arm in ARMS}
    assert not answer.analysis["sample_ratio"]["mismatch"]


def test_power_and_the_chart(gym):
    answer = gym("welcome offer A/B test")
    treated, control = map(renewals, ARMS)
    size = tt_ind_solve_power(None, len(treated), 0.05, 0.8, len(control) / len(treated))
    [effect] = effects_of(answer)
    assert effect["detectable"] == pytest.approx(size * np.std(treated + control), rel=0.02)
    assert "offer has significantly higher renewal rate" in answer.text
    assert render_png(answer.chart).startswith(b"\x89PNG")


def test_outcomes_in_another_table_are_tested_member_by_member(gym):
    effects = effects_of(gym("welcome offer A/B test on takings, basket and renewal rate"))
    takings, basket, _ = effects
    treated, control = map(per_member, ARMS)
    assert_is_welch(takings, treated[0], control[0])

    def jackknifed(spend, count):
        return (len(spend) - 1) * np.var((spend.sum() - spend) / (count.sum() - count))

    error = np.sqrt(jackknifed(*treated) + jackknifed(*control))
    assert basket["value"] == pytest.approx(treated[0].sum() / treated[1].sum())
    assert basket["high"] - basket["difference"] == pytest.approx(1.96 * error, rel=0.01)
    holm = multipletests([effect["p_value"] for effect in effects], method="holm")[1]
    assert [effect["adjusted_p_value"] for effect in effects] == pytest.approx(holm)


def test_follow_ups_change_the_segment_and_the_outcome_of_the_same_test(gym):
    opening = ("A/B test results", "welcome offer")
    [effect] = effects_of(gym(*opening, "only home north", "only home south"))
    assert_is_welch(effect, *(renewals(arm, home="south") for arm in ARMS))
    [effect] = effects_of(gym(*opening, "and takings?"))
    assert_is_welch(effect, *(per_member(arm)[0] for arm in ARMS))
    assert gym(*opening, "takings by club").analysis is None


def test_a_period_limits_outcomes_and_keeps_every_member(gym):
    answer = gym("welcome offer A/B test on takings yesterday")
    ids = {row["member_id"] for row in gyms.members(arm="offer")}
    spent = sum(r["spend"] for r in gyms.visits(TODAY - timedelta(days=1)) if r["member_id"] in ids)
    assert effects_of(answer)[0]["value"] == pytest.approx(spent / len(ids))


def test_a_period_limits_units_that_date_their_own_outcomes(tmp_path):
    """A sale outside the period is no sale of nothing."""
    tables = f"""
        CREATE TABLE sales AS SELECT i AS id, DATE '{TODAY}' - (i // 100)::INT AS sold_on,
            if(i % 2 = 0, 'old', 'new') AS variant FROM range(500) t(i);
        CREATE TABLE lines AS SELECT i % 500 AS sale_id, i % 7 AS paid FROM range(1000) t(i)"""
    catalog = """
        tables: {sales: {key: [id]}}
        joins: [{many: lines.sale_id, one: sales.id}]
        metrics: {takings: {table: lines, sql: sum(lines.paid), time: sales.sold_on}}
        experiments: {till: {variant: sales.variant, control: old, metrics: [takings]}}"""
    make_project(tmp_path, tables, catalog).__exit__()
    with Chat(tmp_path) as chat:
        [effect] = effects_of(chat("A/B test results yesterday"))
    paid = [sale % 7 + (sale + 500) % 7 for sale in range(100, 200)]
    assert_is_welch(effect, paid[1::2], paid[::2])


def test_another_control_turns_the_effect_round(gym):
    [effect] = effects_of(gym("welcome offer A/B test with offer as control"))
    assert_is_welch(effect, renewals("plain"), renewals("offer"))


def test_a_sample_ratio_mismatch_comes_before_any_result(gym):
    answer = gym("reminder experiment results")
    counts = [len(gyms.members(wave=wave)) for wave in ("early", "late")]
    chance = pytest.approx(stats.chisquare(counts).pvalue, abs=0)
    assert answer.analysis["sample_ratio"] == {"p_value": chance, "mismatch": True}
    assert answer.text.startswith("Sample-ratio mismatch")
    assert answer.notices[0].startswith("Warning")


def test_a_planned_uneven_split_is_no_mismatch(gym):
    counts = [len(gyms.members(stage=stage)) for stage in ("early", "late")]
    chance = pytest.approx(stats.chisquare(counts, [0.6 * gyms.MEMBERS, 0.4 * gyms.MEMBERS]).pvalue)
    found = gym("staged launch experiment results").analysis["sample_ratio"]
    assert found == {"p_value": chance, "mismatch": False}


@pytest.mark.parametrize(
    ("text", "asker", "status", "reason"),
    [
        ("A/B test results", "admin", "clarify", "Which experiment"),
        ("welcome offer A/B test on typical stay", "admin", "clarify", "I cannot test"),
        ("welcome offer A/B test on median spend", "admin", "clarify", "I cannot test"),
        ("welcome offer A/B test on takings by month", "admin", "clarify", "not split or rank"),
        ("迎新优惠实验的单次消费按月", "admin", "clarify", "不能再拆分"),
        ("welcome offer A/B test on takings", "counter", "refused", "sees only totals"),
        ("welcome offer A/B test", "masked", "refused", "mask"),
    ],
)
def test_what_cannot_be_tested_says_why(gym, text, asker, status, reason):
    answer = gym(text, asker=asker)
    assert (answer.status, answer.analysis) == (status, None) and reason in answer.text


def test_an_experiment_whose_variant_is_hidden_is_not_offered(gym):
    assert set(gym("A/B test results", asker="outsider").options) == {"reminder", "staged launch"}


def test_cookie_cats_gives_its_known_result(shared_data, tmp_path):
    init_project(tmp_path / "project", shared_data / "cookie-cats")
    with Chat(tmp_path / "project") as chat:
        answer = chat("A/B test results")
    effects = {effect["metric"]: effect for effect in effects_of(answer)}
    assert answer.analysis["units"] == {"gate_30": 44_700, "gate_40": 45_489}
    assert [name for name, effect in effects.items() if effect["significant"]] == ["retention_7"]
    for name, known in (("retention_1", [0.4482, 0.4423]), ("retention_7", [0.1902, 0.1820])):
        assert [round(effects[name][key], 4) for key in ("control_value", "value")] == known
