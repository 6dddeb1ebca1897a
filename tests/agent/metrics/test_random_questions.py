"""The compiler against a plain-Python evaluator, over random schemas, rows and questions.

For a longer run: `STEWARD_TEST_SEEDS=100-140 pytest tests/agent/metrics/test_random_questions.py`.
"""

import os
from collections import Counter

import pytest

from tests.support.postgres import fresh_database
from tests.support.random_metrics.trial import Trial

SEEDS = {"duckdb": range(2), "postgres": range(2, 3)}
QUESTIONS = 51  # for each seed: three of each kind of metric
if longer := os.environ.get("STEWARD_TEST_SEEDS"):
    SEEDS = dict.fromkeys(SEEDS, range(*map(int, longer.split("-"))))


@pytest.fixture(scope="module", params=SEEDS)
def outcomes(request, tmp_path_factory):
    found = []
    for seed in SEEDS[request.param]:
        folder = tmp_path_factory.mktemp("random")
        if request.param == "duckdb":
            found += Trial(seed).run(folder, QUESTIONS)
        else:
            with fresh_database(request.getfixturevalue("postgres_server")) as url:
                found += Trial(seed).run(folder, QUESTIONS, url)
    return found


def test_the_compiler_agrees_with_the_evaluator(outcomes):
    assert [str(outcome) for outcome in outcomes if outcome.verdict == "wrong"] == []
    # Declining everything, or asking only about empty periods, would agree too.
    right = [outcome for outcome in outcomes if outcome.verdict == "right"]
    assert len(right) > len(outcomes) / 2, Counter(outcome.verdict for outcome in outcomes)
    assert {outcome.kind for outcome in right} == {outcome.kind for outcome in outcomes}
    assert _features(right) == _features(outcomes)


def _features(outcomes):
    """Returns the askers, the grains and the parts of a question that occur."""
    questions = [outcome.question for outcome in outcomes]
    parts = ("groups", "filters", "compare", "share", "zone")
    return {
        *(question.asker for question in questions),
        *(question.grain for question in questions),
        *(part for part in parts for question in questions if getattr(question, part)),
    }
