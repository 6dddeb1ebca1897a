"""A tag that arrives while a column is in use never shows what the scan hid."""

import pytest

from steward.policy.audience import may_post
from steward.policy.oracle.reference.tables import Column, Table
from steward.policy.request import Request, SystemSubject
from tests.support.oracle.world import World
from tests.support.projects import make_project

TABLES = """
CREATE TABLE tickets AS SELECT id, team, body, body AS label FROM (VALUES
    (1, 'a', 'my SSN is 536-22-1234'),
    (2, 'a', 'please write to joe@secret.example'),
    (3, 'b', '手机13812345678'),
    (4, 'b', 'ann@plain.example'),
    (5, 'b', NULL)
) AS t(id, team, body);
"""
CATALOG = "tables: {tickets: {columns: {body: {role: text}, label: {role: dimension}}}}"
POLICY = """
roles:
  reader: {grants: [{tables: [tickets]}]}
  own_team: {grants: [{tables: [tickets], rows: "team = 'a'", pii: clear}]}
  named: {grants: [{tables: [tickets], columns: {label: last4}}]}
users:
  reader: {roles: [reader]}
  manager: {roles: [reader, own_team]}
  named: {roles: [named]}
channels: {"slack:C1": {roles: [reader]}}
"""
HIDDEN = ("1234", "secret", "5678")


@pytest.fixture
def project(tmp_path):
    with make_project(tmp_path, TABLES, CATALOG, POLICY) as made:
        yield made


def read(project, person, column):
    result = project.gateway.run(f"SELECT {column} FROM tickets ORDER BY id", Request(person))
    return [cell for (cell,) in result.rows]


def tag(project, kind, file="tags.yaml"):
    columns = f"{{body: {{pii: {kind}}}, label: {{pii: {kind}}}}}"
    (project.catalog_folder / file).write_text(f"tables: {{tickets: {{columns: {columns}}}}}")
    project.refresh()


def revealed(project):
    cells = [read(project, who, c) for who in ("reader", "manager") for c in ("body", "label")]
    return [secret for secret in HIDDEN if secret in str(cells)]


@pytest.mark.parametrize("file", ["tags.yaml", "generated.yaml"])
@pytest.mark.parametrize(("kind", "word"), [("email", "***@plain.example"), ("phone", "***mple")])
def test_a_tag_shows_nothing_that_the_scan_hid(project, file, kind, word):
    assert revealed(project) == []

    tag(project, kind, file)

    assert revealed(project) == []
    assert read(project, "reader", "body") == ["***", "***", "***", "***", None]
    assert read(project, "reader", "label") == ["***", "***", "***", word, None]


def test_a_mask_that_a_grant_names_is_not_changed_by_a_tag(project):
    before = read(project, "named", "label")

    tag(project, "phone")

    assert read(project, "named", "label") == before
    channel = project.policies.channel_access("slack:C1")
    assert not may_post(project.policies.access("named"), channel, {"tickets": ["label"]})
    assert may_post(project.policies.access("reader"), channel, {"tickets": ["label"]})


def test_taking_a_tag_back_brings_the_scan_back(project):
    before = [read(project, "reader", column) for column in ("body", "label")]
    tag(project, "phone")

    cleared = POLICY + "not_pii: [tickets.body, tickets.label]"
    project.policies.import_text(cleared, "test", "admin", "")

    assert [read(project, "reader", column) for column in ("body", "label")] == before


def test_the_record_outlives_other_edits_and_a_column_that_goes_and_returns(project):
    tag(project, "phone")
    (project.catalog_folder / "tags.yaml").unlink()
    (project.catalog_folder / "catalog.yaml").write_text("{}")
    schema = project.gateway.read_schema(Request(SystemSubject("ingest")))

    project.catalogs.publish(project.catalog_folder, [])
    project.catalogs.publish(project.catalog_folder, schema)

    assert revealed(project) == []
    assert read(project, "reader", "body")[3] == "***"


def test_a_column_that_was_tagged_from_the_start_has_its_types_mask(tmp_path):
    catalog = "tables: {tickets: {columns: {body: {role: text, pii: phone}}}}"
    with make_project(tmp_path, TABLES, catalog, POLICY) as project:
        assert read(project, "reader", "body")[0] == "***1234"


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
def test_each_engine_and_the_oracle_agree_on_what_a_sentence_is(tmp_path, request, dialect):
    cells = ("SSN is 536-22-1234", "手机13812345678", "call 5550123", "212-555-0123", None)
    columns = (Column("id", "BIGINT"), Column("label", "TEXT"))
    rows = tuple((str(number), cell) for number, cell in enumerate(cells))
    tickets = Table("tickets", ("main", "tickets"), columns, rows)
    server = request.getfixturevalue("postgres_server") if dialect == "postgres" else None
    with World(tmp_path, [tickets], server) as world:
        tags = "tables: {tickets: {columns: {label: {pii: phone}}}}"
        (world.project.catalog_folder / "tags.yaml").write_text(tags)
        world.project.catalogs.sync(world.project.catalog_folder)
        roles = {"reader": {"grants": [{"tables": ["tickets"]}]}}
        world.govern({"roles": roles, "users": {"north": {"roles": ["reader"]}}})

        shown = world.rows("SELECT label FROM tickets ORDER BY id")
        [copy] = world.copier.copy_for(world.people["north"])

    assert shown == [("***",), ("***",), ("***0123",), ("***0123",), (None,)]
    assert [row[1:] for row in copy.rows] == shown
