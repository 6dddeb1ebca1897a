import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock

from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.core.errors import ConfigError, StewardError
from steward.policy.request import Request


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return written


@pytest.fixture
def root(tmp_path, write):
    source = write("sales.csv", "id,city,amount\n1,Oslo,10\n2,Lima,25\n")
    init_project(tmp_path / "project", source, admin="boss@example.com")
    return tmp_path / "project"


def rows(project, sql, subject="admin"):
    return project.gateway.run(sql, Request(subject)).rows


def files_of(root):
    names = ("catalog/generated.yaml", ".steward/warehouse.duckdb")
    return [(root / name).read_bytes() for name in names]


def test_an_open_project_sees_added_and_replaced_tables(root, write):
    with Project(root) as project:
        assert rows(project, "SELECT sum(amount) FROM sales", "boss@example.com") == ((35,),)
        ingest(root, write("staff.csv", "id,email\n1,a@example.com\n"))
        found = ingest(root, write("sales.csv", "id,city,amount\n1,Rome,7\n"))
        assert (found.rows, found.pii) == ({"sales": 1, "staff": 1}, {"staff.email": "email"})
        assert rows(project, "SELECT amount, email FROM sales, staff") == ((7, "a@example.com"),)
        indexed = project.catalogs.values.find(["oslo", "rome", "a example com"])
        assert [value for _, _, value in indexed] == ["Rome"]


def test_a_category_that_is_spelt_two_ways_is_pointed_out(root, write):
    found = ingest(root, write("t.csv", "team,grade\nRed,A+\nRED.,A-\nBlue,A\n"))
    assert found.warnings == ("t.team has both 'RED.' and 'Red', which group apart.",)


def test_a_failed_ingest_changes_nothing(root, write):
    (root / "catalog/own.yaml").write_text("metrics: {gmv: {table: sales, sql: sum(amount)}}")
    before = files_of(root)
    with pytest.raises(ConfigError, match="unknown column 'amount'"):
        ingest(root, write("sales.csv", "id,city,price\n1,Rome,7\n"))
    with pytest.raises(ConfigError, match="--dates"):
        ingest(root, write("days.csv", "id,day\n1,01/02/2024\n"))
    assert files_of(root) == before
    with Project(root) as project:
        assert rows(project, "SELECT sum(amount) FROM sales") == ((35,),)


def test_a_column_that_a_person_tags_leaves_the_value_index(root):
    (root / "catalog/own.yaml").write_text("tables: {sales: {columns: {city: {pii: address}}}}")
    ingest(root)
    with Project(root) as project:
        assert project.catalogs.values.find(["oslo"]) == []


def test_a_declared_join_outlives_its_source_file(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as source:
        source.executescript("""
            CREATE TABLE a (n INT PRIMARY KEY); CREATE TABLE b (via INT REFERENCES a);
            INSERT INTO a VALUES (4); INSERT INTO b VALUES (4), (4);
        """)
    assert init_project(tmp_path / "p", tmp_path / "s.db").joins == 1
    (tmp_path / "s.db").unlink()
    assert ingest(tmp_path / "p").joins == 1


def test_init_never_overwrites_a_project_and_ingests_take_turns(root, write):
    with pytest.raises(ConfigError, match="already a Steward project"):
        init_project(root, write("t.csv", "a\n1\n"))
    with FileLock(root / ".steward/ingest.lock"), pytest.raises(StewardError, match="Another"):
        ingest(root)


def test_a_failed_init_removes_only_what_it_made(tmp_path, write):
    write("policy.yaml", "users: {}")
    with pytest.raises(ConfigError, match="is empty"):
        init_project(tmp_path, write("t.csv", ""))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["policy.yaml", "t.csv"]


def test_files_are_never_written_to_a_warehouse(root, write, tmp_path):
    init_project(tmp_path / "reader", f"duckdb:///{root}/.steward/warehouse.duckdb")
    with pytest.raises(ConfigError, match="never writes"):
        ingest(tmp_path / "reader", write("t.csv", "a\n1\n"))


def test_init_leaves_a_shared_state_database_alone(postgres_url, monkeypatch, tmp_path, write):
    for name in ("MASK_KEY", "AUDIT_KEY"):
        monkeypatch.setenv(f"STEWARD_{name}", name * 8)
    monkeypatch.setenv("STEWARD_DATABASE_URL", postgres_url)
    init_project(tmp_path / "first", write("a.csv", "n\n1\n"))
    with pytest.raises(ConfigError, match="already holds a project"):
        init_project(tmp_path / "second", write("b.csv", "n\n1\n"))
    with Project(tmp_path / "first") as project:
        assert rows(project, "SELECT n FROM a") == ((1,),)
