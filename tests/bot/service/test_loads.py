"""A bad load keeps the good data, and the last load can be undone."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from steward.bot.cli.main import app
from steward.bot.service.ingest import ingest, undo
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.core.errors import ConfigError, StewardError
from steward.knowledge_ingest.update import Update
from steward.policy.request import Refused, Request
from tests.support.killing import copies_at_each_step

POLICY = """
roles: {reader: {grants: [{tables: ["*"]}]}}
users: {kim: {roles: [reader]}}
"""


def sales(rows, note="plain"):
    return "id,note,amount\n" + "".join(f"{n},{note},10\n" for n in range(1, rows + 1))


@pytest.fixture
def write(tmp_path):
    def written(text, name="sales.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return written


@pytest.fixture
def root(tmp_path, write):
    (tmp_path / "project").mkdir()
    write(POLICY, "project/policy.yaml")
    init_project(tmp_path / "project", write(sales(20)))
    return tmp_path / "project"


def value(project, sql="SELECT sum(amount) FROM sales"):
    return project.gateway.run(sql, Request("kim")).rows[0][0]


def read(root, *sql):
    with Project(root) as project:
        project.refresh()
        return value(project, *sql)


def steward(root, *arguments):
    """The command's standard output. Its error is raised."""
    arguments = [*map(str, arguments), "--project", str(root)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_stop_confirm_undo_and_redo_under_an_open_project(root, write):
    with Project(root) as server:
        for text in (sales(20)[:-8], sales(0), sales(10)):
            with pytest.raises(ConfigError, match=r"(?s)sales.csv.*Nothing was loaded.*--confirm"):
                steward(root, "ingest", write(text))
            assert value(server) == 200
        with pytest.raises(ConfigError, match="no load to undo"):
            steward(root, "ingest", "--undo")
        for _ in range(2):  # the second changes nothing, so it is not the load to undo
            steward(root, "ingest", write(sales(10)), "--confirm")
        assert value(server) == 100
        assert json.loads(steward(root, "ingest", "--undo", "--json"))["rows"] == {"sales": 20}
        assert value(server) == 200
        with pytest.raises(ConfigError, match="no load to undo"):
            steward(root, "ingest", "--undo")
        steward(root, "ingest", "--redo")
        assert value(server) == 100
        steward(root, "ingest", "--undo")
        assert value(server) == 200


def test_a_cut_file_makes_no_project_unless_confirmed(tmp_path, write):
    cut = write(sales(20)[:-8])
    with pytest.raises(ConfigError, match="looks cut short"):
        steward(tmp_path / "new", "init", "--from", cut)
    assert not (tmp_path / "new").exists()
    assert "sales (20)" in steward(tmp_path / "new", "init", "--from", cut, "--confirm")


def test_the_answers_to_a_second_download(root, write):
    second = write(sales(22), "sales-1.csv")
    with pytest.raises(ConfigError, match="--table 'sales'"):
        steward(root, "ingest", second)
    steward(root, "ingest", second, "--table", "sales")
    assert read(root) == 220
    assert "sales-1 (22)" in steward(root, "ingest", second, "--separate")
    assert "Removed: sales-1" in steward(root, "ingest", "--undo")


def test_a_listed_source_that_is_cut_fails_alone_and_an_undo_holds(root, write):
    with (root / "steward.yaml").open("a") as settings:
        settings.write("ingest: {sources: [../sales.csv, ../cities.csv]}\n")
    write(sales(5))
    write("city,people\nOslo,1\n", "cities.csv")
    found = ingest(root)
    assert found.rows == {"cities": 1, "sales": 20}
    assert "from 20 row(s) to 5" in found.errors[0]
    assert ingest(root, confirmed=True).rows["sales"] == 5
    undo(root)
    assert ingest(root).rows["sales"] == 20


def test_an_undo_keeps_every_tag(root, write):
    ingest(root, write(sales(20, "kim@example.com")))
    assert undo(root).pii == {"sales.note": "email"}
    assert read(root, "SELECT max(note) FROM sales") == "***"


def test_an_undo_brings_back_declared_joins_and_lineage(tmp_path, write):
    with closing(sqlite3.connect(tmp_path / "s.db")) as source:
        source.executescript("""
            CREATE TABLE a (n INT PRIMARY KEY); CREATE TABLE b (via INT REFERENCES a, x INT);
            INSERT INTO a VALUES (4); INSERT INTO b VALUES (4, 1), (4, 2);
            CREATE VIEW v AS SELECT x FROM b;
        """)
    init_project(root := tmp_path / "p", tmp_path / "s.db")
    before = (root / "catalog/generated.yaml").read_text()
    assert "b.via" in before
    (tmp_path / "new").mkdir()
    write("via,x\n8,1\n9,2\n", "new/b.csv")
    write("x\n5\n6\n", "new/v.csv")
    assert ingest(root, tmp_path / "new").joins == 0
    undo(root)
    assert (root / "catalog/generated.yaml").read_text() == before
    with Project(root) as project:
        assert project.catalogs.current().table("v").lineage == ("b",)


def test_a_kill_at_any_step_of_a_load(root, write, tmp_path):
    ingest(root, write(sales(21)))
    new = write(sales(30, "kim@example.com").replace("id,", "number,"))
    with copies_at_each_step(root, tmp_path / "left") as (copies, _):
        ingest(root, new)
    totals = []
    for left in copies:
        totals.append(read(left))
        assert read(left, "SELECT max(note) FROM sales") in ("plain", "***", "***@example.com")
        ingest(left)
        assert read(left) == totals[-1]
        assert read(left, f"SELECT count({'id' if totals[-1] == 210 else 'number'}) FROM sales")
        undo(left)
        assert read(left) == {210: 200, 300: 210}[totals[-1]]
    assert totals == sorted(totals)
    assert set(totals) == {210, 300}


def test_an_undo_after_a_stopped_load_goes_no_further_back(root, write):
    def stop(step, *_):
        if step == "Writing the catalog":
            raise KeyboardInterrupt

    ingest(root, write(sales(21)))
    with pytest.raises(KeyboardInterrupt):
        ingest(root, write(sales(30)), stop)
    assert undo(root).rows == {"sales": 21}


def test_a_query_that_a_load_overtakes_reads_the_new_data_under_its_tags(root, write, monkeypatch):
    with Project(root) as server:
        append, waiting = server.audit.append, [write(sales(20, "kim@example.com"))]

        def load_meanwhile(*entry):
            if waiting:
                ingest(root, waiting.pop())
            return append(*entry)

        monkeypatch.setattr(server.audit, "append", load_meanwhile)
        assert value(server, "SELECT substr(max(note), 1, 3) FROM sales") == "***"


def test_a_load_that_fails_after_publishing_puts_the_catalog_back(root, write, monkeypatch):
    def fail(_):
        raise StewardError("The state database is busy.")

    monkeypatch.setattr(Update, "add_sql", fail)
    with pytest.raises(StewardError, match="busy"):
        ingest(root, write(sales(30).replace("amount", "price")))
    with Project(root) as project:
        assert (project.refresh(), value(project)) == ([], 200)


def test_an_undo_opens_no_column_that_came_back(tmp_path, write):
    def staff(column):
        return write(f"id,{column}\n1,91000\n2,47500\n", "staff.csv")

    def policy(column):
        return POLICY.replace(
            "]}]}}", f"]}}], deny: [{{tables: [staff], columns: [{column}]}}]}}}}"
        )

    (root := tmp_path / "p").mkdir()
    write(policy("salary"), "p/policy.yaml")
    init_project(root, staff("salary"))
    ingest(root, staff("pay"))
    with Project(root) as project:
        project.policies.import_text(policy("pay"), "new.yaml", "admin", "Follow the rename")
    undo(root)
    with pytest.raises(Refused):
        read(root, "SELECT max(salary) FROM staff")
    assert read(root, "SELECT count(id) FROM staff") == 2


def test_the_seeds_of_a_dbt_project_are_checked_and_can_be_undone(root, shared_data, tmp_path):
    shop = shutil.copytree(shared_data / "dbt-jaffle-shop" / "classic", tmp_path / "shop")
    ingest(root, shop)
    assert undo(root).rows == {"sales": 20}
    undo(root, redo=True)
    seed = shop / "seeds/raw_orders.csv"
    seed.chmod(0o600)
    seed.write_text(seed.read_text()[:1000])
    with pytest.raises(ConfigError, match="'raw_orders' would go from 99"):
        ingest(root, shop)
    assert read(root, "SELECT count(*) FROM orders") == 99
