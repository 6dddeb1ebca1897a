"""Figures from dbt's definitions, against SQL that was written without them."""

import json
import random
from datetime import date, timedelta

import duckdb
import pytest

from steward.agent.tasks.answer import Question
from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.core.errors import ConfigError
from tests.support.projects import make_project


def figures(rows):
    def plain(cell):
        return str(cell)[:10] if isinstance(cell, str | date) else cell and round(float(cell), 6)

    return sorted((tuple(map(plain, row)) for row in rows), key=repr)


def check(project, database, question, sql):
    answer = None
    for message in question.split(" > "):
        answer = project.analyst.answer(
            Question(message, "admin", context=answer and answer.context)
        )
    assert answer.status == "answered", (answer.text, answer.options)
    assert figures(answer.evidence[0].rows) == figures(database.sql(sql).fetchall()) != []


@pytest.fixture(scope="module")
def classic(shared_data, tmp_path_factory):
    """The whole folder: only one of its four manifests has data."""
    root, source = tmp_path_factory.mktemp("classic"), shared_data / "dbt-jaffle-shop"
    found = init_project(root, source)
    with Project(root) as project, duckdb.connect() as seeds:
        for name in ("customers", "orders", "payments"):
            seeds.execute(f"CREATE TABLE {name} AS FROM '{source}/classic/seeds/raw_{name}.csv'")
        yield project, seeds, found


def test_no_warning_asks_for_what_the_manifest_gave(shared_data, tmp_path):
    assert init_project(tmp_path, shared_data / "dbt-jaffle-shop" / "classic").warnings == ()


PAID = "payments p JOIN orders o ON o.id = p.order_id"


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("number of orders by status", "SELECT status, count(*) FROM orders GROUP BY 1"),
        ("how many customers", "SELECT count(*) FROM customers"),
        (
            "total amount of orders by month > include them this once",
            f"SELECT date_trunc('month', order_date), sum(amount) / 100 FROM {PAID} GROUP BY 1",
        ),
        (
            "total orders by customer first name",
            "SELECT first_name, count(*) FROM orders JOIN customers c ON c.id = user_id GROUP BY 1",
        ),
        (
            "total amount by payment method and status",
            f"SELECT payment_method, status, sum(amount) / 100 FROM {PAID} GROUP BY ALL",
        ),
        (
            "total coupon amount in March 2018",
            f"SELECT sum(amount) / 100 FROM {PAID} "
            "WHERE payment_method = 'coupon' AND month(order_date) = 3",
        ),
    ],
)
def test_seeds_and_a_manifest_are_enough(classic, question, sql):
    check(*classic[:2], question, sql)


def test_tags_and_lineage_come_along_and_other_projects_stay_out(classic):
    project, _, found = classic
    catalog = project.catalogs.current()
    assert catalog.upstream("customers") >= {"stg_orders", "raw_payments"}
    name = catalog.table("customers").column("last_name")
    assert name.pii and name.lineage == (("stg_customers", "last_name"),)
    assert catalog.metric("orders") is None and not found.errors


@pytest.fixture(scope="module", params=["semantic", "semantic-1.12"])
def semantic(request, shared_data, tmp_path_factory):
    """The manifest has no data, so its marts get random rows in the shape that dbt recorded."""
    folder, dice = shared_data / "dbt-jaffle-shop" / request.param, random.Random(3)
    sizes = {"orders": 60, "order_items": 150, "customers": 12, "locations": 3, "products": 6}

    def cell(table, name, kind, row):
        if name.endswith("_id") and (owner := f"{name[:-3]}s") in sizes:
            return f"'{owner}{row if owner == table else dice.randrange(sizes[owner])}'"
        if kind == "TIMESTAMP":
            return f"'{date(2024, 1, 1) + timedelta(dice.randrange(90))}'"
        text = f"'{name[0]}{name[-4:]}{row % 4}'"
        return {"VARCHAR": text, "BOOLEAN": str(dice.random() < 0.5)}.get(
            kind, str(dice.randrange(1, 4 if kind == "BIGINT" else 40))
        )

    statements = []
    for node in json.loads((folder / "catalog.json").read_text())["nodes"].values():
        if (table := node["metadata"]["name"]) in sizes:
            columns = [(name, column["type"]) for name, column in node["columns"].items()]
            rows = (", ".join(cell(table, *c, row) for c in columns) for row in range(sizes[table]))
            statements.append(f"CREATE TABLE {table} ({', '.join(map(' '.join, columns))})")
            statements.append(f"INSERT INTO {table} VALUES ({'), ('.join(rows)})")
    root = tmp_path_factory.mktemp("semantic")
    with make_project(root, ";".join(statements)) as project, duckdb.connect() as database:
        database.execute(";".join(statements))
        yield project, database, ingest(root, folder)


ITEMS = "order_items i JOIN orders o USING (order_id)"
SEMANTIC = {
    "revenue by location name": f"""SELECT location_name, sum(product_price)
        FROM {ITEMS} JOIN locations USING (location_id) GROUP BY 1""",
    "revenue by product type in February 2024": """SELECT product_type, sum(i.product_price)
        FROM order_items i JOIN products USING (product_id)
        WHERE month(ordered_at) = 2 GROUP BY 1""",
    "large orders by customer type": """SELECT customer_type, count(*)
        FROM orders JOIN customers USING (customer_id) WHERE order_total >= 20 GROUP BY 1""",
    "new customers by month": """SELECT date_trunc('month', ordered_at), count(*)
        FROM orders WHERE customer_order_number = 1 GROUP BY 1""",
    "food revenue percent": """SELECT sum(product_price) FILTER (is_food_item) / sum(product_price)
        FROM order_items""",
    "order gross profit by location name": f"""SELECT location_name,
        (SELECT sum(product_price) FROM {ITEMS} WHERE location_id = l.location_id)
        - (SELECT sum(order_cost) FROM orders WHERE location_id = l.location_id)
        FROM locations l""",
    "average order value": """SELECT sum(lifetime_spend_pretax) / sum(count_lifetime_orders)
        FROM customers""",
    "median revenue": "SELECT median(product_price) FROM order_items",
    "number of orders in March 2024": "SELECT count(*) FROM orders WHERE month(ordered_at) = 3",
    "cumulative revenue by month in Q1 2024": """SELECT day,
        (SELECT sum(product_price) FROM order_items WHERE ordered_at <= day)
        FROM generate_series(DATE '2024-01-01', DATE '2024-03-01', INTERVAL 1 MONTH) days(day)""",
    "cumulative revenue in February 2024": """SELECT sum(product_price) FROM order_items
        WHERE ordered_at < DATE '2024-03-01'""",
    "revenue growth mom in March 2024": """SELECT 100 * sum(product_price) FILTER (month = 3)
        / sum(product_price) FILTER (month = 2) - 100
        FROM (SELECT month(ordered_at) AS month, product_price FROM order_items)""",
    "customer order metrics": """SELECT customer_id, count_lifetime_orders, lifetime_spend_pretax,
        lifetime_spend_pretax / count_lifetime_orders FROM customers""",
    "tax paid": "SELECT sum(tax_paid) FROM orders",
}


@pytest.mark.parametrize("question", SEMANTIC)
def test_semantic_models_give_their_metrics(semantic, question):
    check(*semantic[:2], question, SEMANTIC[question])


def test_no_metric_or_saved_query_is_skipped(semantic):
    skipped = [text for text in semantic[2].warnings if "the metric" in text or "saved" in text]
    assert skipped == []


TABLES = """
CREATE TABLE hives (id INT, site TEXT, keeper TEXT, note TEXT, code INT);
CREATE TABLE harvests (hive_id INT, jars INT, taken DATE, code INT);
INSERT INTO hives VALUES (1, 'orchard', 'k1', 'n', 7), (2, 'roof', 'k2', 'n', 7);
INSERT INTO harvests VALUES
  (1, 5, '2024-05-01', 7), (1, 4, '2024-06-01', 7), (2, 2, '2024-06-01', 7)
"""


def model(name, sql="", parents=(), **more):
    kind = {"resource_type": "model", "package_name": "bees", "config": {}, "schema": "dev"}
    depends = {"nodes": [f"model.bees.{parent}" for parent in parents]}
    node = {**kind, "name": name, "compiled_code": sql, "depends_on": depends, **more}
    return {f"model.bees.{name}": node}


def link(column, field):
    given = {"column_name": column, "field": field, "to": "ref('hives')"}
    about = {"name": "relationships", "kwargs": given}
    node = {"resource_type": "test", "attached_node": "model.bees.harvests", "test_metadata": about}
    return {f"test.{column}": node}


def test_a_foreign_key_may_be_written_as_an_expression(tmp_path):
    rule = {"type": "foreign_key", "expression": '"db"."dev"."hives" (id)'}
    nodes = model("hives") | model("harvests", columns={"jars": {"constraints": [rule]}})
    metadata = {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v10.json"}
    document = {"nodes": nodes, "metadata": metadata | {"adapter_type": "postgres"}}
    (path := tmp_path / "manifest.json").write_text(json.dumps(document))
    with make_project(tmp_path / "p", TABLES + ";UPDATE harvests SET jars = hive_id") as project:
        ingest(project.root, path)
        assert "harvests.jars>hives" in map(str, project.catalogs.current().table("harvests").joins)


def test_a_key_that_stops_holding_is_refused_though_the_manifest_is_read_again(tmp_path):
    rule = {"type": "primary_key", "columns": ["row", "post"]}
    metadata = {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v10.json"}
    document = {"nodes": model("stands", constraints=[rule]), "metadata": metadata}
    (manifest := tmp_path / "manifest.json").write_text(json.dumps(document))
    (data := tmp_path / "stands.csv").write_text("row,post,frames\n1,1,5\n1,2,6\n2,1,7\n")
    init_project(root := tmp_path / "p", data)
    ingest(root, manifest)

    data.write_text(data.read_text() + "1,1,9\n")
    ingest(root, data)
    ingest(root, manifest)

    with Project(root) as project:
        answer = project.analyst.answer(Question("total frames", "admin"))
    assert answer.status == "refused"
    assert "one row for each row, post" in answer.text


def test_a_manifest_is_checked_against_the_data_and_reads_no_files(tmp_path):
    (secret := tmp_path / "other.csv").write_text("a\n1")
    columns = {
        "keeper": {"config": {"meta": {"contains_pii": True}}},
        "note": {"description": "Has no PII.", "meta": {"pii": False}},
    }
    nodes = {
        **model("hives", columns=columns, description="From dbt."),
        **model("harvests", meta={"steward": {"mandatory_filter": "jars > 2"}}),
        **model("pairs", "select jars / 2 as pairs from dev.harvests", ["harvests"]),
        **model("labels", "select keeper || '!' as sign from dev.hives", ["hives"]),
        **model("outside", f"select * from read_csv('{secret}')"),
        **link("hive_id", "id"),
        **link("code", "code"),
    }
    metadata = {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"}
    document = {"nodes": nodes, "metadata": metadata | {"adapter_type": "postgres"}}
    (path := tmp_path / "manifest.json").write_text(json.dumps(document))
    own = "tables: {hives: {description: Ours.}}"
    with make_project(tmp_path / "p", TABLES, own) as project:
        warnings = " ".join(ingest(project.root, path).warnings)
        catalog = project.catalogs.current()
        assert "hives has several rows for one code" in warnings
        assert [str(join) for join in catalog.table("harvests").joins] == ["harvests.hive_id>hives"]
        assert "Did not build outside" in warnings and catalog.table("outside") is None
        assert [c.name for c in catalog.table("hives").columns if c.pii] == ["keeper"]
        assert catalog.table("labels").column("sign").pii == ("other",)
        assert catalog.table("hives").description == "Ours."
        with duckdb.connect() as plain:
            check(project, plain, "select sum(pairs) from pairs", "SELECT 2 + 2 + 1")
            check(project, plain, "total jars", "SELECT 5 + 4")

        for text, message in (
            (json.dumps(document)[:-9], "not whole JSON"),
            (json.dumps({**document, "nodes": [1]}), "as a dbt manifest"),
            (json.dumps({**document, "nodes": model("wasps")}), "None of the models"),
        ):
            path.write_text(text)
            with pytest.raises(ConfigError, match=message):
                ingest(project.root, path)
        assert project.catalogs.current().version == catalog.version


SNOWFLAKE = """
name: Apiary
tables:
  - name: colonies
    base_table: {database: FARM, schema: PUBLIC, table: HIVES}
    primary_key: {columns: [colony]}
    dimensions:
      - {name: colony, expr: ID, data_type: NUMBER}
      - {name: place, expr: "IFF(site = 'roof', 'town', 'country')", sample_values: [secret]}
    metrics:
      - {name: colony_count, expr: COUNT(colony)}
      - {name: fanned_out, expr: SUM(harvests.weight)}
  - name: harvests
    base_table: {database: FARM, schema: PUBLIC, table: HARVESTS}
    time_dimensions: [{name: day, expr: TAKEN}]
    facts: [{name: weight, expr: jars * 450 + 50}]
    filters: [{name: big harvest, expr: jars > 3}]
    metrics:
      - {name: honey, expr: SUM(harvests.weight / 1000), synonyms: [yield]}
      - {name: stock, expr: SUM(jars), non_additive_dimensions: [{dimension: day}]}
relationships:
  - name: harvest_to_colony
    left_table: harvests
    right_table: colonies
    relationship_columns: [{left_column: hive_id, right_column: colony}]
metrics:
  - {name: honey_per_colony, expr: harvests.honey / colonies.colony_count}
  - {name: stock_left, expr: harvests.stock - 1}
"""


def test_a_snowflake_semantic_model_gives_its_metrics(tmp_path):
    (path := tmp_path / "apiary.yaml").write_text(SNOWFLAKE)
    with make_project(tmp_path / "p", TABLES) as project, duckdb.connect() as plain:
        found = ingest(project.root, path)
        skipped = [text.split()[3].rstrip(":") for text in found.warnings if "Skipped" in text]
        assert skipped == ["fanned_out"]
        check(project, plain, "yield by place", "VALUES ('country', 4.15), ('town', 0.95)")
        check(project, plain, "honey in June 2024", "SELECT 1.85 + 0.95")
        check(project, plain, "honey per colony", "SELECT 5.1 / 2")
        assert "jars > 3" in project.analyst.answer(Question("define big harvest", "admin")).text
        assert "secret" not in next(project.catalog_folder.glob("generated.snow*")).read_text()
