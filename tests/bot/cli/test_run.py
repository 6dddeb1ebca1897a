import json
import shutil

import pytest

from tests.support import hotels


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return hotels.build(tmp_path_factory.mktemp("run") / "project")


@pytest.fixture
def run(steward, built, tmp_path):
    root = shutil.copytree(built, tmp_path / "project")
    return lambda *arguments: steward(*arguments, "--project", root)


def test_a_saved_task_runs_as_another_person_on_another_day(run, tmp_path):
    asked = run("ask", "bookings last month", "--as", "admin", "--today", "2025-01-09", "--json")
    (file := tmp_path / "task.json").write_text(json.dumps(asked.json["task"]), encoding="utf-16")
    on_that_day = ("--as", "north", "--today", "2024-06-03")
    ran = run("run", file, *on_that_day, "--json").json
    expected = run("ask", "bookings in May 2024", *on_that_day, "--json").json
    assert ran["evidence"][0]["rows"] == expected["evidence"][0]["rows"]
    assert "Read as: bookings, in May 2024." in run("run", file, *on_that_day).out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"kind": "query", "measure": []}', "query.measure: Extra inputs"),
        ('{"kind": "poem"}', "'forecast'"),
        ("kind: query", "not JSON"),
        ("[" * 50_000, "not JSON"),
        (" " * 200_000, "at most"),
    ],
    ids=["key", "kind", "yaml", "deep", "large"],
)
def test_a_file_that_holds_no_task_is_bad_usage(run, tmp_path, content, cause):
    (file := tmp_path / "task.json").write_text(content)
    done = run("run", file, "--as", "admin")
    assert done.status == 2 and cause in done.err


def test_the_schema_names_every_kind(steward):
    kinds = steward("run", "--schema").json["discriminator"]["mapping"]
    assert {"query", "sql", "forecast"} <= kinds.keys()


def test_a_batch_gives_one_answer_for_each_line(run, tmp_path):
    in_thread = {"as": "admin", "thread": 7, "today": "2024-06-03"}
    lines = [
        json.dumps({"question": "bookings last month", "id": "mine"} | in_thread),
        "not json",
        "",
        json.dumps({"question": "bookings", "as": "admin", "today": "soon"}),
        json.dumps({"question": "bookings", "as": "stranger"}),
        json.dumps({"question": "by channel"} | in_thread),
    ]
    (file := tmp_path / "questions.jsonl").write_text("\n".join(lines))
    done = run("ask", "--batch", file, "--json")
    answers = [json.loads(line) for line in done.out.splitlines()]
    statuses = [answer["status"] for answer in answers]
    assert (done.status, statuses) == (0, ["answered", "failed", "failed", "refused", "answered"])
    assert answers[2]["text"].startswith("Line 4: today")
    assert answers[4]["reading"] == "bookings by channel, in May 2024"
