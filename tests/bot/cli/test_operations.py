import pytest

from tests.support.projects import make_project


@pytest.fixture
def project(tmp_path):
    with make_project(tmp_path, "CREATE TABLE orders AS SELECT 7 AS amount") as made:
        yield made


def test_pause_and_resume(steward, project):
    def run(*arguments):
        return steward(*arguments, "--project", project.root)

    def statuses():
        return [
            run(verb, "SELECT * FROM orders", "--as", "admin").status for verb in ("ask", "sql")
        ]

    (project.root / "cases.yaml").write_text(
        "- {question: number of orders, as: admin, sql: SELECT 1}"
    )
    assert run("pause", "--reason", "wrong totals").out.startswith("Paused")
    assert run("pause").out.startswith("Already paused")
    assert statuses() == [3, 3]
    assert "Run `steward resume`" in run("doctor").out
    assert run("eval", project.root / "cases.yaml").status == 0
    assert run("resume").out == "Resumed.\n"
    assert statuses() == [0, 0]

    switched = [each for each in project.audit.records() if each.kind in ("pause", "resume")]
    assert [(each.kind, each.note) for each in switched] == [
        ("pause", "wrong totals"),
        ("resume", ""),
    ]
    assert all(each.operator for each in switched)


def test_a_broken_catalog_does_not_stand_in_the_way(steward, project):
    (project.root / "catalog/catalog.yaml").write_text("tables: [")
    assert steward("pause", "--project", project.root).status == 0
    assert steward("expire", "--json", "--project", project.root).json["deleted"]["answers"] == 0
