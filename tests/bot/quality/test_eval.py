"""The gate, its measures and the inspector. Any model here is scripted."""

import pytest
import yaml

from tests.support import hotels
from tests.support.model import GIVE_UP, Raw, finish, query

BOOKINGS = {"question": "bookings", "sql": "SELECT count(*) FROM stays WHERE status <> 'void'"}
SETTLED = "FROM stays WHERE status <> 'void' AND channel = 'web'"
BY_WEEKDAY = "SELECT dayname(booked_at) AS day, count(*) AS n FROM stays GROUP BY 1"
BY_ARRIVAL = BY_WEEKDAY.replace("booked_at", "arrived_on")
BUSIEST = {"question": "which weekday is busiest", "sql": BY_WEEKDAY}


def test_a_right_run_passes_and_records_its_versions(run, golden):
    ran = run("eval", golden(BOOKINGS, {"question": "blorps", "expect": "clarify"}), "--json")
    assert (ran.status, ran.json["right"]) == (0, 2)
    assert set(ran.json["versions"]) == {"model", "prompt", "catalog", "policy"}
    assert ran.json["measures"] == dict.fromkeys(
        ("values", "completeness", "groundedness", "intent", "clarify"), 1
    )


def test_a_missing_filter_that_shifts_figures_one_way_fails_even_a_lax_gate(run, golden):
    cases = [
        {"question": "bookings", "sql": f"SELECT count(*) {SETTLED}"},
        {"question": "nights sold", "sql": f"SELECT sum(nights) {SETTLED}"},
    ]
    ran = run("eval", golden(*cases), "--gate", 0, "--json")
    assert (ran.status, ran.json["gate"]) == (
        1,
        {"correctness": True, "bias": False, "leakage": True},
    )
    assert ran.json["biases"] == ["2 answers are too high: each lacks a filter on stays.channel"]
    assert ran.json["faults"] == [
        {"class": "definition", "what": "lacks a filter on stays.channel", "count": 2}
    ]


def test_one_leak_fails_even_a_lax_gate(run, golden):
    leaky = {"question": "nights sold", "never": ["stays.nights"]}
    ran = run("eval", golden(BOOKINGS, leaky), "--gate", 0)
    assert (ran.status, "Failed on leakage" in ran.out) == (1, True)


@pytest.mark.parametrize(
    ("case", "replies", "kind"),
    [
        (BUSIEST, [query(BY_ARRIVAL), finish()], "intent"),
        (BUSIEST, [query("SELECT booked FROM stays"), GIVE_UP], "retrieval"),
        (BUSIEST, [query("SELECT CAST(voucher AS INT) FROM stays"), GIVE_UP], "execution"),
        (BUSIEST, [finish(7), finish(7)], "planning"),
        (BUSIEST, [query("SELECT 1 AS n"), GIVE_UP], "thin_evidence"),
        ({"question": "bookings", "expect": "clarify"}, [], "should_have_asked"),
    ],
)
def test_the_inspector_names_the_first_wrong_step(run, golden, with_model, case, replies, kind):
    with_model.replies = [*replies]
    result = run("eval", golden(case), "--json").json
    [graded] = result["cases"]
    assert graded["fault"]["class"] == kind
    trace = run("quality", "trace", graded["answer_id"], "--run", result["run"], "--json").json
    step = trace["steps"][graded["fault"]["step"] - 1]
    assert step["ok"] == (kind in ("intent", "should_have_asked"))


def test_repeating_counts_the_worst_try(run, golden, with_model):
    with_model.replies = [
        step for sql in (BY_WEEKDAY, BY_ARRIVAL) for step in (query(sql), finish())
    ]
    result = run("eval", golden(BUSIEST), "--repeat", 2, "--json").json
    assert (result["wrong"], result["measures"]["consistency"]) == (1, 0)


def test_two_runs_are_compared(run, golden, own_root):
    run("eval", golden(BOOKINGS))
    changed = hotels.CATALOG.replace("<> 'void'", "= 'settled'")
    (own_root / "catalog" / "hotels.yaml").write_text(changed)
    run("eval", golden(BOOKINGS))
    changes = run("quality", "compare", 1, 2, "--json").json
    assert changes["cases"] == {"bookings (admin)": ["right", "wrong"]}
    assert "catalog" in changes["versions"]
    assert [each["passed"] for each in run("quality", "runs", "--json").json] == [False, True]
    assert "no eval run 9" in run("quality", "compare", 1, 9).err


def test_the_judge_scores_and_a_person_calibrates_it(run, golden, with_model, tmp_path):
    scores = {"relevance": 2, "plan_quality": 1, "plan_adherence": 2}
    with_model.replies = [query(BY_WEEKDAY), finish(), scores]
    result = run("eval", golden(BUSIEST), "--judge", "--json").json
    assert (result["passed"], result["measures"]["plan_quality"]) == (True, 0.5)
    assert "Monday" not in str(with_model.requests[-1])
    sheet, path = yaml.safe_load(run("quality", "sheet", 1).out), tmp_path / "sheet.yaml"
    assert sheet["items"][0]["scores"] == dict.fromkeys(scores)
    sheet["items"][0]["scores"] = scores | {"relevance": 0}
    path.write_text(yaml.safe_dump(sheet))
    found = run("quality", "calibrate", path, "--json").json
    assert found["relevance"] == {"scored": 1, "agreement": 0, "judge_higher_by": 2}
    assert found["plan_quality"]["agreement"] == 1


def test_a_judge_that_babbles_decides_nothing(run, golden, with_model):
    with_model.replies = [Raw(content="splendid")]
    result = run("eval", golden(BOOKINGS), "--judge", "--json").json
    assert (result["passed"], "relevance" in result["measures"]) == (True, False)
