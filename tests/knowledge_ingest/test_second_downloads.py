"""A second download of a file is a new version of its table, or a question."""

import json
import sqlite3
from contextlib import closing

import duckdb
import pytest

from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.build import load_files
from steward.knowledge_ingest.files.file_names import Likeness, likeness
from steward.knowledge_ingest.files.spelling import Spelling
from steward.knowledge_ingest.files.store import Naming


def customers(first=1, last=10, balance=5):
    rows = (f"{n},Person {n},{n * balance}\n" for n in range(first, last + 1))
    return "id,name,balance\n" + "".join(rows)


class Warehouse:
    def __init__(self, folder):
        self.folder, self._file = folder / "exports", folder / "built.duckdb"
        self.folder.mkdir()

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def load(self, path, **naming):
        """Returns the notes. As in an ingest, a failure leaves the last good file."""
        draft = self._file.with_name("draft.duckdb")
        draft.unlink(missing_ok=True)
        if self._file.exists():
            draft.write_bytes(self._file.read_bytes())
        _, notes = load_files(path, draft, Spelling(), lambda *_: None, naming=Naming(**naming))
        draft.replace(self._file)
        return "\n".join(notes)

    @property
    def rows(self):
        listing = "SELECT schema_name || '.' || table_name, estimated_size FROM duckdb_tables()"
        with duckdb.connect(self._file) as database:
            return {n.removeprefix("main."): r for n, r in database.execute(listing).fetchall()}


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path)


@pytest.mark.parametrize(
    "stem",
    [
        *("customers (1)", "customers(2)", "customers[1]", "Customers (1) (1)", "customers（1）"),
        *("customers copy", "customers copy 2", "customers - Copy", "customers - Copy (2)"),
        *("Copy of customers", "Copy (2) of customers", "Copy of Copy of customers (1)"),
        *("customers (copy)", "customers (3rd copy)", "customers_copy", "customers.csv (1)"),
        *("customers (Kim's conflicted copy 2024-05-01)", "customers - Kopie", "customers copie"),
        *("Kopie von customers", "Copie de customers", "Copia di customers", "customers - Cópia"),
        *("customers — копия", "Копия customers", "customers - 副本", "customers的副本"),
        *("customers - コピー", "customersのコピー 2", "customers - 복사본", "customers의 사본"),
    ],
)
def test_the_names_that_programs_give_a_copy(stem):
    assert likeness(stem, "customers") is Likeness.COPY


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("sales_2024", "sales_2025"),
        ("sales (2024)", "sales (2025)"),
        ("sales_north", "sales_south"),
        ("photocopy", "photo"),
        ("客户", "订单"),
    ],
)
def test_the_names_of_different_tables(one, other):
    assert likeness(one, other) is Likeness.NONE


@pytest.mark.parametrize(
    ("first", "second"), [("customers", "customers (1)"), ("customers (1)", "customers (2)")]
)
def test_a_copy_with_the_same_records_is_the_new_version(warehouse, first, second):
    warehouse.load(warehouse.write(f"{first}.csv", customers()))
    notes = warehouse.load(warehouse.write(f"{second}.csv", customers(last=12, balance=6)))
    assert warehouse.rows == {first: 12}
    assert f"new version of the table '{first}'" in notes


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        ("customers", "customers (1)", customers(11, 22)),
        ("customers", "customers-1", customers(last=12)),
        ("customers", "customers 2", customers(last=12)),
        ("customers", "customers_final", customers(last=12)),
        ("customers", "2024-05-01 customers", customers(last=12)),
        ("customers_2024-05-01", "customers_2025-05-01", customers(last=12, balance=6)),
        ("customers 20240501T0930", "customers 20240601T1200", customers(last=12)),
        ("customers May 2024", "customers June 2024", customers(last=12)),
        ("all customers", "all_customers", customers(last=12)),
    ],
    ids=range(9),
)
def test_what_is_not_plain_is_asked_and_has_two_answers(warehouse, first, second, text):
    warehouse.load(warehouse.write(f"{first}.csv", customers()))
    path = warehouse.write(f"{second}.csv", text)
    with pytest.raises(ConfigError, match=f"a new version of the table '{first}'.*--separate"):
        warehouse.load(path)
    warehouse.load(path, table=first)
    assert warehouse.rows == {first: 12}
    warehouse.load(path, separate=True)
    warehouse.load(path)  # the answer is not asked for again
    assert warehouse.rows == {first: 12, second: 12}


@pytest.mark.parametrize("is_loaded", [False, True])
def test_two_downloads_in_one_folder(warehouse, is_loaded):
    original = warehouse.write("customers.csv", customers())
    if is_loaded:
        warehouse.load(original)
    warehouse.write("customers (1).csv", customers())
    assert "which is a copy of customers.csv" in warehouse.load(warehouse.folder)
    assert warehouse.rows == {"customers": 10}
    warehouse.write("customers (1).csv", customers(last=12))
    with pytest.raises(ConfigError, match=r"\(1\).csv another version of .*customers.csv\?"):
        warehouse.load(warehouse.folder)


def test_siblings_load_side_by_side(warehouse):
    files = {
        "sales_2024": customers(),
        "sales_2025": customers(),
        "visits_2024-01": customers(101, 110),
        "visits_2024-02": customers(111, 120),
        "members": customers(201, 210),
        "new_members": customers(211, 220),
        "export": "city,people\nOslo,1\n",
        "export (1)": "product,price\nTea,2\n",
    }
    for stem, text in files.items():
        warehouse.write(f"{stem}.csv", text)
    notes = warehouse.load(warehouse.folder)
    assert warehouse.rows.keys() == files.keys()
    assert "sales_2025.csv: is loaded as a table of its own, but has many of the records" in notes
    assert "is named like the table 'export', but has other columns" in notes


def test_a_file_of_several_tables_keeps_their_names(warehouse):
    def shop(rows, *keys):
        return json.dumps({key: [{key: n, f"{key}_n": n} for n in range(rows)] for key in keys})

    warehouse.load(warehouse.write("shop.json", shop(2, "sales")))
    warehouse.load(warehouse.write("shop.json", shop(3, "sales", "returns")))
    assert warehouse.rows == {"shop": 3, "shop_returns": 3}
    warehouse.load(warehouse.write("shop (1).json", shop(4, "sales", "returns")))
    assert warehouse.rows == {"shop": 4, "shop_returns": 4}


def test_a_second_download_of_a_database(warehouse):
    def database(name, rows):
        with closing(sqlite3.connect(warehouse.folder / name)) as made, made:
            made.execute("CREATE TABLE t (n INT)")
            made.executemany("INSERT INTO t VALUES (?)", [(n,) for n in rows])
        return warehouse.folder / name

    database("shop.db", [1, 2])
    database("hr.db", [7])
    warehouse.load(warehouse.folder)
    warehouse.load(database("shop (1).db", [1, 2, 3]))
    assert warehouse.rows == {"shop.t": 3, "hr.t": 1}
    with pytest.raises(ConfigError, match="another version of"):
        warehouse.load(warehouse.folder)
