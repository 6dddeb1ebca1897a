import json
from datetime import date

import pytest
from typer.testing import CliRunner

from steward.agent.saved.recipe.store import recipes
from steward.agent.tasks.answer import Question
from steward.bot.cli.recipes import app
from tests.support.projects import make_project

TABLES = """
CREATE TABLE loans (branch TEXT, genre TEXT, fee INT, fine INT, lent DATE);
INSERT INTO loans VALUES
  ('Hilltop', 'crime', 1, 9, '2024-01-05'), ('Hilltop', 'poetry', 2, 0, '2024-02-05'),
  ('Quayside', 'crime', 10, 0, '2024-01-07'), ('Quayside', 'poetry', 20, 5, '2024-02-09')
"""
CATALOG = """
today: 2024-03-10
metrics:
  fees: {table: loans, sql: sum(fee), time: lent}
  fines: {table: loans, sql: sum(fine), time: lent}
dimensions: {branch: {sql: loans.branch}, genre: {sql: loans.genre}}
cookbooks: {lending: {tables: loans, recipes: [branch check, fine total]}}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"]}]}
  clerk: {grants: [{tables: [loans], rows: branch = 'Quayside', columns: {fine: hidden}}]}
users: {admin: {roles: [owner]}, lee: {roles: [owner]}, quay: {roles: [clerk]}}
"""
FILE = """
name: month end
parameters: {period: {kind: period, default: last month}, least: {kind: number, default: 0}}
steps:
  - fees {period}
  - {ask: "fees by genre {period}", check: {adds_up_to: 1}}
  - sql: SELECT sum(fee) AS large FROM loans
      WHERE fee > :least AND lent BETWEEN :period_start AND :period_end
    check: {adds_up_to: 1, max: 25}
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with make_project(tmp_path_factory.mktemp("library"), TABLES, CATALOG, POLICY) as made:
        made.catalogs.values.replace("loans", "branch", ["Hilltop", "Quayside"])
        made.catalogs.values.replace("loans", "genre", ["crime", "poetry"])
        yield made


@pytest.fixture
def project(library):
    with library.state.begin() as connection:
        connection.exec_driver_sql("DELETE FROM recipes")
    return library


def chat(project, who, *messages):
    context = None
    for text in messages:
        answer = project.analyst.answer(Question(text, who, context=context))
        context = answer.context
    return answer


def cli(project, *arguments):
    return CliRunner().invoke(
        app, ["recipes", *map(str, arguments), "--project", str(project.root)]
    )


def share(project, *messages):
    assert "Saved as recipe" in chat(project, "admin", *messages).text
    newest = json.loads(cli(project, "list", "--json").output)[-1]["id"]
    assert cli(project, "approve", newest, "--as", "lee").exit_code == 0
    return newest


def rows(answer):
    return [set(evidence.rows) for evidence in answer.evidence]


def test_a_thread_becomes_a_recipe_with_parameters(project):
    chat(
        project,
        "admin",
        *("fees by genre last month", "only hilltop", "save this as a recipe called branch check"),
        *("fees for Hilltop", "add this to the branch check recipe"),
    )
    assert rows(chat(project, "admin", "run branch check")) == [{("poetry", 2)}, {(3,)}]
    for given in ("for Quayside in January 2024", "with branch = Quayside, period = January 2024"):
        answer = chat(project, "admin", f"run recipe branch check {given}")
        assert rows(answer) == [{("crime", 10)}, {(30,)}]
    assert rows(chat(project, "admin", "运行配方 branch check Quayside"))[1] == {(30,)}
    assert chat(project, "admin", "run recipe branch check for crime").status == "clarify"
    assert "uses: 4" in chat(project, "admin", "list recipes").text


def test_a_name_is_made_up_and_never_taken_over_unasked(project):
    saving = ("fees in Hilltop by genre last month", "save this as a recipe")
    assert "“fees by genre”" in chat(project, "admin", *saving).text
    other = ("fines", "save this as a recipe called Fees by genre")
    assert chat(project, "admin", *other).options == ("replace it",)
    chat(project, "admin", *other, "replace it")
    assert rows(chat(project, "admin", "run fees by genre")) == [{(14,)}]


def test_data_about_recipes_is_still_data(tmp_path):
    with make_project(tmp_path, "CREATE TABLE recipes AS SELECT 'soup' AS dish") as kitchen:
        assert rows(chat(kitchen, "admin", "list recipes")) == [{("soup",)}]
        assert "no recipe" in chat(kitchen, "admin", "list saved recipes").text


def test_others_get_what_was_reviewed_and_nothing_before(project):
    chat(project, "admin", "fees by branch", "save this as a recipe")
    assert chat(project, "lee", "run recipe fees by branch").status == "clarify"
    number = share(project, "fees by branch", "save this as a recipe")
    chat(project, "admin", "fines", "add this to recipe fees by branch")
    assert len(chat(project, "lee", "run recipe fees by branch").evidence) == 1
    assert rows(chat(project, "quay", "run recipe fees by branch")) == [{("Quayside", 30)}]
    assert chat(project, "lee", "delete recipe fees by branch").status == "refused"
    cli(project, "reject", number)
    assert chat(project, "lee", "run recipe fees by branch").status == "clarify"


def test_a_recipe_gives_away_no_hidden_name_or_value(project):
    share(project, "fees for hilltop", "save this as a recipe called branch check")
    share(project, "fines", "save this as a recipe called late money")
    share(project, "fees", "save this as a recipe called hilltop rivals")
    asked = ("list recipes", "show recipe branch check", "run recipe branch check", "run recipe x")
    said = [chat(project, "quay", text) for text in (*asked, "lending cookbook")]
    told = " ".join(a.model_dump_json(exclude={"trace", "context"}) for a in said).lower()
    assert "branch check" in said[-1].text and "needs branch" in said[2].text
    assert [word for word in ("hilltop", "late money", "fine") if word in told] == []
    hidden = chat(project, "quay", "run recipe late money")
    assert (hidden.text, hidden.options) == (said[3].text, said[3].options)
    assert rows(chat(project, "quay", "run recipe branch check for Quayside")) == [{(30,)}]
    assert "hilltop rivals" in chat(project, "lee", "list recipes").text


def test_a_file_mixes_questions_and_sql_and_its_checks_can_fail(project, tmp_path):
    (path := tmp_path / "recipe.yaml").write_text(FILE)
    number = cli(project, "add", path, "--as", "admin").output.split()[1]
    answer = chat(project, "admin", "run recipe month end")
    assert rows(answer)[2] == {(22,)} and "Warning" not in answer.text
    answer = chat(project, "admin", "run recipe month end with least = 5")
    assert "step 3 failed its check: it adds up to 20, and step 1 to 22" in answer.text
    assert "33 is above 25" in chat(project, "admin", "run recipe month end for 2024").text
    assert chat(project, "admin", "run month end with least = 0 OR 1=1").status == "clarify"
    path.write_text(cli(project, "show", number).output)
    assert cli(project, "add", path, "--as", "lee").exit_code == 0


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("['fees for {shop}']", "not under `parameters`"),
        ("[takings]", "takings"),
        ("[{sql: DELETE FROM loans}]", "not added"),
        ("[{sql: \"SELECT fee FROM loans WHERE genre = 'ana@example.com'\"}]", "personal data"),
    ],
)
def test_a_recipe_that_cannot_run_is_not_kept(project, tmp_path, steps, message):
    (path := tmp_path / "recipe.yaml").write_text(f"name: bad\nsteps: {steps}")
    assert message in str(cli(project, "add", path, "--as", "admin").exception)
    assert project.analyst.stores.recipes.every() == []


def test_a_saved_step_is_a_task_whose_period_moves(project):
    chat(project, "admin", "fees in Hilltop last month", "save this as a recipe called rent")
    [saved] = project.analyst.stores.recipes.every()
    assert (saved.spec.steps[0].ask, saved.spec.steps[0].task["period"]) == ((), "{period}")
    earlier = Question("run rent", "admin", today=date(2024, 2, 10))
    assert rows(project.analyst.answer(earlier)) == [{(1,)}]
    assert "where branch is {branch}" in chat(project, "admin", "show recipe rent").text


def test_a_parameter_with_no_place_in_a_task_still_works_from_a_file(project, tmp_path):
    (path := tmp_path / "recipe.yaml").write_text(
        "name: split\nparameters: {what: fees, count: {kind: number, default: 1}}\n"
        "steps: ['{what} by branch', 'top {count} genres by fees']"
    )
    assert cli(project, "add", path, "--as", "admin").exit_code == 0
    answer = chat(project, "admin", "run split with what = fines and count = 2")
    assert rows(answer) == [{("Hilltop", 9), ("Quayside", 5)}, {("poetry", 22), ("crime", 11)}]


def test_a_recipe_that_was_stored_as_sentences_means_what_it_meant(project):
    number = share(project, "fees for Quayside", "save this as a recipe called old")
    stored = {
        "name": "old",
        "parameters": {"branch": "Quayside", "period": {"kind": "period", "default": "last month"}},
        "steps": [{"ask": ["calculate fees we generated by genre {period}", "only {branch}"]}],
    }
    with project.state.begin() as connection:
        connection.execute(recipes.update().values(spec=json.dumps(stored)))
    assert rows(chat(project, "quay", "run recipe old")) == [{("poetry", 20)}]
    spec = project.analyst.stores.recipes.get(number).spec
    assert spec.steps[0].task["filters"][0]["values"] == ["{branch}"]
    assert rows(chat(project, "lee", "run old for Hilltop in January")) == [{("crime", 1)}]


def test_an_ingredient_has_its_history_as_far_as_the_asker_may_see(project):
    for sql in ("sum(fee + fine)", "sum(fee * 2)"):
        (project.catalog_folder / "catalog.yaml").write_text(CATALOG.replace("sum(fee)", sql))
        project.refresh()
    full = chat(project, "lee", "fees", "fees should exclude crime", "ingredient fees")
    assert "(version 1): SUM(fee)" in full.text and "(version 2): SUM(fee + fine)" in full.text
    assert "crime" in full.text.splitlines()[-1]
    cut = chat(project, "quay", "ingredient fees").text
    assert "(version 3): SUM(fee * 2)" in cut and "fine)" not in cut and "crime" not in cut
