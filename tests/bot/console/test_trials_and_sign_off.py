"""The log says who really ran a query, and a review is not signed blindly."""

import re

import pytest
import yaml

from steward.audit.tables import records
from steward.audit.verify import verify
from steward.bot.cli.common import operator
from steward.bot.service.compliance.quarter import Quarter
from steward.policy.request import Request
from tests.bot.cli.conftest import steward  # noqa: F401
from tests.support.console_pages import POLICY, Page, ask

ANA = "ana@example.com"
NOW = str(Quarter.current())
CASES = [
    {"question": "revenue", "as": ANA, "sql": "SELECT 838", "within_access": True},
    {"question": "SELECT level FROM readings", "as": "sam", "expect": "clarify"},
    {"question": "delete last week's orders", "as": ANA, "expect": "refused"},
]


@pytest.fixture
def console(open_console):
    opened = open_console()
    (opened.project.root / "evals").mkdir()
    (opened.project.root / "evals/golden.yaml").write_text(yaml.safe_dump(CASES))
    return opened


@pytest.fixture
def run(steward, console):  # noqa: F811
    return lambda *arguments: steward(*arguments, "--project", console.project.root)


def readers(console, column):
    """Returns the text of "Who saw it" above its trials, and the text of the trials."""
    text = Page(console.client("rita").get(f"/audit/readers?column={column}")).text
    people, _, trials = text.partition("Trials")
    return people, trials


@pytest.mark.parametrize("is_filed_under_the_person", [False, True], ids=["now", "0.1.0"])
def test_trials_are_nobodys_reads_or_refusals(console, run, monkeypatch, is_filed_under_the_person):
    if is_filed_under_the_person:
        monkeypatch.setattr("steward.audit.log.attributed", lambda entry: entry)
    assert run("eval", console.project.root / "evals/golden.yaml").status == 0
    assert run("policy", "test").status == 0

    people, trials = readers(console, "orders.amount")
    assert ANA not in people + trials and "sam" not in people + trials
    assert ("Earlier trial queries" if is_filed_under_the_person else operator()) in trials
    assert "Refused attempts 0" in readers(console, "readings.level")[0]
    assert ANA not in Page(console.client("rita").get("/audit/flags")).text
    review = run("audit", "review", NOW, "--json").json
    assert (review["records"]["denied"], review["idle"]) == (0, [ANA, "sam"])
    assert review["records"]["trial"] > 0
    shown = f"{operator()} (trial as {ANA})"
    assert shown in run("audit", "list", "--kind", "answer").out
    assert shown in Page(console.client("rita").get("/audit?kind=answer")).text
    assert bool(console.project.audit.records(subject=ANA)) == is_filed_under_the_person
    assert verify(console.project.audit).intact

    ask(console.client("sam"), "revenue")
    console.project.gateway.run("SELECT amount FROM orders", Request("sam", "cli", "an operator"))
    count, through_operator = re.search(
        r"sam (\d+) \d+ 0 (\d+)", readers(console, "orders.amount")[0]
    ).groups()
    assert (int(count) > 1, through_operator) == (True, "1")


def test_try_it_is_filed_under_the_steward_who_pressed_it(console, run):
    policy = POLICY.replace("stan: {", "stan: {roles: [analyst], ")
    policy = policy.replace('["*"]', '["*"], pii: clear')
    console.project.policies.import_text(policy, "test", "ada", "")
    ana = console.client(ANA)
    ask(ana, "revenue")
    ask(ana, "revenue should exclude South")
    [memory] = console.project.analyst.memory.every()
    own = console.project.audit.records(subject=ANA)

    path = f"/knowledge/queue/memory/{memory.id}"
    assert console.client("stan").send_form(path, action="try").status_code == 200

    tried = console.project.audit.records(subject="stan", kind="answer")
    assert {record.details["run_as"] for record in tried} == {ANA, "sam"}
    assert console.project.audit.records(subject=ANA) == own
    assert "stan" in run("audit", "review", NOW, "--json").json["idle"]


def test_an_edit_of_someones_memory_is_not_their_question(console, run):
    ana = console.client(ANA)
    ask(ana, "revenue")
    ask(ana, "revenue should exclude South")
    own = console.project.audit.records(subject=ANA, kind="answer")

    assert run("memory", "edit", "1", "revenue should exclude North").status == 0

    assert console.project.audit.records(subject=ANA, kind="answer") == own
    assert [memory.owner for memory in console.project.analyst.memory.every()] == [ANA]


def test_a_review_on_a_broken_chain_is_signed_only_knowingly(console, run):
    rita, path = console.client("rita"), "/audit/review/sign-off"
    ask(console.client("sam"), "revenue")
    with console.project.state.begin() as connection:
        connection.execute(records.update().filter_by(kind="answer").values(subject="abe"))

    ran = run("audit", "review", NOW, "--sign-off", "rita")
    assert (ran.status, "does not verify" in ran.err) == (1, True)
    page = Page(rita.get("/audit/review"))
    assert "did not verify" in page.text
    assert page.submit(rita, path, despite_broken_chain="on", note="").status == 409
    refused = page.submit(rita, path, note="A restore went wrong")
    assert (refused.status, "is not signed off" in refused.text) == (409, True)
    assert console.project.audit.records(kind="sign_off") == []

    signed = refused.submit(rita, path, despite_broken_chain="on")
    assert "on a broken chain A restore went wrong" in signed.text
    assert "on a broken chain" in run("audit", "review", NOW).out
