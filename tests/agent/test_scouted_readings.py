"""On an unedited project the parser reads rightly or stops, and its doubts go to a model first."""

import json
import shutil

import duckdb
import pytest

from steward.bot.service.setup import init_project
from tests.support import hotels
from tests.support.model import finish, query, scripted_model

FILMS = """
CREATE TABLE studios (
    studio_id INT PRIMARY KEY, name TEXT, town TEXT, owner TEXT, staff INT, festival_title TEXT);
CREATE TABLE films (
    film_id INT PRIMARY KEY, title TEXT, studio_id INT REFERENCES studios, genre TEXT,
    shot_by TEXT, budget INT, staff INT, made_in TEXT, set_in TEXT);
CREATE TABLE festivals (festival_id INT PRIMARY KEY, studio_id INT REFERENCES studios, fee INT);
INSERT INTO studios VALUES
    (1, 'Arc', 'Ely', 'Ma', 10, 'Golden Reel'), (2, 'Bow', 'Rye', 'Mb', 20, 'Silver Reel');
INSERT INTO films VALUES
    (1, 'Dawn', 1, 'drama', 'Kim Oak', 5, 1, 'Peru', 'Chad'),
    (2, 'Dusk', 1, 'drama', 'Kim Oak', 9, 2, 'Chad', 'Peru'),
    (3, 'Noon', 2, 'comedy', 'Lee Ash', 7, 3, 'Peru', 'Chad'),
    (4, 'Fog', NULL, 'drama', 'Lee Ash', 1, 4, 'Peru', 'Chad'),
    (5, 'Mist', NULL, 'drama', 'Lee Ash', 2, 5, 'Peru', 'Chad'),
    (6, 'Rain', NULL, 'drama', 'Lee Ash', 3, 6, 'Peru', 'Chad');
INSERT INTO festivals VALUES (1, 1, 3), (2, 1, 4);
"""
CATALOG = """
metrics:
  spend: {table: films, sql: sum(budget), synonyms: [cost]}
  fees: {table: festivals, sql: sum(fee), synonyms: [cost]}
dimensions:
  lead: {sql: films.shot_by, synonyms: [boss]}
  holder: {sql: studios.owner, synonyms: [boss]}
"""
DOUBTS = ["total staff", "how many films in Peru", "total studio staff by genre"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("films") / "project"
    source = root.with_suffix(".duckdb")
    with duckdb.connect(source) as database:
        database.execute(FILMS)
    init_project(root, source)
    shutil.copytree(root, root.with_name("with_model"))
    return root


@pytest.fixture(scope="module")
def ask(root):
    with hotels.Chat(root) as chat:
        yield chat


@pytest.fixture(scope="module")
def with_model(root):
    root = root.with_name("with_model")
    (root / "catalog" / "films.yaml").write_text(CATALOG)
    with scripted_model() as model:
        settings = {"model": {"name": "stand-in", "base_url": model.url}}
        (root / "steward.yaml").write_text(json.dumps(settings))
        with hotels.Chat(root) as chat:
            yield chat, model


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("show all distinct genres for all films", [["comedy"], ["drama"]]),
        ("list the different genres of films with budget under 4", [["drama"]]),
        ("the title of the film whose budget is the largest", [["Dusk"]]),
        ("the title of the film whose budget is lowest", [["Fog"]]),
        ("the town and owner of the studio with the most films", [["Ely", "Ma", "Arc", 2]]),
        ("the studio whose number of films is the largest", [["Arc", 2]]),
        ("the titles of films shot by Kim Oak", [["Dawn"], ["Dusk"]]),
        ("for each genre what is the highest budget", [["drama", 9], ["comedy", 7]]),
        (
            "show studio details for the studio with owner Mb",
            [[2, "Bow", "Rye", "Mb", 20, "Silver Reel"]],
        ),
    ],
)
def test_it_reads_rightly(ask, question, expected):
    answer = ask(question)
    assert answer.status == "answered", answer.text
    assert [list(row) for row in answer.evidence[0].rows] == expected


@pytest.mark.parametrize(
    "question",
    [
        "what are the names of films",
        "what are the names of all films shot by Kim Oak",
        "what is the town of the festival Golden Reel",
        "list the distinct towns of films",
        "studios with more than 1 studio",
        "genre and highest budget",
    ],
)
def test_it_stops(ask, question):
    answer = ask(question)
    assert answer.status == "clarify", answer.text


@pytest.mark.parametrize("question", DOUBTS)
def test_with_no_model_the_person_settles_a_doubt(ask, question):
    assert ask(question).options
    assert ask(question, "1").status == "answered"


@pytest.mark.parametrize("question", DOUBTS)
def test_a_model_gets_the_doubt_first(with_model, question):
    chat, model = with_model
    model.replies = [query("SELECT max(budget) FROM films"), finish(1)]
    answer = chat(question)
    assert (answer.status, answer.model_calls) == ("answered", 2)


@pytest.mark.parametrize("question", ["cost", "spend by boss"])
def test_a_choice_between_definitions_stays_with_the_person(with_model, question):
    answer = with_model[0](question)
    assert (answer.status, answer.model_calls, len(answer.options)) == ("clarify", 0, 2)
