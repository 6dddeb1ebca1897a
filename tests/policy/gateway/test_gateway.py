import duckdb
import pytest
import sqlalchemy as sa

from steward.audit.log import AuditUnavailable
from steward.policy.request import QueryFailed, Refused, Request, SystemSubject
from steward.warehouse.duckdb import DuckDbDriver
from tests.support.projects import make_project

SETUP = """
CREATE TABLE people (id INTEGER, region TEXT, email TEXT, pay INTEGER, note TEXT, label TEXT);
INSERT INTO people VALUES
    (1, 'north', 'o''neil@example.com', 10, 'write to ann@example.com soon', '536-90-4399'),
    (2, 'north', 'bo@example.com', 20, 'bo@example.com', 'ask bo@example.com first'),
    (3, 'south', 'cy@example.com', 900, NULL, NULL);
CREATE TABLE visits (person_id INTEGER); INSERT INTO visits VALUES (1), (2), (3), (3), (3);
CREATE TABLE regions (code TEXT, title TEXT);
INSERT INTO regions VALUES ('north', 'N'), ('south', 'S');
"""
CATALOG = "tables: {people: {columns: {email: {pii: email}, note: {role: text}}}}"
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  local: {grants: [{tables: [people], rows: region = :region, columns: {pay: hidden}}]}
  totals:
    metrics_only: true
    min_group_size: 2
    grants: [{tables: [people, regions]}]
  visit_totals: {metrics_only: true, min_group_size: 2, grants: [{tables: [visits]}]}
  open_visits: {grants: [{tables: [visits]}]}
users:
  admin: {roles: [owner]}
  nora: {roles: [local], attributes: {region: north}, aliases: ["slack:U1"]}
  board: {roles: [totals, open_visits]}
  chair: {roles: [totals, visit_totals]}
"""


@pytest.fixture
def open_project(tmp_path):
    opened = []

    def build(settings=""):
        opened.append(make_project(tmp_path, SETUP, CATALOG, POLICY, settings))
        return opened[-1]

    yield build
    opened[0].__exit__()


@pytest.fixture
def project(open_project):
    return open_project()


@pytest.fixture
def executed(monkeypatch):
    queries, execute = [], DuckDbDriver.execute
    monkeypatch.setattr(DuckDbDriver, "execute", lambda d, q: queries.append(q) or execute(d, q))
    return queries


def newest(project, count):
    return project.audit.records(newest_first=True, limit=count)[::-1]


def test_a_query_has_a_record_and_an_outcome_with_no_rows_in_them(project):
    request = Request("slack:U1", surface="slack", channel="slack:C1", question="who?", model="m")

    result = project.gateway.run("SELECT email FROM people", request)

    query, outcome = newest(project, 2)
    assert (query.id, query.kind, query.subject) == (result.audit_id, "query", "nora")
    assert (query.channel, query.question, query.model) == ("slack:C1", "who?", "m")
    assert (query.proposed_sql, query.executed_sql) == (result.sql, result.executed_sql)
    assert (query.decision, query.reason) == ("allow", "people is granted by role local, grant 1")
    assert (query.reads, query.masks) == ({"people": ["email"]}, {"people.email": "domain"})
    assert (query.row_filters, query.policy_version, query.catalog_version) == (["people"], 1, 1)
    assert (outcome.refers_to, outcome.outcome, outcome.row_count) == (query.id, "ok", 2)
    assert outcome.result_digest
    assert "example.com" not in f"{query} {outcome}"


def test_a_result_digest_cannot_be_matched_without_the_key(tmp_path):
    def digests(name):
        with make_project(tmp_path / name, SETUP) as project:
            for sql in ("SELECT 1", "SELECT 1", "SELECT 2"):
                project.gateway.run(sql, Request("admin"))
            return [record.result_digest for record in newest(project, 6)[1::2]]

    one, same, two = digests("here")

    assert one == same != two
    assert one not in digests("elsewhere")


def test_nothing_runs_if_the_record_cannot_be_written(project, executed):
    full = (
        "CREATE TRIGGER no_room BEFORE INSERT ON audit_records BEGIN SELECT RAISE(FAIL, 'x'); END"
    )
    with project.state.begin() as connection:
        connection.execute(sa.text(full))

    with pytest.raises(AuditUnavailable):
        project.gateway.run("SELECT 1", Request("admin"))
    assert executed == []


def test_a_refusal_is_recorded_with_its_real_reason(project, executed):
    with pytest.raises(Refused) as refused:
        project.gateway.run("SELECT pay FROM people", Request("nora"))

    [record] = newest(project, 1)
    assert (record.id, record.decision) == (refused.value.audit_id, "deny")
    assert record.reason == "people.pay is hidden by role local, grant 1"
    assert record.reads == {"people": ["pay"]}
    assert "hidden" not in str(refused.value)
    assert executed == []


def test_personal_values_are_logged_as_their_placeholders(project):
    request = Request("admin", placeholders={"<EMAIL_1>": "O'Neil@example.com"})

    result = project.gateway.run(
        "SELECT id FROM people WHERE email = 'o''neil@example.com'", request
    )

    assert result.rows == ((1,),)
    assert "neil" not in str(newest(project, 2)).lower()
    assert "'<EMAIL_1>'" in newest(project, 2)[0].executed_sql


def test_a_policy_change_reaches_a_cached_statement(project):
    before = project.gateway.run("SELECT count(*) FROM people", Request("nora"))
    project.policies.import_text(POLICY.replace("region: north", "region: south"), "p", "me", "")

    after = project.gateway.run("SELECT count(*) FROM people", Request("nora"))

    assert (before.rows, after.rows) == (((2,),), ((1,),))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM visits",
        "SELECT v FROM visits v",
        "SELECT * FROM visits AS v (a)",
        "SELECT 'none' AS added FROM visits WHERE added = 'none' LIMIT 1",
        "SELECT (SELECT added FROM visits LIMIT 1) FROM (SELECT 'none' AS added)",
        "SELECT (SELECT v.added FROM visits v LIMIT 1) FROM (SELECT 'none' AS added) v",
        "SELECT count(*) FROM visits NATURAL JOIN (SELECT 1 AS person_id, 'none' AS added)",
    ],
)
def test_a_column_that_has_not_been_ingested_is_hidden(project, sql):
    before = project.gateway.run(sql, Request("admin"))
    project.gateway.close()
    with duckdb.connect(project.private_folder / "warehouse.duckdb") as database:
        database.execute("ALTER TABLE visits ADD added TEXT DEFAULT 'new'")

    assert project.gateway.run(sql, Request("admin")).rows == before.rows
    with pytest.raises(Refused):
        project.gateway.run("SELECT added FROM visits", Request("admin"))


def test_only_the_system_can_go_above_the_row_cap(open_project):
    gateway = open_project("guard: {max_rows: 2}").gateway

    capped = gateway.run("SELECT * FROM visits", Request("admin", max_rows=99))
    whole = gateway.run("SELECT * FROM visits", Request(SystemSubject("ingest"), max_rows=99))

    assert (len(capped.rows), capped.truncated) == (2, True)
    assert "first 2 rows" in capped.notices[-1]
    assert (len(whole.rows), whole.truncated) == (5, False)


def test_a_timeout_names_the_setting(open_project):
    gateway = open_project("warehouse: {timeout_seconds: 0.1}").gateway

    with pytest.raises(QueryFailed, match=r"0\.1 s .* warehouse\.timeout_seconds"):
        gateway.run("SELECT sum(hash(range)) FROM range(1000000000000)", Request("admin"))


def test_a_huge_scan_runs_only_once_it_is_accepted(project, executed, monkeypatch):
    monkeypatch.setattr(DuckDbDriver, "estimate_bytes", lambda *_: 123 * 10**9)

    with pytest.raises(Refused, match="more than 100 GB") as refused:
        project.gateway.run("SELECT 1", Request("admin"))

    assert (refused.value.rule, executed) == ("large_scan", [])
    assert "123" in newest(project, 1)[0].reason
    assert project.gateway.run("SELECT 1", Request("admin", large_scan_accepted=True)).rows


def test_only_the_system_reads_the_schema(project):
    with pytest.raises(Refused):
        project.gateway.read_schema(Request("admin"))


class TestFreeText:
    def test_personal_data_is_replaced_in_prose_but_codes_are_left(self, project):
        result = project.gateway.run("SELECT note, label FROM people ORDER BY id", Request("nora"))

        assert result.rows == (
            ("write to <EMAIL> soon", "536-90-4399"),
            ("<EMAIL>", "ask <EMAIL> first"),
        )
        assert "free text" in result.notices[-1]

    @pytest.mark.parametrize(
        "sql",
        [
            "SELECT * FROM people",
            "SELECT 1, x FROM (SELECT upper(note) AS x FROM people)",
            "SELECT 'a' UNION ALL SELECT note FROM people",
            "SELECT list(note), {'a': min(note)} FROM people",
            "SELECT note AS a, a AS b FROM people",
            "SELECT COLUMNS('note|id') FROM people",
            "SELECT (SELECT max(note) FROM people)",
            "SELECT unnest FROM people, unnest([note])",
        ],
    )
    def test_it_is_followed_through_the_query(self, project, sql):
        cells = str(project.gateway.run(sql, Request("nora")).rows).lower()

        assert "<email>" in cells
        assert "ann@" not in cells
        assert "bo@" not in cells

    def test_a_grant_with_pii_clear_sees_it(self, project):
        result = project.gateway.run("SELECT note FROM people WHERE id = 2", Request("admin"))

        assert (result.rows, result.notices) == ((("bo@example.com",),), ())


class TestMetricsOnly:
    COMPILED = Request("board", origin="metrics")

    def test_small_groups_are_left_out(self, project):
        sql = "SELECT region, sum(pay) FROM people GROUP BY 1 HAVING sum(pay) > 0 OR TRUE"

        result = project.gateway.run(sql, self.COMPILED)

        assert result.rows == (("north", 30),)
        assert "fewer than 2 rows" in result.notices[0]

    def test_a_total_of_too_few_rows_is_left_out(self, project):
        sql = "SELECT sum(pay) FROM people WHERE region = 'south'"

        assert project.gateway.run(sql, self.COMPILED).rows == ()

    def test_a_lookup_table_needs_only_one_row_in_a_group(self, project):
        sql = "SELECT title, sum(pay) FROM people JOIN regions ON code = region GROUP BY 1"

        assert project.gateway.run(sql, self.COMPILED).rows == (("N", 30),)

    @pytest.mark.parametrize("person", ["board", "chair"])
    def test_a_join_cannot_make_one_person_count_as_many(self, project, person):
        sql = "SELECT region, count(*) FROM visits JOIN people ON id = person_id GROUP BY 1"

        assert project.gateway.run(sql, Request(person, origin="metrics")).rows == (("north", 2),)

    @pytest.mark.parametrize(
        ("sql", "origin"),
        [
            ("SELECT sum(pay) FROM people", "sql"),
            ("SELECT pay FROM people", "metrics"),
            ("SELECT sum(pay) OVER () FROM people", "metrics"),
            ("SELECT sum(pay) FROM (SELECT pay FROM people)", "metrics"),
        ],
    )
    def test_rows_and_free_sql_are_refused(self, project, sql, origin):
        with pytest.raises(Refused) as refused:
            project.gateway.run(sql, Request("board", origin=origin))

        assert refused.value.rule == "metrics_only"
