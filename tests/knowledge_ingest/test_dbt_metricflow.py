"""Steward's rows beside those that MetricFlow gave on the two projects of its benchmark."""

import importlib
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

FOLDER = Path(__file__).parents[2] / "benchmarks" / "metricflow"
MODULES = ("seeds", "questions", "reference", "answers", "definitions", "differences", "stored")


@pytest.fixture(scope="module")
def benchmark():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FOLDER)
        yield SimpleNamespace(**{name: importlib.import_module(name) for name in MODULES})
    for name in MODULES:
        del sys.modules[name]


@pytest.fixture(scope="module", params=["gyms", "freight"])
def compared(request, benchmark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dbt")
    reference, asked = benchmark.stored.load(request.param, folder)
    questions = {str(each): each for each in benchmark.questions.questions_of(request.param)}
    with closing(benchmark.answers.Steward(folder, tmp_path_factory.mktemp("steward"))) as steward:
        assert not [text for text in steward.warnings if "Skipped" in text]
        return reference, {questions[w]: steward.result_of(questions[w]) for w in asked}


def test_each_row_is_metricflows_or_differs_by_a_listed_rule(benchmark, compared):
    reference, answers = compared
    verdicts = {
        str(question): benchmark.differences.verdict_on(question, ours, reference)
        for question, ours in answers.items()
    }
    assert {words: each.mismatch for words, each in verdicts.items() if each.mismatch} == {}
    assert len({question.kind for question in answers}) == 12


def test_no_rule_explains_a_wrong_figure(benchmark, compared):
    reference, answers = compared
    for question, ours in answers.items():
        *rows, (*groups, figure) = ours["rows"]
        wrong = {"rows": [*rows, [*groups, (figure or 0) + 0.5]]}
        assert benchmark.differences.verdict_on(question, wrong, reference).mismatch, question
