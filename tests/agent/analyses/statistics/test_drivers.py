from statistics import mean

import pytest

from steward.agent.present.chart_image import render_png
from tests.support import gyms


def drivers_of(answer):
    assert answer.status == "answered", answer.text
    return {driver["name"]: driver for driver in answer.analysis["drivers"]}


@pytest.mark.parametrize(
    ("text", "asker", "rows", "caveat"),
    [
        ("what drives basket?", "admin", {}, "not proof of cause"),
        ("哪些因素影响单次消费", "south", {"club": "south"}, "不能证明因果"),
    ],
)
def test_only_the_planted_drivers_are_named(gym, text, asker, rows, caveat):
    answer = gym(text, asker=asker)
    found = drivers_of(answer)
    assert list(found) == ["minutes", "room"]
    assert {level["name"]: level["mean"] for level in found["room"]["levels"]} == pytest.approx(
        {
            room: mean(row["spend"] for row in gyms.visits(room=room, **rows))
            for room in ("weights", "pool")
        }
    )
    weights, pool = found["room"]["levels"]
    assert pool["shap"] - weights["shap"] == pytest.approx(5, abs=0.3)
    # The noise is 4 of a variance of 42.6, and cutting minutes into levels loses a little more.
    assert 0.82 < answer.analysis["r_squared"] < 0.91
    assert answer.analysis["held_out"] == pytest.approx(len(gyms.visits(**rows)) / 4, rel=0.1)
    assert caveat in answer.text
    assert render_png(answer.chart).startswith(b"\x89PNG")


def test_a_follow_up_narrows_the_rows(gym):
    levels = drivers_of(gym("what drives basket?", "only club west"))["room"]["levels"]
    assert sum(level["rows"] for level in levels) == len(gyms.visits(club="west"))


def test_noise_has_no_drivers(gym):
    answer = gym("what drives complaint rate?")
    assert drivers_of(answer) == {} and answer.chart is None


def test_a_suspect_that_does_not_matter_is_cleared(gym):
    assert "Towel shows no clear association" in gym("does towel affect basket?").text


def test_a_count_is_related_day_by_day(gym):
    answer = gym("what drives footfall?")
    levels = drivers_of(answer)["weekday"]["levels"]
    assert {level["name"] for level in levels[:2]} == {"Saturday", "Sunday"}


def test_hidden_and_masked_columns_are_no_features(gym):
    answer = gym("what drives basket?", asker="outsider")
    assert drivers_of(answer) == {}
    assert "minutes" not in answer.model_dump_json()
    assert not any("room" in each.sql for each in answer.evidence)


@pytest.mark.parametrize(
    ("text", "asker", "status", "reason"),
    [
        ("does minutes affect basket?", "outsider", "clarify", "I do not know"),
        ("does room affect basket?", "outsider", "clarify", "may be masked"),
        ("what drives basket?", "counter", "refused", "sees only totals"),
        ("what drives basket yesterday?", "admin", "refused", "too few matching rows"),
        ("what drives footfall in the last 60 days?", "admin", "refused", "too little history"),
    ],
)
def test_what_cannot_be_learned_says_why(gym, text, asker, status, reason):
    answer = gym(text, asker=asker)
    assert (answer.status, answer.analysis) == (status, None) and reason in answer.text
