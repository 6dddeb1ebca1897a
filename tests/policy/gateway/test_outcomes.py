"""However a query ends, the log has its outcome."""

import pytest

from steward.bot.service.conversations import Conversations
from steward.policy.request import QueryFailed, Refused, Request, SystemSubject
from tests.support.projects import make_project

SETUP = "CREATE TABLE pages AS SELECT repeat('a secret text ', 100) AS body FROM range(1000)"
POLICY = "{roles: {reader: {grants: [{tables: [pages]}]}}, users: {ann: {roles: [reader]}}}"


@pytest.fixture
def project(tmp_path):
    settings = "guard: {max_result_mb: 1}"
    with make_project(tmp_path, SETUP, policy=POLICY, settings=settings) as opened:
        yield opened


def outcome_of_last_query(project):
    query = project.audit.records(kind="query")[-1]
    [outcome] = [r for r in project.audit.records(kind="outcome") if r.refers_to == query.id]
    return outcome


def test_a_result_over_the_cap_is_refused_with_the_reason(project):
    with pytest.raises(Refused, match=r"larger than 1 MB.*fewer rows"):
        project.gateway.run("SELECT body FROM pages", Request("ann"))
    outcome = outcome_of_last_query(project)
    assert (outcome.outcome, outcome.rule) == ("refused", "large_result")

    answer = Conversations(project).ask("SELECT body FROM pages", "ann")
    assert (answer.status, answer.evidence) == ("refused", ())
    assert "larger than 1 MB" in answer.text


def test_the_cap_does_not_stop_a_smaller_result_or_an_ingest(project):
    assert len(project.gateway.run("SELECT left(body, 5) FROM pages", Request("ann")).rows) == 1000
    sample = project.gateway.run("SELECT body FROM pages", Request(SystemSubject("ingest")))
    assert len(sample.rows) == 1000


@pytest.mark.parametrize(
    ("error", "raised", "outcome"),
    [
        (MemoryError(), QueryFailed, "resources"),
        (ValueError("a secret text"), QueryFailed, "other"),
        (KeyboardInterrupt(), KeyboardInterrupt, "cancelled"),
    ],
)
@pytest.mark.parametrize(
    "step",
    [
        "steward.warehouse.fetching.cell_bytes",
        "steward.policy.gateway.gateway.scrub_rows",
        "steward.policy.gateway.records.outcome",
    ],
)
def test_a_query_that_dies_in_the_process_has_an_outcome(
    project, monkeypatch, step, error, raised, outcome
):
    def die(*_):
        raise error

    monkeypatch.setattr(step, die)
    with pytest.raises(raised) as caught:
        project.gateway.run("SELECT body FROM pages LIMIT 1", Request("ann"))
    assert "secret" not in str(caught.value)
    assert outcome_of_last_query(project).outcome == outcome
