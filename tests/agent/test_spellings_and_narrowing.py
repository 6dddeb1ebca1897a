"""A task and a recipe take a value as the words would, and "only" never changes the figure."""

import pytest

from steward.agent.tasks.answer import Question
from steward.agent.turn.handlers import TASKS
from tests.support.projects import make_project

TABLES = """
CREATE TABLE parcels (town TEXT, weight INT, fee INT);
INSERT INTO parcels VALUES ('Évora', 1, 1), ('Evora', 5, 10), ('Braga', 5, 100)
"""
CATALOG = """
metrics: {postage: {table: parcels, sql: sum(fee)}}
dimensions: {town: {sql: parcels.town}}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with make_project(tmp_path_factory.mktemp("parcels"), TABLES, CATALOG) as made:
        made.catalogs.values.replace("parcels", "town", ["Évora", "Evora", "Braga"])
        yield made


def chat(project, *messages):
    context = None
    for text in messages:
        answer = project.analyst.answer(Question(text, "admin", context=context))
        context = answer.context
    return answer


def test_a_tasks_value_matches_with_and_without_accents(project):
    filters = [{"field": {"name": "town"}, "values": ["evora"]}]
    task = {"kind": "query", "measures": [{"metric": "postage"}], "filters": filters}
    answer = project.analyst.run(Question("", "admin"), TASKS.validate_python(task))
    assert answer.evidence[0].rows == chat(project, "postage in evora").evidence[0].rows == ((11,),)


def test_a_recipes_value_is_replaced_in_every_spelling(project):
    chat(project, "postage in evora", "save this as a recipe called post")
    assert chat(project, "run post").evidence[0].rows == ((11,),)
    assert chat(project, "run post with town = Braga").evidence[0].rows == ((100,),)


def test_only_never_swaps_the_figure(project):
    answer = chat(project, "postage by town", "only parcels with weight over 3")
    assert answer.evidence[0].rows == (("Braga", 100), ("Évora", 10))
    assert chat(project, "postage by town", "only Braga").evidence[0].rows == (("Braga", 100),)
