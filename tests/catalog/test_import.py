import pytest

from steward.core.errors import ConfigError
from tests.support.projects import make_project

TABLES = """
CREATE TABLE teams (id INT, city TEXT, email TEXT);
CREATE TABLE games (id INT, team_id INT, goals INT, played DATE)
"""
GOOD = """
joins: [{many: games.team_id, one: teams.id}]
tables: {teams: {columns: {email: {pii: email}}}}
metrics: {goals: {table: GAMES, sql: sum(Goals), time: games.played}}
"""


@pytest.fixture
def project(tmp_path):
    with make_project(tmp_path, TABLES, GOOD) as made:
        yield made


def sync(project, text, name="catalog.yaml"):
    (project.catalog_folder / name).write_text(text)
    return project.catalogs.sync(project.catalog_folder)


def test_names_resolve_whatever_their_case(project):
    metric = project.catalogs.current().metric("goals")
    assert (metric.table, metric.sql) == ("games", 'SUM("games"."goals")')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "metrics: {m: {table: games, sql: sum(goal)}}",
            r"metrics\.m\.sql: unknown column 'goal'.*'goals'",
        ),
        (
            "metrics: {m: {table: game, sql: count(*)}}",
            "unknown table 'game'. Did you mean 'games'",
        ),
        ("metrics: {m: {table: games, sql: goals}}", "must aggregate"),
        ("metrics: {m: {table: teams, sql: sum(games.goals)}}", "no many-to-one join"),
        ("metrics: {a: {formula: b + 1}, b: {formula: a}}", "needs itself"),
        ("metrics: {m: {table: games, sql: count(*), synonym: [x]}}", "Did you mean 'synonyms'"),
        ("dimensions: {d: {sql: 'teams.city; DROP TABLE teams'}}", "one SQL expression"),
        ("timezone: Europe/Lisboa", "Did you mean 'Europe/Lisbon'"),
        ("today: {latest: nothing}", "not a metric"),
    ],
)
def test_a_mistake_is_named_and_the_last_version_stays(project, text, message):
    before = project.catalogs.current().version
    with pytest.raises(ConfigError, match=message):
        sync(project, text)
    assert project.catalogs.current().version == before


def test_two_people_may_not_define_one_metric_differently(project):
    with pytest.raises(ConfigError, match="also defined"):
        sync(project, "metrics: {goals: {table: games, sql: max(goals)}}", "other.yaml")


def test_a_persons_entry_beats_the_generated_one(project):
    sync(project, "metrics: {goals: {table: games, sql: max(goals)}}", "generated.yaml")
    assert project.catalogs.current().metric("goals").sql.startswith("SUM")


def test_an_older_version_stays_readable(project):
    older = project.catalogs.current()
    sync(project, "")
    assert project.catalogs.current().metric("goals") is None
    assert older.metric("goals")


def test_removing_a_pii_tag_unmasks_nothing(project):
    [warning] = sync(project, "")
    assert "stays masked" in warning
    assert project.catalogs.current().table("teams").column("email").pii == ("email",)
