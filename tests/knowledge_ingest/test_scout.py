"""Names propose keys and joins; only the data makes them."""

import json

import duckdb
import pytest

from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.policy.request import Request

SCHEMA = """
CREATE TABLE dim_customers AS SELECT range + 1 AS id, 'C' || range AS name, range % 2 AS is_vip,
    1990 + range % 9 AS joined, 10000 + range AS zip FROM range(20);
CREATE TABLE employees AS SELECT range + 1 AS EmployeeId, 'L' || range AS LastName,
    'T' || range AS Title, nullif(range // 2, 0) AS ManagerId FROM range(6);
CREATE TABLE kinds AS FROM (VALUES ('a', 'Alpha'), ('b', 'Beta')) AS t (kind_code, description);
CREATE TABLE coupons AS SELECT range // 2 AS coupon_id FROM range(6);
CREATE TABLE stores AS SELECT range + 500 AS id FROM range(3);
CREATE TABLE fct_sales AS SELECT range AS sale_id, range % 20 + 1 AS user_id,
    (range % 6 + 1)::VARCHAR AS employee_id, range % 3 AS coupon_id, range % 3 AS store_id,
    ['a', 'b'][range % 2 + 1] AS kind_code, range * 1.5 AS amount, range % 5 + 1 AS quantity,
    DATE '2024-03-01' AS updated_at, DATE '2024-01-01' + range::INT AS created_at,
    'fine' AS comment, CASE WHEN range = 2999 THEN 'last one' ELSE 'usual' END AS tag
    FROM range(3000);
CREATE TABLE sale_lines AS SELECT range // 2 AS sale_id, range % 2 + 1 AS line, 2.5 AS price
    FROM range(40);
CREATE TABLE refunds AS SELECT range AS id, range AS sale_id FROM range(5);
CREATE TABLE sale_details AS SELECT range AS sale_id, 'x' AS mood FROM range(30);
CREATE TABLE devices AS SELECT md5(range::VARCHAR)::UUID AS id, {'size': range} AS shape,
    {'mail': range || '@example.com'} AS owner FROM range(4);
CREATE TABLE pings AS SELECT md5((range % 4)::VARCHAR)::UUID AS device_id,
    '[{"first_name": "Al", "n": 1}]' AS payload FROM range(9);
"""


def joins_of(catalog):
    return {str(join) for table in catalog.tables() for join in table.joins}


@pytest.fixture(scope="module")
def scouted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scouted")
    with duckdb.connect(folder / "source.duckdb") as database:
        database.execute(SCHEMA)
    found = init_project(folder / "project", folder / "source.duckdb")
    with Project(folder / "project") as project:
        yield project, project.catalogs.current(), found


def test_joins(scouted):
    _, catalog, found = scouted
    assert joins_of(catalog) == {
        "employees.ManagerId>employees",
        "fct_sales.user_id>dim_customers",
        "fct_sales.employee_id>employees",
        "fct_sales.kind_code>kinds",
        "pings.device_id>devices",
        "sale_lines.sale_id>fct_sales",
        "refunds.sale_id>fct_sales",  # unique by chance, so it runs one way only
        "sale_details.sale_id>fct_sales",
        "fct_sales.sale_id>sale_details",
        # None to coupons, whose ids repeat, nor to stores, whose ids are others.
    }
    assert "fct_sales.store_id has many values that stores lacks" in "".join(found.warnings)


def test_keys_times_and_labels(scouted):
    table = scouted[1].table
    assert [table(name).key for name in ("fct_sales", "sale_lines", "coupons")] == [
        ("sale_id",),
        ("sale_id", "line"),
        (),
    ]
    assert table("fct_sales").time == "created_at"
    labels = [table(name).label for name in ("dim_customers", "kinds", "employees")]
    assert labels == ["name", "description", None]


def test_only_quantities_are_measures(scouted):
    columns = [column for table in scouted[1].tables() for column in table.columns]
    assert {c.name for c in columns if c.role == "measure"} == {"amount", "quantity", "price"}
    assert {c.name for c in columns if c.role == "text"} == {"comment"}


def test_pii_inside_a_nested_value_masks_the_whole_cell(scouted):
    project, _, found = scouted
    nested = {name: tag for name, tag in found.pii.items() if name.startswith(("devices", "pings"))}
    assert nested == {"devices.owner": "other", "pings.payload": "other"}
    policy = "{roles: {r: {grants: [{tables: [devices]}]}}, users: {u: {roles: [r]}}}"
    project.policies.import_text(policy, "policy", "test", "")
    shown = project.gateway.run("SELECT DISTINCT owner FROM devices", Request("u"))
    assert shown.rows == (("***",),)


def test_the_index_holds_every_value_but_no_prose(scouted):
    found = scouted[0].catalogs.values.find(["last one", "fine"])
    assert [(str(column), value) for _, column, value in found] == [("fct_sales.tag", "last one")]


def test_the_joins_of_a_public_schema_are_those_that_it_declares(shared_data, tmp_path):
    declared = json.loads((shared_data / "chinook/schema.json").read_text())
    init_project(tmp_path, shared_data / "chinook")
    with Project(tmp_path) as project:
        catalog = project.catalogs.current()
        assert joins_of(catalog) == {
            f"{name}.{key['column']}>{key['table']}"
            for name, table in declared.items()
            for key in table["foreign_keys"]
        }
        assert {table.name: list(table.key) for table in catalog.tables()} == {
            name: table["primary_key"] for name, table in declared.items()
        }
