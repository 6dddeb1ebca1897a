"""From one person's correction to everyone's answers, and back."""

import pytest

from steward.audit.entry import Entry
from tests.support import hotels

HELD_OUT = {"question": "bookings", "sql": "SELECT count(*) FROM stays WHERE status <> 'void'"}
TAKINGS = "SELECT sum(amount) FROM stay_charges JOIN stays ON id = stay_id WHERE status <> 'void'"


@pytest.fixture
def ask(run):
    return lambda text, asker="admin", *more: run("ask", text, "--as", asker, "--json", *more).json


@pytest.fixture
def correct(run, ask):
    def marked_wrong(question, correction):
        answer = ask(question)
        run("feedback", answer["id"], "--as", "admin", "--down", "--correction", correction)
        return answer

    return marked_wrong


def test_from_thumbs_down_to_a_better_answer_for_another_and_back(
    run, ask, correct, golden, own_root, reference
):
    def takings(asker):
        return pytest.approx(ask("takings", asker)["evidence"][0]["rows"][0][0])

    north = "SELECT sum(amount)::DOUBLE FROM paid WHERE region = 'N'"
    before, after = (
        reference.execute(sql).fetchone()[0] for sql in (north, f"{north} AND kind <> 'spa'")
    )
    golden(HELD_OUT)
    bad = correct("takings", "takings should leave out spa")
    [fault] = run("quality", "inspect", "--json").json
    assert (fault["class"], fault["cases"][0]["answer_id"]) == ("definition", bad["id"])
    assert "propose 1` first" in run("improve", "promote", 1, "--as", "second").err

    assert run("improve", "propose", 1).status == 0
    assert run("eval", own_root / "evals/proposed/memory-1.yaml").status == 1
    assert run("improve", "check", 1).status == 0
    assert takings("north") == before

    assert run("improve", "promote", 1, "--as", "second", "--share", 100).status == 0
    assert takings("north") == after
    assert run("eval", own_root / "evals/memory-1.yaml").status == 0
    assert "everyone\tcatalog" in run("improve", "list").out

    assert run("improve", "rollback", 1).status == 0
    assert takings("north") == before
    with hotels.Chat(own_root) as chat:
        changes = chat.project.audit.records(kind="memory_change")
        assert {record.details["action"] for record in changes} == {"add", "approve", "withdraw"}


@pytest.mark.parametrize(
    ("correction", "held_out", "objection"),
    [
        ("takings should leave out spa", [], "no held-out cases"),
        ("takings should leave out spa", [{"question": "takings", "sql": TAKINGS}], "(wrong)"),
        ("by takings I mean nights sold", [HELD_OUT], "contradicts the catalog"),
    ],
)
def test_a_proposal_that_fails_a_check_is_not_promoted(
    run, correct, golden, correction, held_out, objection
):
    if held_out:
        golden(*held_out)
    correct("takings", correction)
    run("improve", "propose", 1)
    ran = run("improve", "promote", 1, "--as", "second")
    assert (ran.status, objection in ran.err) == (1, True), ran.err
    assert run("memory", "list", "--json").json[0]["approved_by"] is None


def test_a_sampled_question_is_proposed_unless_it_is_a_test_question(run, ask, golden):
    golden(HELD_OUT)
    fresh, known = ask("nights sold by channel"), ask("bookings")
    listed = run("improve", "sample").out
    assert fresh["id"] in listed
    run("improve", "confirm", fresh["id"])
    run("improve", "confirm", known["id"])
    typed = ask("SELECT count(*) AS n FROM stays")
    assert "its asker typed the SQL" in run("improve", "confirm", typed["id"]).err
    assert run("improve", "check", 1).status == 0
    assert "holds the test question" in run("improve", "check", 2).out


def test_a_canary_reaches_its_share_and_a_wider_one_keeps_them(own_root):
    with hotels.Chat(own_root) as chat:
        chat("takings should leave out spa")
        store, reached = chat.project.analyst.memory, []
        for share in (10, 50):
            store.approve(1, Entry("", "admin"), share)
            reached.append({n for n in range(400) if store.for_person(f"person {n}", "rule")})
    few, half = reached
    assert few < half
    assert (20 < len(few) < 60, 160 < len(half) < 240) == (True, True)


def test_online_measures_follow_what_people_did(run, ask, correct):
    run("feedback", ask("bookings")["id"], "--as", "admin", "--up")
    correct("takings", "takings should leave out spa")
    unclear = ask("bookings by town", "second", "--thread", "t")
    ask(unclear["options"][0], "second", "--thread", "t")
    ask("bookings", "stranger")
    found = run("quality", "online", "--json").json
    expected = {"questions": 4, "completion": 0.75, "success_after_clarifying": 1, "blocks": 1}
    expected |= {"satisfaction": 0.5, "correction_rate": 0.333, "failures": 0}
    assert {name: found[name] for name in expected} == expected
    assert 0 < found["p50_seconds"] <= found["p95_seconds"]


def test_the_terminal_counts_a_use_reads_as_text_and_forgets_the_case_too(
    run, correct, golden, own_root
):
    path = golden({"question": "takings", "sql": TAKINGS})
    run("eval", path)
    bad = correct("takings", "takings should leave out spa")
    assert "applied to 1 answer in 30 days, 0 marked wrong" in run("improve", "list").out
    trace = run("quality", "trace", bad["id"]).out
    assert ("measures: (metric: takings)" in trace, "{" in trace) == (True, False)

    run("improve", "propose", 1)
    run("memory", "approve", 1)
    run("eval", path)
    assert "  takings (admin): right -> wrong\n" in run("quality", "compare", 1, 2).out

    (other := own_root / "evals/proposed/memory-7.yaml").touch()
    run("memory", "forget", 1)
    assert list(other.parent.iterdir()) == [other]
