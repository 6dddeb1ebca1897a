"""Joins that no name spells out, and the small integers that only look like one."""

import duckdb
import pytest

from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.knowledge_ingest.clues.abbreviations import alike
from steward.knowledge_ingest.clues.descriptions import identified, referenced
from steward.knowledge_ingest.clues.queries import joins_in
from steward.knowledge_ingest.declared import Reference
from steward.knowledge_ingest.sql.found import Findings, Hint, Use
from steward.policy.request import Request

SCHEMA = """
CREATE TABLE tblCustomer AS SELECT range + 1 AS cstCustNo, 'N' || range % 4 AS cstArea,
    1 AS cstOpen FROM range(200);
CREATE TABLE employee_master AS SELECT range + 1 AS emp_id,
    nullif(range // 6, 0) AS ReportsTo FROM range(12);
CREATE TABLE terminals AS SELECT unnest(['ATL', 'DFW', 'ORD', 'MEM']) AS term_cd;
CREATE TABLE warehouses AS SELECT range + 1 AS id FROM range(30);
CREATE TABLE tariffs AS SELECT unnest(['FLAT', 'ZONED', 'SPOT', 'BULK']) AS code;
CREATE TABLE zones AS SELECT unnest(['A', 'B', 'C', 'D']) AS code;
CREATE TABLE templates AS SELECT range + 1 AS id FROM range(90);
CREATE TABLE dim_calendar AS SELECT 20240101 + range AS date_key FROM range(31);
CREATE TABLE lanes AS SELECT range // 3 + 1 AS ln_hub_key, range % 3 + 1 AS ln_leg_key
    FROM range(9);
CREATE TABLE dim_driver AS SELECT range + 1 AS driver_key, 20 - range AS driver_id FROM range(20);
CREATE TABLE fct_trips AS SELECT range + 1 AS id, range % 20 + 1 AS driver_id FROM range(50);
CREATE TABLE partners AS SELECT range + 1 AS id, range % 7 + 1 AS prtnr_no FROM range(8);
CREATE TABLE load_templates AS SELECT range % 8 + 1 AS part_id, range % 80 + 1 AS tmpl_id
    FROM range(160);
CREATE TABLE users AS SELECT range + 1 AS id FROM range(900);
CREATE TABLE orders AS SELECT range + 1 AS ordNo, range % 150 + 1 AS ordCustNo FROM range(300);
CREATE TABLE loads AS SELECT range + 1 AS id, range % 190 + 1 AS ship_to_cust,
    ['ATL', 'DFW'][range % 2 + 1] AS orig_term_cd, range % 28 + 1 AS whse_id,
    range % 9 AS assigned_to, range % 10 + 1 AS created_by, range % 200 + 1 AS owner_id,
    range % 4 + 1 AS approver_id,
    20240101 + range % 20 AS pickup_date_key, ['FLAT', 'SPOT', 'BULK'][range % 3 + 1] AS priced,
    range % 3 + 1 AS hub_key, range % 2 + 1 AS leg_key,
    range % 5 + 1 AS x1, range % 5 + 1 AS x2, range % 5 + 1 AS x3, range % 5 + 1 AS x4,
    range % 5 + 1 AS x5, range + 900 AS x6,
    ['A', 'B', 'C'][range % 3 + 1] AS grade, range % 5 + 1 AS temp, range % 2 AS new_cust,
    range % 12 + 1 AS num_emp, range % 30 + 1 AS legacy_warehouse_id,
    (range % 3 + 1) * 10 AS warehouse
    FROM range(400);
CREATE TABLE notes AS SELECT range + 1 AS id, range % 12 + 1 AS author_id,
    ['staff', 'bot'][range % 2 + 1] AS author_type FROM range(24);
COMMENT ON COLUMN loads.x1 IS 'FK to warehouses.id';
COMMENT ON COLUMN loads.x2 IS 'The id of the template that was used';
COMMENT ON COLUMN loads.x3 IS 'This is not a foreign key to warehouses';
COMMENT ON COLUMN loads.x6 IS 'References templates';
CREATE VIEW stored AS SELECT count(*) AS n FROM loads JOIN warehouses w ON w.id = x4;
CREATE VIEW mistaken AS SELECT count(*) AS n FROM notes JOIN templates t ON t.id = notes.id;
"""


@pytest.fixture(scope="module")
def scouted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("found")
    with duckdb.connect(folder / "source.duckdb") as database:
        database.execute(SCHEMA)
    found = init_project(folder / "project", folder / "source.duckdb")
    past = "SELECT count(*) FROM loads l JOIN partners p ON p.id = l.x5"
    (folder / "history.csv").write_text(f"sql,calls\n{past},40\n")
    ingest(folder / "project", folder / "history.csv")
    with Project(folder / "project") as project:
        yield project, found


def test_these_joins_are_found_and_no_others(scouted):
    catalog = scouted[0].catalogs.current()
    joins = [join for table in catalog.tables() for join in table.joins]
    assert {(j.many, *j.many_columns, j.one) for j in joins} == {
        ("orders", "ordCustNo", "tblCustomer"),
        ("employee_master", "ReportsTo", "employee_master"),
        ("fct_trips", "driver_id", "dim_driver"),
        ("load_templates", "tmpl_id", "templates"),
        ("loads", "ship_to_cust", "tblCustomer"),
        ("loads", "orig_term_cd", "terminals"),
        ("loads", "approver_id", "employee_master"),  # a third of them, and hardly any users
        ("loads", "whse_id", "warehouses"),
        ("loads", "assigned_to", "employee_master"),  # with 0 for nobody
        ("loads", "created_by", "employee_master"),  # customers' ids would not stop at 10
        ("loads", "owner_id", "tblCustomer"),
        ("loads", "pickup_date_key", "dim_calendar"),
        ("loads", "priced", "tariffs"),
        ("loads", "hub_key", "leg_key", "lanes"),
        ("loads", "x1", "warehouses"),
        ("loads", "x2", "templates"),
        ("loads", "x4", "warehouses"),  # by a view
        ("loads", "x5", "partners"),  # by past queries
    }


def test_a_natural_id_does_not_join_to_the_surrogate_key_beside_it(scouted):
    [join] = scouted[0].catalogs.current().table("fct_trips").joins
    assert join.one_columns == ("driver_id",)


def test_a_description_that_the_data_contradicts_is_reported(scouted):
    assert "loads.x6 has many values that templates lacks" in "".join(scouted[1].warnings)


def test_no_found_join_repeats_a_row(scouted):
    project, _ = scouted
    joins = project.catalogs.current().table("loads").joins
    for join in joins:
        sql = f"SELECT count(*) FROM loads LEFT JOIN {join.one} ON {join.condition}"
        assert project.gateway.run(sql, Request("admin")).rows == ((400,),)


@pytest.mark.parametrize(
    ("short", "long", "is_alike"),
    [
        ("dept", "department", True),
        ("acct", "account", True),
        ("cst", "cust", True),
        ("plan", "plant", False),
        ("cost", "consultant", False),
        ("date", "database", False),
        ("rate", "restaurant", False),
        ("st", "store", False),
    ],
)
def test_abbreviations(short, long, is_alike):
    assert alike(short, long) is is_alike


@pytest.mark.parametrize(
    ("description", "path"),
    [
        ("Foreign key to the `sales`.`shops` table.", [("sales",), ("shops",)]),
        ("NOT NULL, references shops(id)", [("shops",)]),
        ("FK -> dim_shop.shop_key", [("dim", "shop"), ("shop", "key")]),
        ("Who sold it (FK: shop owners)", [("shop", "owners")]),
        ("It doesn't reference shops", None),
        ("Preferences of shops", None),
    ],
)
def test_a_description_names_a_table(description, path):
    assert [list(mention.path) for mention in referenced(description)][-1:] == (
        [path] if path else []
    )


@pytest.mark.parametrize(
    ("description", "thing"),
    [
        ("The unique identifier of the shop where it was sold.", ("shop",)),
        ("Shop number (internal)", ("shop",)),
        ("The id of the shop's owner", ()),
        ("Number of shops", ()),
        ("", ()),
    ],
)
def test_a_description_names_a_thing(description, thing):
    assert identified(description) == thing


def test_past_queries_give_only_joins_of_plain_columns():
    reads = ("a.x", "s.b.Y y")
    hints = [
        Hint("join", 'a.x = s.b."Y y"', ("a", "s.b"), reads),
        Hint("join", "a.z + 1 = c.id", ("a", "c"), ("a.z", "c.id")),
    ]
    assert joins_in([Findings(uses={"a": Use(hints=hints)})]) == [
        Reference("a", ("x",), "s.b", ("Y y",)),
        Reference("s.b", ("Y y",), "a", ("x",)),
    ]
