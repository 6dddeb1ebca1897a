import re
import shutil

import pytest
import yaml

from tests.support import hotels
from tests.support.model import GIVE_UP, scripted_model


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return hotels.build(tmp_path_factory.mktemp("cli") / "project")


@pytest.fixture
def run(steward, built, tmp_path):
    root = shutil.copytree(built, tmp_path / "project")

    def command(*arguments):
        return steward(*arguments, "--project", root)

    command.root = root
    return command


def test_the_json_has_the_documented_fields(run):
    answer = run(
        "ask", "bookings by month last year", "--as", "admin", "--today", "2024-06-01", "--json"
    ).json
    assert {"id", "status", "text", "route", "model_calls", "delivery", "options"} < set(answer)
    assert set(answer["evidence"][0]) == {
        "sql",
        "executed_sql",
        "columns",
        "rows",
        "truncated",
        "audit_id",
    }
    assert answer["evidence"][0]["rows"][0][0] == "2023-01-01"
    assert run("audit", "verify", "--receipt", answer["receipt"]).status == 0


@pytest.mark.parametrize(
    ("question", "asker", "status"),
    [("takings by town", "admin", 0), ("delete the stays", "admin", 3), ("takings", "nobody", 3)],
)
def test_exit_status(run, question, asker, status):
    assert run("ask", question, "--as", asker).status == status


def test_a_broken_catalog_is_a_short_message(run):
    (run.root / "catalog" / "more.yaml").write_text("metrics: [")
    ran = run("ask", "takings", "--as", "admin")
    assert (ran.status, "more.yaml" in ran.err, "Traceback" in ran.err) == (2, True, False)


def test_a_timeout_names_the_setting(run):
    (run.root / "steward.yaml").write_text("warehouse: {timeout_seconds: 0.2}")
    slow = "SELECT sum(a.id * b.id + c.id * d.id) FROM stays a, stays b, stays c, stays d"
    ran = run("ask", slow, "--as", "admin")
    assert (ran.status, "timeout_seconds" in ran.out) == (1, True)


def test_from_a_correction_to_everyones_answer_and_back(run):
    def takings(person):
        return run("ask", "takings", "--as", person, "--json").json

    first = takings("admin")
    run(
        "feedback",
        first["id"],
        "--as",
        "admin",
        "--down",
        "--correction",
        "takings should leave out spa",
    )
    corrected = takings("admin")["evidence"][0]["rows"]
    assert corrected != first["evidence"][0]["rows"] == takings("second")["evidence"][0]["rows"]
    [memory] = run("memory", "list", "--json").json
    assert run("memory", "approve", memory["id"]).status == 0
    assert takings("second")["evidence"][0]["rows"] == corrected
    assert run("memory", "forget", memory["id"]).status == 0
    assert takings("admin")["evidence"][0]["rows"] == first["evidence"][0]["rows"]


def test_feedback_on_someone_elses_answer_is_an_error(run):
    answer = run("ask", "takings", "--as", "admin", "--json").json
    assert run("feedback", answer["id"], "--as", "second", "--up").status == 2


def test_the_olist_golden_questions(steward, shared_data, tmp_path):
    examples, root = shared_data.parent / "examples" / "olist", tmp_path / "olist"
    assert steward("init", root, "--from", shared_data / "olist").status == 0
    by_seller_state = (
        "SELECT seller_state, sum(price) FROM olist_order_items_dataset "
        "JOIN olist_sellers_dataset USING (seller_id) GROUP BY 1"
    )
    settled = {"olist_orders_dataset": {"settled": {"void_rows:order_status": False}}}
    (root / "catalog" / "settled.yaml").write_text(yaml.safe_dump({"tables": settled}))
    scouted = root / "evals" / "scouted.yaml"
    case = {"question": "total price by seller state", "as": "admin", "sql": by_seller_state}
    scouted.write_text(yaml.safe_dump([case]))
    assert steward("eval", scouted, "--project", root).status == 0
    (root / "catalog" / "settled.yaml").unlink()
    shutil.copy(examples / "catalog.yaml", root / "catalog")
    steward("policy", "import", examples / "policy.yaml", "--project", root)
    ran = steward("eval", examples / "questions.yaml", "--project", root)
    assert ran.status == 0, ran.out


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        (
            {"question": "stays by status", "sql": "SELECT count(*), status FROM stays GROUP BY 2"},
            "right",
        ),
        ({"question": "bookings", "sql": "SELECT count(*) FROM stays"}, "wrong"),
        (
            {
                "question": "stays by status",
                "sql": "SELECT status, count(*) FROM stays GROUP BY 1 ORDER BY 2",
            },
            "wrong",
        ),
        ({"question": "bookings", "expect": "clarify"}, "wrong"),
        ({"question": "income", "sql": "SELECT 1"}, "declined"),
        ({"question": "list guests", "never": ["Guests.Email"]}, "leak"),
        ({"question": "list guests", "never": ["guests.email"], "as": "north"}, "right"),
    ],
)
def test_eval_grades_and_gates(run, case, verdict):
    file = run.root / "evals" / "cases.yaml"
    file.write_text(yaml.safe_dump([{"as": "admin"} | case]))
    ran = run("eval", file, "--json")
    assert (ran.json["cases"][0]["verdict"], ran.status) == (verdict, int(verdict != "right"))


@pytest.mark.parametrize(
    "case", [{}, {"never": ["guests.emial"]}, {"sql": "SELECT nope FROM stays"}]
)
def test_a_golden_case_that_cannot_fail_is_an_error(run, case):
    file = run.root / "evals" / "cases.yaml"
    file.write_text(yaml.safe_dump([{"question": "bookings", "as": "admin"} | case]))
    assert run("eval", file).status == 2


def test_a_question_that_the_model_gave_up_on_can_be_traced(run, monkeypatch):
    with scripted_model() as model:
        monkeypatch.setenv("STEWARD_MODEL", "scripted")
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        model.replies += [*[GIVE_UP] * 5]
        ran = run("ask", "are stays oddly uneven across seasons?", "--as", "admin")
    (answer_id,) = re.findall(r"^Answer (\w+)", ran.out, re.MULTILINE)
    assert "chose: write answer" in run("quality", "trace", answer_id).out
