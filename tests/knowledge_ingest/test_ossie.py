"""Apache Ossie in and out, judged by answers."""

import json
import re
import subprocess
import sys

import duckdb
import jsonschema
import pytest
import yaml

from steward.bot.service.ingest import ingest
from steward.core.errors import ConfigError
from tests.knowledge_ingest.test_dbt import figures
from tests.knowledge_ingest.test_semantic_views import answered
from tests.support.metrics import business

TODAY = "2025-03-30"
TABLES = """
CREATE TABLE readers AS FROM (VALUES (1, 'Ines Varga', 'ines@post.org', 'east', 0), (2, 'Olu Bello',
    'olu@post.org', 'west', 0), (3, 'Probe', 'probe@post.org', 'west', 1))
    t(id, full_name, email, branch, is_trial);
CREATE TABLE loans AS SELECT i::INT AS id, 1 + (i % 3)::INT AS reader_id,
    DATE '2025-01-01' + i::INT AS lent_on, (i * 7 % 11)::INT AS pages, (i * 35)::INT AS fine,
    ['book', 'film', 'map', 'book'][1 + i % 4] AS medium, i % 10 = 0 AS is_void FROM range(80) t(i);
CREATE TABLE shelves AS SELECT DATE '2025-01-01' + (20 * i)::INT AS snapshot_date,
    (50 + i)::INT AS on_hand FROM range(4) t(i);
CREATE TABLE visits AS FROM (VALUES (1, 3), (1, NULL), (2, 4)) t(reader_id, "order");
"""
CATALOG = """
week_start: sunday
tables:
  readers:
    key: id
    owner: ines@post.org
    description: Ask olu@post.org.
    columns: {email: {pii: email}, full_name: {pii: name}}
  loans:
    key: id
    time: lent_on
    mandatory_filter: not is_void
    notes: [{text: Nearly all are of sort zebra., from_data: true}]
    columns: {fine: {unit: cents}}
joins:
  - {many: loans.reader_id, one: readers.id, as: borrower}
  - {many: visits.reader_id, one: readers.id}
dimensions:
  bulk: {sql: "CASE WHEN loans.pages > 5 THEN 'thick' ELSE 'thin' END"}
  branch: {sql: readers.branch, values: {east: [riverside]}}
  person: {sql: readers.full_name, values: {Ines Varga: [the mayor]}}
metrics:
  reading: {table: loans, sql: sum(pages), synonyms: [page turns]}
  lendings: {table: loans, sql: count(*)}
  films: {of: lendings, filter: "medium = 'film' and lent_on > '2025-01-20'"}
  film_share: {formula: films / lendings, format: percent}
  typical_length: {table: loans, sql: median(pages), filter: "medium <> 'map'"}
  footfall: {table: visits, sql: count(*)}
  queueing: {table: visits, sql: 'sum("order") / count("order")'}
  penalties: {table: loans, sql: sum(fine)}
  recent_reading: {of: reading, window: 7 days}
  eastern_reading: {of: reading, filter: "readers.branch = 'east'"}
  holdings: {table: shelves, sql: sum(on_hand), time: snapshot_date}
  appetite: {formula: reading / footfall}
  pet_reading: {of: reading, filter: "readers.full_name = 'Olu Bello'"}
  pet_share: {formula: pet_reading / reading}
queries:
  league: {metrics: reading, by: branch, sort: reading, limit: 1}
"""
PLAIN = "reading lendings films film_share typical_length footfall queueing".split()
KEPT_BACK = "penalties recent_reading eastern_reading holdings appetite".split()


def sql(text, dialect="ANSI_SQL"):
    return {"dialects": [{"dialect": dialect, "expression": text}]}


def metric(name, text, dialect="ANSI_SQL"):
    return {"name": name, "expression": sql(text, dialect)}


MODEL = {
    "name": "lending",
    "datasets": [
        {
            "name": "checkouts",
            "source": 'lib.main."loans"',
            "primary_key": ["id"],
            "fields": [
                {"name": "day", "expression": sql("lent_on"), "datatype": "Date"},
                {"name": "sheets", "expression": sql("pages / 2")},
                {"name": "format", "expression": sql("UPPER(medium)"), "dimension": {}},
            ],
        },
        {
            "name": "members",
            "source": "readers",
            "unique_keys": [["id"]],
            "fields": [
                {
                    "name": "branch",
                    "expression": sql("branch"),
                    "dimension": {"is_time": False},
                    "ai_context": {"synonyms": ["quarter of town"]},
                }
            ],
        },
        {"name": "big", "source": "SELECT * FROM loans WHERE pages > 5"},
    ],
    "relationships": [
        {
            "name": "by",
            "from": "checkouts",
            "to": "members",
            "from_columns": ["reader_id"],
            "to_columns": ["id"],
        }
    ],
    "metrics": [
        metric("paper", "SUM(checkouts.sheets)") | {"ai_context": {"synonyms": ["pulp"]}},
        metric("thirst", "SUM(checkouts.pages) / COUNT(members.id)"),
        metric("trial_pages", "SUM(checkouts.pages * members.is_trial)"),
        metric("heft", "SUM(checkouts.pages) / COUNT(*)"),
        {
            "name": "tomes",
            "expression": {
                "dialects": [
                    {"dialect": "MDX", "expression": "[Measures].[Tomes]"},
                    {"dialect": "SNOWFLAKE", "expression": "SUM(IFF(checkouts.pages > 8, 1, 0))"},
                ]
            },
        },
        metric("fine", "[Measures].[Fine]", "MDX"),
        metric("everything", "COUNT(*)"),
        metric("big_pages", "SUM(big.pages)"),
    ],
}


@pytest.fixture(scope="module")
def database():
    with duckdb.connect() as connection:
        yield connection.execute(f"ATTACH ':memory:' AS warehouse; USE warehouse; {TABLES}")


def loader(folder):
    """Makes a project with no entries. Returns a function that imports one file in place of all."""
    chat = business(folder / "p", TABLES, "", TODAY)

    def load(document, name="model.yaml"):
        dump = json.dumps if name.endswith(".json") else yaml.safe_dump
        (folder / name).write_text(document if isinstance(document, str) else dump(document))
        for old in chat.project.catalog_folder.glob("generated.ossie.*"):
            old.unlink()
        chat.warnings = ingest(folder / "p", folder / name).warnings
        return chat

    return load


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    return loader(tmp_path_factory.mktemp("blank"))


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    """For the export alone, whose mandatory filter outlasts its file."""
    return loader(tmp_path_factory.mktemp("twin"))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    chat = business(folder, TABLES, CATALOG, TODAY)
    # A process of its own has imported only what the command does.
    command = [sys.executable, "-c", "from steward.bot.cli.main import main; main()"]
    arguments = ["catalog", "export", "--ossie", "--project", folder]
    ran = subprocess.run([*command, *arguments], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    return chat, ran.stdout, ran.stderr


def test_a_model_gives_its_metrics_and_the_reasons_for_the_rest(blank, database):
    chat = blank({"version": "0.1.1", "semantic_model": [MODEL]})
    for question, query in {
        "pulp by format": "SELECT upper(medium), sum(pages) / 2 FROM loans GROUP BY 1",
        "paper in February 2025": "SELECT sum(pages) / 2 FROM loans WHERE month(lent_on) = 2",
        "thirst by branch": "SELECT branch, sum(pages) / count(DISTINCT r.id) FROM loans "
        "JOIN readers r ON r.id = reader_id GROUP BY 1",
        "trial pages": "SELECT sum(pages) FROM loans WHERE reader_id = 3",
        "heft": "SELECT avg(pages) FROM loans",
        "tomes": "SELECT count(*) FROM loans WHERE pages > 8",
    }.items():
        assert answered(chat, question) == figures(database.sql(query).fetchall()), question
    assert "no dialect of SQL" in chat("total fine").text
    assert "whose rows" in chat("everything").text
    assert "big is not here" in chat("big pages").text


def test_one_model_at_the_root_of_a_json_file_is_read(blank):
    assert answered(blank(MODEL, "model.json"), "tomes") == [(14,)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": "1.0"}, "is of Ossie 1.0"),
        ({"metrics": [{"name": "a", "expression": "SUM(x)"}]}, r"metrics\.0\.expression"),
        ({"metrics": [metric("a", "1"), metric("A", "2")]}, "metric 'A' is defined twice"),
        ({"relationships": [MODEL["relationships"][0] | {"to_columns": ["a", "b"]}]}, "as long"),
        ({"datasets": [{"name": "a", "source": "nowhere"}]}, "None of the datasets"),
        ({"custom_extensions": [{"vendor_name": "STEWARD", "data": "{"}]}, "is not JSON"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(blank, change, message):
    with pytest.raises(ConfigError, match=message):
        blank(MODEL | change)


def test_the_export_is_valid(exported, shared_data):
    schema = json.loads((shared_data / "ossie" / "osi-schema.json").read_text())
    jsonschema.validate(yaml.safe_load(exported[1]), schema)


def test_an_exported_expression_gives_stewards_figure_in_plain_sql(exported, database):
    chat, text, errors = exported
    [model] = yaml.safe_load(text)["semantic_model"]
    assert [each["name"] for each in model["metrics"]] == PLAIN
    assert all(f"the metric {name}:" in errors for name in KEPT_BACK)

    def written(element):
        return element["expression"]["dialects"][0]["expression"]

    for each in model["metrics"]:
        [dataset] = [d for d in model["datasets"] if f"{d['name']}." in written(each)]
        fields = ", ".join(f'{written(f)} AS "{f["name"]}"' for f in dataset["fields"])
        rows = f"(SELECT {fields} FROM {dataset['source']}) AS {dataset['name']}"
        figure = figures(database.sql(f"SELECT {written(each)} FROM {rows}").fetchall())
        assert figure == answered(chat, {"measures": [{"metric": each["name"]}]}), each


def test_the_export_holds_no_personal_data_and_nothing_from_rows(exported):
    _, text, errors = exported
    assert not re.findall("post.org|Varga|Bello|zebra", text + errors)
    assert "Left out pet_reading" in errors


def test_export_then_import_gives_the_same_answers(exported, twin):
    original, text, _ = exported
    copy = twin(text)
    names = [name.replace("_", " ") for name in (*PLAIN, *KEPT_BACK)]
    more = ["page turns by bulk", "reading for riverside", "lendings by week", "league"]
    for question in (*names, *more):
        new, old = copy(question), original(question)
        assert (new.status, new.text) == ("answered", old.text)
        assert new.evidence[0].rows == old.evidence[0].rows
    assert "personal value" in copy("pet reading").text
    assert copy("pet share").status != "answered"
    assert copy.project.catalogs.current().table("readers").column("email").pii == ("email",)


def test_what_another_tool_changed_wins_over_the_extension(exported, twin, database):
    document = yaml.safe_load(exported[1])
    metrics = document["semantic_model"][0]["metrics"]
    metrics[:] = [each for each in metrics if each["name"] != "footfall"]
    metrics[2]["expression"] = sql("COUNT(CASE WHEN loans.medium = 'map' THEN 1 END)")
    metrics.append(metric("double_reading", "reading * 2"))
    chat = twin(document)
    query = "SELECT count_if(medium = 'map'), 2 * sum(pages) FROM loans WHERE NOT is_void"
    assert answered(chat, "films and double reading") == figures(database.sql(query).fetchall())
    assert chat.project.catalogs.current().metric("footfall") is None


def test_entries_from_another_warehouse_are_translated(blank):
    entry = {"table": "loans", "sql": "SUM(IFF(pages > 8, 1, ZEROIFNULL(NULL)))"}
    data = json.dumps({"dialect": "snowflake", "catalog": {"metrics": {"folios": entry}}})
    chat = blank(MODEL | {"custom_extensions": [{"vendor_name": "STEWARD", "data": data}]})
    assert answered(chat, "folios") == [(14,)]


def test_the_formats_own_example_is_imported_whole(shared_data, tmp_path):
    path = shared_data / "ossie" / "tpcds_semantic_model.yaml"
    [model] = yaml.safe_load(path.read_text())["semantic_model"]
    cells = {"Date": "DATE '2025-01-30' + i::INT", "Integer": "i", "Decimal": "i * 1.5"}
    setup = ""
    for dataset in model["datasets"]:
        stored = [f for f in dataset["fields"] if f["name"] in str(f["expression"])]
        kinds = dict.fromkeys(dataset["primary_key"], "Integer")
        kinds |= {field["name"]: field.get("datatype") for field in stored}
        columns = (f"{cells.get(kind, 'chr(65 + i::INT % 2)')} AS {n}" for n, kind in kinds.items())
        setup += (
            f"CREATE TABLE {dataset['name']} AS SELECT {', '.join(columns)} FROM range(4) t(i);"
        )
    setup += (
        "INSERT INTO store_sales BY NAME SELECT * REPLACE (9 AS ss_ticket_number) FROM store_sales"
    )
    chat = business(tmp_path, setup, "", TODAY)
    chat.warnings = ingest(tmp_path, path).warnings
    assert not [warning for warning in chat.warnings if "Skipped" in warning]
    assert answered(chat, "total revenue by brand") == [("A", 6), ("B", 12)]
    assert answered(chat, "total sales by month") == [("2025-01-01", 3), ("2025-02-01", 15)]
    # Each store has two sales, which a join would count its staff for.
    assert answered(chat, "sales per employee") == [(18 / 6,)]
    assert answered(chat, "CLV") == [(18 / 4,)]
