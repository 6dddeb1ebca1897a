import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest
import xlsxwriter

from steward.bot.service.ingest import ingest
from steward.bot.service.setup import init_project
from steward.core.errors import ConfigError
from steward.knowledge_ingest.declared import Reference


def make_sqlite(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
    return path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.json", '[{"n": 1.234, "who": {"zip": "01"}}, {"who": null, "tags": ["é"]}]'),
        ("t.json", '{"data": [{"n": 1.234, "who": {"zip": "01"}}, {"tags": ["é"]}], "page": 1}'),
        ("t.json", '{"n": 1.234, "who": {"zip": "01"}}\n{"tags": ["é"]}'),
        ("t.JSONL", '\ufeff{"n": 1.234, "who": {"zip": "01"}}\r\n\r\n{"n": NaN, "tags": ["é"]}'),
    ],
)
def test_json(load_text, name, text):
    assert load_text(text, name).tables == {
        "t": {"n": [Decimal("1.234"), None], "who_zip": ["01", None], "tags": [None, '["é"]']}
    }


@pytest.mark.parametrize(("connect", "copies"), [(duckdb.connect, "a"), (sqlite3.connect, "ab")])
def test_a_pii_tag_follows_into_the_views_of_a_database_file(tmp_path, connect, copies):
    (tmp_path / "in").mkdir()
    for name in copies:
        with closing(connect(tmp_path / "in" / f"{name}.db")) as database:
            database.execute("CREATE TABLE people AS SELECT 'kim@example.com' AS email")
            database.execute("CREATE VIEW v AS SELECT substr(email, 1, 3) AS x FROM main.people")
            database.execute("CREATE VIEW w (y) AS SELECT upper(x) FROM v")
            database.commit()
    home = "a." if len(copies) > 1 else ""
    expected = {f"{home}v.x": "other", f"{home}w.y": "other"}.items()
    assert init_project(tmp_path / "p", tmp_path / "in").pii.items() >= expected
    assert ingest(tmp_path / "p", everything=True).pii.items() >= expected


def test_each_text_column_of_a_parquet_file_is_dates_only_if_all_of_it_is(load, tmp_path):
    duckdb.sql(
        "FROM (VALUES (NULL, '2024-01-02', '2024-01-02', NULL::TEXT), "
        "('2024-01-03', '2024-01-03 04:05', 'soon', NULL)) t(a, b, c, d)"
    ).write_parquet(str(tmp_path / "t.parquet"))
    assert load(tmp_path / "t.parquet").only == {
        "a": [None, date(2024, 1, 3)],
        "b": [datetime(2024, 1, 2), datetime(2024, 1, 3, 4, 5)],
        "c": ["2024-01-02", "soon"],
        "d": [None, None],
    }


def test_a_bad_file_says_that_its_folder_waits(load, tmp_path):
    (tmp_path / "a.csv").write_text("n,m\n1,2\n")
    (tmp_path / "b.json").write_text("{")
    with pytest.raises(ConfigError, match=r"b\.json.*no data file in .* loads"):
        load(tmp_path)


def test_a_line_break_in_the_first_record(load_text):
    assert load_text('[{"a": "x\\ny"}, {"a": "z\\r"}]', "t.json").only == {"a": ["x\ny", "z"]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.json", b'[\n{"a": 1},\n]', "line 3: not valid JSON"),
        ("t.jsonl", b'{"a": 1}\n[1]', "line 2: not a record"),
        ("t.json", b'{"a": 1}', "no list of records"),
        ("t.json", b"[" * 100_000, "nested too deeply"),
        ("t.csv", "a,b\né,1".encode("latin-1"), "not UTF-8"),
        ("t.csv", b"a,b\n" + b"x,1\n" * 9000 + b"\xe9,1\n", "not UTF-8"),
        ("t.xlsx", b"nonsense", "not a readable workbook"),
        ("t.parquet", b"nonsense", "Cannot read .*t.parquet"),
        ("t.sqlite", b"nonsense", "neither a SQLite nor a DuckDB"),
        ("t.sqlite", b"SQLite format 3\0" + b"x" * 200, "as SQLite"),
        ("t.pdf", b"nonsense", "does not end as"),
    ],
    ids=range(11),
)
def test_an_unreadable_file_is_named(load, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ConfigError, match=message):
        load(tmp_path / name)


def test_a_workbook(load, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Read me").write_column(0, 0, ["About", "These are our sales."])
        sales = book.add_worksheet("sales")
        sales.write(0, 1, "Sales report")
        sales.write_row(2, 1, ["region", "day", "amount"])
        sales.merge_range(3, 1, 4, 1, "North")
        sales.write_row(3, 2, [date(2024, 2, 1), 1.234])
        sales.write_row(4, 2, [datetime(2024, 2, 2, 9, 30), "1.000,5"])
        sales.write_row(5, 1, ["Total", None, 1001.734])
        for sheet in (book.add_worksheet("rates"), old := book.add_worksheet("old")):
            sheet.write_row(0, 0, ["code", "rate"])
            sheet.write_row(1, 0, ["007", 0.1 + 0.2])
        old.write_formula(2, 1, "=1/0", value="#DIV/0!")
        old.hide()
    loaded = load(tmp_path / "book.xlsx")
    assert loaded.tables == {
        "book_sales": {
            "region": ["North", "North"],
            "day": [datetime(2024, 2, 1), datetime(2024, 2, 2, 9, 30)],
            "amount": [Decimal("1.234"), Decimal("1000.5")],
        },
        "book_rates": {"code": ["007"], "rate": [Decimal("0.3")]},
    }
    assert "'old', which is hidden" in loaded.notes
    assert "1 error(s)" in loaded.notes


def test_sqlite(load, tmp_path):
    script = """
        CREATE TABLE Team (Id INTEGER PRIMARY KEY, name TEXT, founded TEXT, code TEXT);
        INSERT INTO Team VALUES (1, ' A ', '2020-01-02', '12'), (2, '', NULL, '13');
        CREATE TABLE game (host INT REFERENCES team (id), score REAL, at DATETIME, unused INT);
        INSERT INTO game VALUES (1, 1.234, '2024-01-02 03:04:05', NULL), (2, '', NULL, NULL);
        CREATE VIEW broken AS SELECT * FROM gone;
    """
    loaded = load(make_sqlite(tmp_path / "league #1.db", script))
    assert loaded.tables == {
        "Team": {
            "Id": [1, 2],
            "name": [" A ", ""],
            "founded": [date(2020, 1, 2), None],
            "code": ["12", "13"],
        },
        "game": {
            "host": [1, 2],
            "score": [Decimal("1.234"), None],
            "at": [datetime(2024, 1, 2, 3, 4, 5), None],
            "unused": [None, None],
        },
    }
    assert loaded.declared.references == [Reference("game", ("host",), "Team", ("Id",))]
    assert "table 'broken': skipped" in loaded.notes


def test_duckdb(load, tmp_path):
    with duckdb.connect(tmp_path / "warehouse.duckdb") as database:
        database.execute("""
            CREATE SCHEMA hr; CREATE TABLE hr.a (id INT PRIMARY KEY); INSERT INTO hr.a VALUES (1);
            CREATE TABLE hr.b (boss INT REFERENCES hr.a (id)); CREATE VIEW v AS FROM hr.a;
        """)
    loaded = load(tmp_path / "warehouse.duckdb")
    assert loaded.tables == {"hr.a": {"id": [1]}, "hr.b": {"boss": []}, "v": {"id": [1]}}
    assert loaded.declared.references == [Reference("hr.b", ("boss",), "hr.a", ("id",))]


def test_a_folder(load, tmp_path):
    folder = tmp_path / "year=2024 [copy]"
    (folder / "old").mkdir(parents=True)
    duckdb.sql("SELECT 'nan'::DOUBLE AS x, '2024-01-02' AS d").to_parquet(f"{folder}/p.parquet")
    for name in ("staged.csv", "it's v1.2.csv", "old/c.csv", ".hidden.csv", "notes.md"):
        (folder / name).write_text("a\n1\n")
    (folder / "settings.json").write_text('{"a": 1}')
    for name in ("one", "two"):
        make_sqlite(folder / f"{name}.sqlite", "CREATE TABLE t (a INT)")
    loaded = load(folder)
    assert loaded.tables == {
        "p": {"x": [None], "d": [date(2024, 1, 2)]},
        "staged": {"a": [1]},
        "it's v1_2": {"a": [1]},
        "one.t": {"a": []},
        "two.t": {"a": []},
    }
    assert "settings.json holds no list" in loaded.notes
    assert f"Skipped the folder {folder / 'old'}" in loaded.notes


def test_two_files_cannot_be_one_table(load, tmp_path):
    for name in ("t.csv", "T.tsv"):
        (tmp_path / name).write_text("a\n1\n")
    with pytest.raises(ConfigError, match="would both be the table"):
        load(tmp_path)
