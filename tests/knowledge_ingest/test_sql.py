"""What pipeline code and past queries say, read without a warehouse."""

import pytest

from steward.core.errors import ConfigError
from steward.knowledge_ingest.sql.exports import looks_like_history, read_export
from steward.knowledge_ingest.sql.found import Flow
from steward.knowledge_ingest.sql.known import called_among
from steward.knowledge_ingest.sql.reading import Statement, read_statements
from steward.knowledge_ingest.sql.scripts import split_script
from steward.knowledge_ingest.sql.trust import ranked
from steward.warehouse.activity import PastQuery
from steward.warehouse.schema import ColumnSchema, TableSchema

COLUMNS = {
    "people": "id Email city tags born",
    "visits": "id person_id amount status seen_at",
    "old.people": "id email",
    "target": "k x",
}
CALLED = called_among(
    TableSchema(
        name,
        ("db", *f"public.{name}".split(".")[-2:]),
        tuple(ColumnSchema(column, "text") for column in columns.split()),
    )
    for name, columns in COLUMNS.items()
)


def read(statements, dialect="duckdb"):
    return read_statements(statements, dialect, CALLED, lambda *_: None)


def built(script, dialect="duckdb"):
    script = f"CREATE TABLE target AS {script}" if script.startswith(("SELECT", "WITH")) else script
    found = read([Statement(sql, "") for _, sql in split_script(script, dialect, "")], dialect)
    assert not found.unread
    return found.derivations["target"]


@pytest.mark.parametrize(
    ("flow", "script"),
    [
        ("COPIED", "SELECT id AS k, lower(trim(EMAIL)) AS x FROM db.public.people"),
        ("COPIED", "SELECT id k, email x FROM people WHERE id > (SELECT max(k) FROM {{ this }})"),
        ("COPIED", "SELECT id k, email x FROM {{ params.db }}.people WHERE id > %(last)s"),
        ("COPIED", "\\set ON_ERROR_STOP on\r\nINSERT INTO target SELECT id, email FROM people"),
        ("COPIED", "SELECT id k, email x FROM people WHERE id IN (SELECT id FROM old.gone g)"),
        ("COPIED", "SELECT id k, public.people.email x FROM public.people"),
        ("COPIED", "SELECT id k, max(email) FROM people GROUP BY 1"),
        ("COPIED", "SELECT id k, CASE WHEN city = 'a' THEN email END x FROM people"),
        ("COPIED", "WITH people AS (SELECT id k, email x FROM people) SELECT * FROM people"),
        ("COPIED", "WITH c (k, x) AS (SELECT id, email FROM people) SELECT * FROM c"),
        ("COPIED", "SELECT id k, status x FROM visits UNION ALL SELECT id, email FROM people"),
        ("COPIED", "SELECT 1 k, 'a' x UNION ALL BY NAME SELECT email x, id k FROM people"),
        ("COPIED", "SELECT id k, (SELECT email FROM people WHERE id = person_id) x FROM visits"),
        ("COPIED", "SELECT * FROM (SELECT id, email FROM people) AS s (k, x)"),
        ("REVEALED", "SELECT id k, s.e x FROM people p, LATERAL (SELECT p.email AS e) s"),
        ("COPIED", "SELECT email x, * FROM people JOIN elsewhere USING (id)"),
        ("COPIED", "SELECT 1 k, email x FROM (FROM people) p JOIN visits USING (renamed)"),
        ("COPIED", "SELECT email AS x, x AS k FROM people"),
        ("COPIED", "CREATE VIEW target (k, x) AS SELECT id, email FROM people"),
        ("COPIED", "INSERT INTO target SELECT id, email FROM people"),
        ("COPIED", "INSERT INTO target (x) SELECT email FROM people"),
        ("COPIED", "/**/ WITH c AS (FROM people) INSERT INTO target SELECT id, email FROM c"),
        ("COPIED", "UPDATE target SET x = p.email FROM people p WHERE p.id = target.k"),
        (
            "COPIED",
            "MERGE INTO target t USING (SELECT id, email e FROM people) s ON s.id = t.k "
            "WHEN NOT MATCHED THEN INSERT (k, x) VALUES (s.id, s.e)",
        ),
        (
            "COPIED",
            "CREATE TEMP TABLE step AS SELECT id k, email x FROM people; "
            "CREATE TABLE target AS SELECT * FROM step",
        ),
        (
            "COPIED",
            "WITH RECURSIVE r AS (SELECT email k, 'a' x FROM people UNION SELECT x, k FROM r) "
            "SELECT * FROM r",
        ),
        ("COPIED", "SELECT id k, email x FROM {{ ref('people') }} WHERE born > '{{ ds }}'"),
        ("REVEALED", "SELECT id k, city || email x FROM people"),
        ("REVEALED", "SELECT id k, md5(email) x FROM people"),
        ("REVEALED", "SELECT id k, email = 'a' x FROM people"),
        ("REVEALED", "SELECT id k, string_agg(email, ',') x FROM people GROUP BY 1"),
        ("REVEALED", "SELECT id k, to_json(p) x FROM people p"),
        ("REVEALED", "SELECT 1 k, mode() WITHIN GROUP (ORDER BY email) x FROM people"),
        ("REVEALED", "SELECT id k, email.part x FROM people"),
        ("REVEALED", "SELECT id k, u.v x FROM people, unnest(split(email, ',')) u (v)"),
        ("REVEALED", "SELECT id k, v x FROM people UNPIVOT (v FOR n IN (email, city))"),
        ("REVEALED", "SELECT id k, list_transform([email], e -> e) x FROM people"),
        ("USED", "SELECT city k, count(DISTINCT email) x FROM people GROUP BY 1"),
        ("USED", "SELECT id k, email IS NOT NULL x FROM people"),
        ("USED", "SELECT id k, first_value(city) OVER (PARTITION BY email) x FROM people"),
        ("USED", "SELECT id k, lag(city) OVER (ORDER BY email) x FROM people"),
        (None, "SELECT id k, email x FROM old.people"),
        (
            None,
            "WITH people AS (SELECT id, status email FROM visits) SELECT id k, email x FROM people",
        ),
    ],
)
def test_how_a_column_reaches_another(flow, script):
    origin = built(script).columns.get("x")
    assert (origin and origin.sources.get("people.Email")) == (flow and Flow[flow])


@pytest.mark.parametrize(
    ("dialect", "script"),
    [
        (
            "snowflake",
            "SELECT ID k, f.value::string x FROM PEOPLE, LATERAL FLATTEN(input => tags) f",
        ),
        ("snowflake", "SELECT id k, object_construct(*) x FROM people"),
        ("snowflake", "SELECT id k, tags:home.street x FROM people"),
        ("postgres", "SELECT id k, e.value x FROM people p, jsonb_each_text(p.tags) e"),
        ("postgres", "SELECT id k, row_to_json(p.*) x FROM people p"),
        ("spark", "SELECT id k, tag x FROM people LATERAL VIEW explode(tags) t AS tag"),
    ],
)
def test_what_is_taken_out_of_a_nested_value_reveals_it(dialect, script):
    assert built(script, dialect).columns["x"].sources["people.tags"] is Flow.REVEALED


def test_a_definition_is_in_the_warehouses_columns_and_holds_no_value():
    found = built("""WITH v AS (SELECT person_id, amount - 1 AS net, status FROM visits)
        SELECT p.id k, sum(CASE WHEN status IN ('Acme', 'B') THEN net / 100 ELSE 4711 END) x -- Acme
        FROM v JOIN people p ON p.id = v.person_id WHERE email <> 'boss@example.com' GROUP BY 1""")
    assert found.columns["x"].definition == (
        "SUM(CASE WHEN visits.status IN (?) THEN (visits.amount - 1) / 100 ELSE ? END)"
    )
    assert [hint.sql for hint in found.hints] == [
        "people.Email <> ?",
        "people.id = visits.person_id",
    ]
    assert (found.tables, found.grain) == (["people", "visits"], ("k",))


@pytest.mark.parametrize(
    ("grain", "script"),
    [
        ("k x", "SELECT DISTINCT person_id k, status x FROM visits"),
        ("k", "SELECT date_trunc('day', seen_at) k, count(*) x FROM visits GROUP BY k"),
        ("k", "SELECT status k, count(*) x FROM visits GROUP BY ALL"),
        ("k", "WITH c AS (SELECT status k, count(*) x FROM visits GROUP BY 1) SELECT * FROM c"),
        (
            "k",
            "SELECT person_id k, id x FROM visits QUALIFY row_number() OVER (PARTITION BY k) = 1",
        ),
        (
            "k",
            "SELECT person_id k, id x FROM (SELECT *, row_number() OVER (PARTITION BY person_id) n "
            "FROM visits) WHERE n = 1",
        ),
        ("", "SELECT status k, count(*) x FROM visits GROUP BY status, person_id"),
        ("", "SELECT status k, count(*) x FROM visits GROUP BY ROLLUP (status)"),
        ("", "SELECT k, city x FROM (SELECT DISTINCT id k FROM visits) JOIN people ON id = k"),
        ("", "INSERT INTO target SELECT status, count(*) FROM visits GROUP BY 1"),
    ],
)
def test_grain(grain, script):
    assert built(script).grain == tuple(grain.split())


def test_a_statement_that_cannot_be_read_is_named_by_its_place_only():
    deep = f"SELECT {'(' * 3000}1{')' * 3000}"
    found = read([Statement(sql, str(n)) for n, sql in enumerate(["SELECT ('x", deep, "SELECT 1"])])
    assert (found.unread, found.statements) == (["0", "1"], 1)
    with pytest.raises(ConfigError, match="never closed"):
        list(split_script("SELECT 'x", "duckdb", "a.sql"))


def test_dashboards_and_jobs_outrank_one_off_queries():
    queries = [
        PastQuery("SELECT a FROM t", user="kim"),
        PastQuery("SELECT b FROM t", runs=50, user="kim"),
        PastQuery('/* {"app": "dbt"} */ SELECT c FROM t'),
        PastQuery("SELECT d FROM t", user="LOOKER_SVC"),
        PastQuery("SELECT e FROM t", user="svc_reports"),
        PastQuery("SELECT f FROM t", user="dbt_dev_kim"),
    ]
    trust = {s.sql[-8]: s.trust for s in ranked(queries, ["SVC_*"])}
    assert trust == {"a": 0.1, "b": 0.5, "c": 0.9, "d": 1, "e": 1, "f": 0.1}


def test_history_gives_usage_and_the_hints_that_trusted_queries_share():
    board = """SELECT city, sum(v.amount) AS acme FROM visits v, people p
        WHERE v.person_id = p.id AND v.status = '{}' GROUP BY 1"""
    queries = [PastQuery(board.format(f"acme{n}"), 10, label="dashboard") for n in range(3)]
    queries += [
        PastQuery("SELECT avg(amount) FROM visits JOIN people USING (id) WHERE amount > 7"),
        PastQuery("SELECT id FROM old.people"),
    ]
    found = read(ranked(queries, []))
    assert {name: (use.runs, use.trust) for name, use in found.uses.items()} == {
        "visits": (31, 1),
        "people": (31, 1),
        "old.people": (1, 0.1),
    }
    assert [hint[:2] for hint in found.uses["visits"].hints] == [
        ("aggregate", "SUM(visits.amount)"),
        ("filter", "visits.status = ?"),
        ("join", "people.id = visits.person_id"),
    ]
    assert "acme" not in found.model_dump_json()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'QUERY_TEXT,USER_NAME,CALLS\n"SELECT a -- b\nFROM t",kim,"1,200"\n'),
        (
            "a.csv",
            '\ufeffExport\n\nQuery Text;User;Runs\r\n"SELECT a -- b\nFROM t";kim;1200\r\n\r\n',
        ),
        (
            "a.jsonl",
            '{"sql": "SELECT a -- b\\nFROM t", "user": "kim", "count": 1200, "status": "ok"}\n'
            '{"sql": "SELECT b FROM t", "status": "FAILED_WITH_ERROR"}',
        ),
    ],
)
def test_an_export_is_read_however_it_was_saved(name, text, tmp_path):
    (path := tmp_path / name).write_bytes(text.encode())
    assert looks_like_history(path)
    assert read_export(path, tmp_path) == [PastQuery("SELECT a -- b\nFROM t", 1200, "kim")]


def test_a_table_of_searches_is_data(tmp_path):
    (path := tmp_path / "a.csv").write_text("query,n\nhow to select a bike from stock,2\n")
    assert not looks_like_history(path)


def test_a_count_that_is_not_whole_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("query;calls\nSELECT a FROM t;1.200\n")
    with pytest.raises(ConfigError, match="data row 1: a count must be a whole number"):
        read_export(path, tmp_path)
