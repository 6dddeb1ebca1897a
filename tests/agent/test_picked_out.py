"""Questions that pick something out by one figure and ask for another thing about it."""

import duckdb
import pytest

from steward.bot.service.setup import init_project
from tests.support import hotels

LEAGUE = """
CREATE TABLE teams (team_id INT PRIMARY KEY, name TEXT, town TEXT);
CREATE TABLE players (
    player_id INT PRIMARY KEY, name TEXT, team_id INT REFERENCES teams, wage INT);
CREATE TABLE goals (goal_id INT PRIMARY KEY, player_id INT REFERENCES players);
INSERT INTO teams VALUES (1, 'Otters', 'Ely'), (2, 'Herons', 'Rye'), (3, 'Voles', 'Looe');
INSERT INTO players VALUES
    (1, 'Pa', 1, 600), (2, 'Pb', 1, 500), (3, 'Pc', 2, 900), (4, 'Pd', 1, 70);
INSERT INTO goals VALUES (1, 1), (2, 1), (3, 1), (4, 2), (5, 3), (6, 3);
"""


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    root = tmp_path_factory.mktemp("league") / "project"
    source = root.with_suffix(".duckdb")
    with duckdb.connect(source) as database:
        database.execute(LEAGUE)
    init_project(root, source)
    with hotels.Chat(root) as chat:
        yield chat


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many goals did the player with the highest wage have", [["Pc", 2, 900]]),
        ("how many goals does the team with the most players have", [["Otters", 4, 3]]),
        ("how many goals did players have", [[6]]),
        ("team of the player with the highest wage", [["Herons", "Pc", 900]]),
        ("what is the team of the player with the most goals", [["Otters", "Pa", 3]]),
        ("teams of players with more than 1 goals", [["Otters", "Pa", 3], ["Herons", "Pc", 2]]),
        ("town of the team with the most players", [["Ely", "Otters", 3]]),
        ("name of the player with the most goals", [["Pa", 3]]),
        ("names of players with fewer than 2 goals", [["Pb", 1], ["Pd", 0]]),
        ("names of teams with fewer than 1 players", [["Voles", 0]]),
    ],
)
def test_what_is_asked_for_is_shown(league, question, rows):
    answer = league(question)
    assert answer.status == "answered", answer.text
    assert hotels.plain(answer.evidence[0].rows) == hotels.plain(rows)


@pytest.mark.parametrize(
    "question",
    [
        "number of players with the highest wage",
        "how many players have the highest wage",
        "goals of the player with the highest wage",
        "players in the team with the most goals",
    ],
)
def test_a_ranking_that_would_drop_the_question_is_asked_back(league, question):
    answer = league(question)
    assert (answer.status, answer.evidence) == ("clarify", ())


def test_the_sentence_has_the_figure_that_was_asked_for(league):
    text = league("number of goals for the player with the highest wage").text
    assert text.endswith("for Pc, number of goals came to 2.")
