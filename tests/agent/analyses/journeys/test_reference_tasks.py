"""Questions about the catalog itself, as tasks."""

import pytest

from tests.agent.analyses.journeys.test_tasks import rows, run


@pytest.mark.parametrize(
    ("question", "task"),
    [
        ("what else can I ask?", {"kind": "help"}),
        ("list tables", {"kind": "find_data"}),
        ("which table has data about docks?", {"kind": "find_data", "topic": "docks"}),
        ("what can I ask about fees", {"kind": "find_data", "topic": "fees", "show": "questions"}),
        ("how is fare calculated?", {"kind": "define", "name": "fare"}),
        (
            "who owns the hires table?",
            {"kind": "define", "name": "hires", "about": "owner", "prefer": "table"},
        ),
        ("lineage of takings", {"kind": "define", "name": "takings", "about": "lineage"}),
        ("ingredient trips", {"kind": "define", "name": "trips", "about": "history"}),
    ],
)
def test_a_question_is_read_into_a_task_that_gives_the_same_answer(ask_duckdb, question, task):
    answer = ask_duckdb(question)
    assert (answer.status, answer.task) == ("answered", task)
    assert run(ask_duckdb, task).text == answer.text


@pytest.mark.parametrize("question", ["what is takings", "what are trips by zone", "营业额是什么"])
def test_a_question_for_a_figure_is_left_to_the_query(ask_duckdb, question):
    assert ask_duckdb(question).task["kind"] == "query"


@pytest.mark.parametrize("aside", ["define fare", "list tables", "what can I ask"])
@pytest.mark.parametrize("question", ["takings", "retention"])
def test_a_follow_up_skips_over_them(ask_duckdb, question, aside):
    assert rows(ask_duckdb(question, aside, "by zone")) == rows(ask_duckdb(f"{question} by zone"))


@pytest.mark.parametrize("about", ["meaning", "owner", "lineage", "history"])
def test_a_hidden_metric_looks_like_none(ask_duckdb, about):
    hidden, unknown = (
        run(ask_duckdb, {"kind": "define", "name": name, "about": about}, "no_actions")
        for name in ("takings", "walrus")
    )
    assert hidden.status == "clarify"
    assert hidden.text.replace("takings", "walrus") == unknown.text
