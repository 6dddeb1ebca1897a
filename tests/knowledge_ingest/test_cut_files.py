"""A file that was cut, or that loses much of its table, is doubted. A whole one is not."""

import json
import sqlite3
from contextlib import closing

import duckdb
import pytest
import xlsxwriter

from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.build import load_files
from steward.knowledge_ingest.files.spelling import Spelling

COLUMNS = {
    "id": str,
    "city": lambda n: ("Oslo", "Lima", "Zürich")[n % 3],
    "day": lambda n: f"2024-03-{n % 28 + 1:02}",
    "price": lambda n: f"{n * 7}.{n % 9 + 1}5",
    "units": lambda n: str(n * 131),
    "status": lambda n: ("paid", "refunded")[n % 2],
}


def orders(rows=40, columns=tuple(COLUMNS), **changed):
    cells = {**COLUMNS, **changed}
    lines = (",".join(cells[name](n) for name in columns) for n in range(1, rows + 1))
    return "".join(f"{line}\n" for line in (",".join(columns), *lines))


@pytest.fixture
def doubts(tmp_path):
    """Loads each file in turn into one database, and returns the doubts about the last."""

    def of_last(*contents, name="orders.csv"):
        (tmp_path / "built.duckdb").unlink(missing_ok=True)
        for content in contents:
            path, found = tmp_path / name, []
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            load_files(path, tmp_path / "built.duckdb", Spelling(), lambda *_: None, doubts=found)
        return "\n".join(found)

    return of_last


def test_a_cut_anywhere_in_the_last_row_is_seen_in_a_new_table(doubts):
    text = orders(columns=("id", "status", "price"))
    start = text.rindex("\n", 0, -1) + 1
    for end in range(start + 1, len(text) - 1):
        assert "looks cut short" in doubts(text[:end]), text[start:end]


@pytest.mark.parametrize("last", ["day", "price", "status"])
def test_a_last_value_is_judged_by_its_column(doubts, last):
    text = orders(columns=("id", last)).rstrip()
    assert doubts(text) == ""
    assert "its last value" in doubts(text[:-1])


def test_a_whole_number_that_was_cut_is_known_from_the_old_table(doubts):
    text = orders(columns=("id", "city", "units"))
    assert "its last value, '52'" in doubts(text, text[:-3])
    assert doubts(text, text[:-1]) == ""
    assert doubts(text, text[:-3] + "\n") == ""
    assert doubts(text, text[:-5] + "77") == ""


@pytest.mark.parametrize(
    "text",
    [
        orders().rstrip(),
        orders().replace("\n", "\r\n").rstrip(),
        orders().replace(",paid", "").rstrip(),  # empty last fields are left off
        orders().replace(",paid", ",").rstrip(),
        orders() + '41,Oslo,2024-03-01,1.25,7,"pai"',
        orders() + "\nSource: our own books",
        orders(columns=("id", "units")) + "Total,107420",
    ],
    ids=range(7),
)
def test_a_whole_file_needs_no_final_line_break(doubts, text):
    assert doubts(text) == ""
    assert doubts(text, text) == ""


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (orders(0), "go from 40 row(s) to 0"),
        (orders(35), "go from 40 row(s) to 35"),
        (orders() + "41,Oslo\n", "line 42, its last, has 2 of 6 fields"),
        (orders() + "\0" * 500, "NUL bytes"),
        (orders(columns=("id", "city", "day")), "lose 3 of its 6 columns (price, units, status)"),
        (orders().replace("id,city,day,price", "a,b,c,d"), "lose 4 of its 6 columns"),
        (orders(price=lambda n: ""), "go from 40 values in 'price' to 0"),
        (orders(price=lambda n: "#REF!"), "go from 40 values in 'price' to 0"),
        (orders(city=lambda n: f"c{n}" if n % 3 else ""), "go from 40 values in 'city' to 27"),
        (orders(price=lambda n: "0"), "the same value in all of 'price'"),
    ],
    ids=range(10),
)
def test_a_large_loss_is_doubted(doubts, text, doubt):
    assert doubt in doubts(orders(), text)


@pytest.mark.parametrize(
    "text",
    [
        orders(36),
        orders(80, status=lambda n: COLUMNS["status"](n) if n <= 40 else ""),
        orders(columns=tuple(COLUMNS)[:-1]),
        orders().replace("price,units", "unit_price,quantity"),
        orders(units=lambda n: f"box {n}"),
    ],
    ids=["a few rows fewer", "new rows with gaps", "a column dropped", "renamed", "retyped"],
)
def test_an_ordinary_change_is_not(doubts, text):
    assert doubts(orders(), text) == ""


def saved(path, rows):
    """The bytes of a table of that many rows, in the format that the path's ending names."""
    path.unlink(missing_ok=True)
    records = [{"id": n, "note": f"order number {n * 7919}"} for n in range(rows)]
    query = f"SELECT range AS id, md5(range::TEXT) AS note FROM range({rows})"
    if path.suffix == ".json":
        path.write_text(json.dumps(records))
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, records)))
    elif path.suffix == ".parquet":
        duckdb.sql(query).write_parquet(str(path))
    elif path.suffix == ".duckdb":
        with duckdb.connect(path) as database:
            database.execute(f"CREATE TABLE orders AS {query}; CREATE TABLE a AS SELECT 1 AS n")
    elif path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("CREATE TABLE orders (id INT, note TEXT)")
            database.executemany("INSERT INTO orders VALUES (:id, :note)", records)
    else:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for place, row in enumerate([records[0], *(each.values() for each in records)]):
                sheet.write_row(place, 0, list(row))
    return path.read_bytes()


@pytest.mark.parametrize("ending", ["json", "jsonl", "parquet", "duckdb", "sqlite", "xlsx"])
def test_every_format_is_checked(doubts, tmp_path, ending):
    name = f"orders.{ending}"
    whole, half = (saved(tmp_path / f"made.{ending}", rows) for rows in (600, 300))
    assert "go from 600 row(s) to 300" in doubts(whole, half, name=name)
    for end in (len(whole) // 2 + 1, len(whole) - 5):
        with pytest.raises(ConfigError, match=name):
            doubts(whole[:end], name=name)


def test_a_duckdb_file_is_not_loaded_without_a_table_that_was_cut_off(doubts, tmp_path):
    saved(tmp_path / "made.duckdb", 1)
    with duckdb.connect(tmp_path / "made.duckdb") as database:
        database.execute("CREATE TABLE z (note TEXT); CHECKPOINT")
        database.execute("INSERT INTO z SELECT md5(range::TEXT) FROM range(130000); CHECKPOINT")
    whole = (tmp_path / "made.duckdb").read_bytes()
    with pytest.raises(ConfigError, match="Export it again"):
        doubts(whole[:-300_000], name="orders.duckdb")


@pytest.mark.parametrize(
    ("name", "content"),
    [("t.csv", "a,b\n1,ü".encode()[:-1]), ("t.csv", 'a,b\n1,"x'), ("t.jsonl", '{"a": 1}\n{"a": 2')],
)
def test_an_error_that_a_cut_causes_says_so(doubts, name, content):
    with pytest.raises(ConfigError, match="cut short"):
        doubts(content, name=name)


def test_an_emptied_sheet_is_a_loss_and_renames_no_other(doubts, tmp_path):
    def book(returns):
        with xlsxwriter.Workbook(tmp_path / "made.xlsx") as made:
            for name, rows in {"sales": 3, "returns": returns}.items():
                sheet = made.add_worksheet(name)
                for place, row in enumerate([(name, "n"), *(("x", n) for n in range(rows))]):
                    sheet.write_row(place, 0, row)
        return (tmp_path / "made.xlsx").read_bytes()

    assert "'book_returns' would go from 3 row(s) to 0" in doubts(
        book(3), book(0), name="book.xlsx"
    )
    with duckdb.connect(tmp_path / "built.duckdb") as database:
        assert database.execute("SHOW TABLES").fetchall() == [("book_returns",), ("book_sales",)]


def test_an_emptied_file_in_a_folder_is_not_passed_over(tmp_path):
    (folder := tmp_path / "exports").mkdir()
    (folder / "cities.csv").write_text("id,city\n1,Oslo\n")
    for text in ('[{"id": 1}]', "[]"):
        (folder / "orders.json").write_text(text)
        found = []
        load_files(folder, tmp_path / "built.duckdb", Spelling(), lambda *_: None, doubts=found)
    assert "'orders' would keep its old rows" in found[0]
