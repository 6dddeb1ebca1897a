"""A warehouse, its code and its history become a catalog, a little at a time."""

import json
from itertools import count

import duckdb
import pytest
import sqlalchemy as sa

from steward.bot.service.conversations import Conversations
from steward.bot.service.ingest import forget, ingest
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.core.settings.ingest import Source
from steward.knowledge_ingest import generated
from steward.knowledge_ingest.scout import survey
from steward.knowledge_ingest.scout.probe import Probe
from steward.knowledge_ingest.store import facts
from steward.policy.request import Request
from tests.support.model import GIVE_UP, scripted_model

CLINIC = """
CREATE TABLE patients AS SELECT range AS id, 'Surname' || chr((65 + range)::INT) AS last_name,
    'Ward' || range % 2 AS status, 'Condition' || range % 3 AS finding FROM range(20);
CREATE TABLE stays AS SELECT range AS id, range % 20 AS patient_id, range * 10 AS fee_cents,
    range * 9 AS net_fee_cents, ['open', 'closed'][range % 2 + 1] AS status,
    DATE '2024-01-01' + range::INT AS started_on,
    CASE WHEN range % 2 = 1 THEN 1700000000 + range END AS closed_at FROM range(60);
CREATE VIEW roll AS SELECT id, upper(last_name) AS who, finding AS topic FROM patients;
CREATE VIEW badges AS SELECT id, 'Hello ' || who AS line FROM roll;
CREATE TABLE wards AS SELECT status, min(last_name) AS earliest, count(last_name) AS beds
    FROM patients GROUP BY 1
"""
WARDS = """SELECT status, min(last_name) AS earliest, count(last_name) AS beds
FROM {{ ref('patients') }} WHERE finding <> 'Zyxitis' GROUP BY 1"""
POLICY = """
roles:
  all: {grants: [{tables: ["*"], pii: clear}]}
  staff: {grants: [{tables: ["*"]}]}
  desk: {grants: [{tables: [stays], rows: id < 5}, {tables: [wards]}]}
users: {admin: {roles: [all]}, nurse: {roles: [staff]}, clerk: {roles: [desk]}}
"""
TWO = "CREATE TABLE a AS SELECT 1 id, 'Oslo' city; CREATE TABLE b AS SELECT 1 a_id, 2 n"


def change(root, sql):
    with duckdb.connect(root.parent / "w.duckdb") as database:
        database.execute(sql)


def started(folder, sql):
    change(root := folder / "project", sql)
    init_project(root, f"duckdb:///{folder}/w.duckdb")
    return root


def configure(root, text):
    with (root / "steward.yaml").open("a") as file:
        file.write(text + "\n")


def table_of(root, name):
    with Project(root) as project:
        return project.catalogs.current().table(name)


def texts(entry):
    return [note.text for note in entry.notes]


@pytest.fixture
def read_tables(monkeypatch):
    """The names of the tables whose rows scouting reads."""
    names, read = [], Probe.first_rows
    monkeypatch.setattr(Probe, "first_rows", lambda p, t: names.append(t.name) or read(p, t))
    return names


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    root = started(folder := tmp_path_factory.mktemp("clinic"), CLINIC)
    (root / "policy.yaml").write_text(POLICY)
    (mixed := folder / "mixed").mkdir()
    (mixed / "wards.sql").write_text(WARDS)
    (mixed / "broken.sql").write_text("SELECT 'never closed")
    past = "SELECT sum(fee_cents) FROM stays JOIN patients USING (id) WHERE finding = 'Zyxitis'"
    (mixed / "log.jsonl").write_text(json.dumps({"query": past, "user": "looker", "calls": 40}))
    with scripted_model() as model, pytest.MonkeyPatch.context() as patch:
        patch.setenv("STEWARD_MODEL", "scripted")
        patch.setenv("OPENAI_BASE_URL", model.url)
        patch.setenv("OPENAI_API_KEY", "none")
        model.replies.append({"summary": "Beds by ward."})
        found = ingest(root, mixed)
        ingest(root, mixed)
    with Project(root) as project:
        project.refresh()
        yield project, found, model


def shown(project, sql, person="nurse"):
    return project.gateway.run(sql, Request(person)).rows


def test_one_bad_file_is_reported_and_the_rest_go_on(clinic):
    _, found, _ = clinic
    [error] = found.errors
    assert "broken.sql has a quote" in error
    assert {s.kind: s.counts["statements read"] for s in found.sources} == {"history": 1, "code": 1}
    assert found.changes.tagged == ["wards.earliest"]


def test_a_tag_follows_views_and_code_and_masks_there(clinic):
    project, _, _ = clinic
    sql = "SELECT who, line, earliest, beds FROM roll JOIN badges USING (id), wards WHERE id = 0"
    assert set(shown(project, sql)) == {("***", "***", "***", 10)}
    assert ("SURNAMEA", "Hello SURNAMEA", "SurnameA", 10) in shown(project, sql, "admin")
    assert project.catalogs.values.find(["surnamea", "hello surnamea"]) == []


def test_a_persons_tag_follows_at_once(clinic):
    project, _, _ = clinic
    sql = "SELECT topic FROM roll WHERE id = 0"
    assert shown(project, sql) == (("Condition0",),)
    own = "tables: {patients: {columns: {finding: {pii: other}}}}"
    (project.catalog_folder / "own.yaml").write_text(own)
    project.refresh()
    assert shown(project, sql) == (("***",),)
    assert ingest(project.root).changes.tagged == ["patients.finding", "roll.topic"]
    assert project.catalogs.values.find(["condition0"]) == []
    assert (project.catalog_folder / "own.yaml").read_text() == own


def test_code_gives_grain_definitions_and_one_summary(clinic):
    project, _, model = clinic
    wards = project.catalogs.current().table("wards")
    assert (wards.grain, wards.lineage) == ("One row per status.", ("patients",))
    assert wards.column("beds").definition == "COUNT(patients.last_name)"
    [summary] = [note for note in wards.notes if "Beds by ward." in note.text]
    assert {"patients.finding", "patients.last_name"} <= set(summary.reads)
    assert len(model.requests) == 1


def test_history_gives_hints_and_changes_no_join_or_metric(clinic):
    catalog = clinic[0].catalogs.current()
    stays = catalog.table("stays")
    assert (stays.usage, stays.trust) == (40, 1)
    assert "join on patients.id = stays.id" in "".join(texts(stays))
    assert "compute SUM(stays.fee_cents)" in "".join(texts(stays))
    assert {join.many_columns for join in stays.joins} == {("patient_id",)}
    assert not list(catalog.metrics())


def test_no_literal_or_personal_value_is_kept_or_sent(clinic):
    project, _, model = clinic
    with project.state.connect() as connection:
        kept = "".join(connection.scalars(sa.select(facts.c.body)))
    kept += (project.catalog_folder / "generated.yaml").read_text() + model.prompts
    assert "patients.finding" in kept
    assert not any(word in kept.lower() for word in ("zyxitis", "surname", "hello"))


def test_scouting_notes_units_gaps_twins_and_freshness(clinic):
    stays = clinic[0].catalogs.current().table("stays")
    assert stays.column("fee_cents").unit == "cents"
    assert stays.column("closed_at").unit == "seconds since 1970"
    assert texts(stays.column("closed_at")) == [
        "Empty in about 50% of rows.",
        "In the first rows, status decides whether it is empty.",
    ]
    assert texts(stays.column("fee_cents")) == [
        "Not to be confused with net_fee_cents, which holds other values."
    ]
    assert [note.reads for note in stays.column("status").notes] == [("patients.status",)]
    fresh = stays.notes[0]
    assert fresh.text == "When last read, started_on ran from 2024-01-01 to 2024-02-29."
    assert (fresh.reads, fresh.from_data) == (("stays.started_on",), True)


@pytest.mark.parametrize(("person", "is_told"), [("admin", True), ("clerk", False)])
def test_findings_reach_the_model_only_for_those_who_see_their_sources(
    clinic, monkeypatch, person, is_told
):
    with scripted_model() as model:
        monkeypatch.setenv("STEWARD_MODEL", "scripted")
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        model.replies += [GIVE_UP]
        with Project(clinic[0].root) as project:
            Conversations(project).ask("are stays oddly uneven across wards?", person)
    assert "net_fee_cents" in model.prompts
    for finding in ("patients", "ran from 2024-01-01", "Beds by ward"):
        assert (finding in model.prompts) is is_told


def test_only_what_changed_is_scouted_again(tmp_path, read_tables):
    root = started(
        tmp_path, f"{TWO}; CREATE VIEW v AS SELECT .5, city FROM a; CREATE TABLE z (n INT)"
    )
    version = (root / "catalog/generated.yaml").stat().st_mtime_ns
    read_tables.clear()
    same = ingest(root)
    assert (read_tables, same.joins, same.changes) == ([], 1, type(same.changes)())
    assert (root / "catalog/generated.yaml").stat().st_mtime_ns == version
    change(root, "UPDATE a SET city = 'Lima'; DROP TABLE z; CREATE TABLE c AS SELECT 'x' AS email")
    changes = ingest(root).changes
    assert sorted(read_tables) == ["a", "c", "v"]
    assert (changes.added, changes.removed, changes.refreshed) == (["c"], ["z"], ["a", "v"])
    assert changes.tagged == ["c.email"]
    with Project(root) as project:
        assert {value for *_, value in project.catalogs.values.find(["oslo", "lima"])} == {"Lima"}
    change(root, "UPDATE b SET a_id = 7; ALTER TABLE c ADD n INT")
    found = ingest(root)
    assert (found.joins, found.changes.altered) == (0, ["c"])
    read_tables.clear()
    ingest(root, everything=True)
    assert len(read_tables) == 4


def test_an_interrupted_init_goes_on_where_it_stopped(tmp_path, read_tables):
    def stop(step, *_):
        if step == "Scouting b":
            raise KeyboardInterrupt

    change(root := tmp_path / "project", TWO)
    with pytest.raises(KeyboardInterrupt):
        init_project(root, f"duckdb:///{tmp_path}/w.duckdb", progress=stop)
    read_tables.clear()
    assert (ingest(root).rows, read_tables) == ({"a": 1, "b": 1}, ["b"])
    with Project(root) as project:
        project.refresh()
        assert shown(project, "SELECT city FROM a", "admin") == (("Oslo",),)
        assert project.catalogs.values.find(["oslo"])


def test_a_table_beyond_the_budget_stays_out_of_reach_until_next_time(tmp_path, monkeypatch):
    root = started(tmp_path, f"{TWO}; CREATE VIEW v AS SELECT .5, city FROM a")
    change(root, "ALTER TABLE a ADD email TEXT; UPDATE b SET n = 3")
    with monkeypatch.context() as patch:
        later = count(survey.time.monotonic() + 10**6)
        patch.setattr(survey, "time", type("Clock", (), {"monotonic": later.__next__}))
        found = ingest(root)
    assert (found.changes.postponed, list(found.rows), table_of(root, "a")) == (3, ["b"], None)
    assert "Run `steward ingest` again" in found.warnings[-1]
    found = ingest(root)
    assert (found.changes.postponed, found.joins, found.pii) == (0, 1, {"a.email": "email"})


def test_listed_sources_are_redone_and_one_can_be_forgotten(tmp_path, monkeypatch):
    root = started(tmp_path, TWO)
    monkeypatch.setattr(generated, "MAX_YAML_TABLES", 1)
    (root / "b.sql").write_text("SELECT id AS a_id, count(*) AS n FROM a GROUP BY 1")
    configure(root, "ingest: {sources: [gone.sql, {path: b.sql, dialect: snowflake}]}")
    [error] = ingest(root).errors
    assert "gone.sql" in error
    assert table_of(root, "b").lineage == ("a",)
    assert [path.name for path in (root / "catalog").iterdir()] == ["generated.json"]
    assert forget(root, root / "b.sql").joins == 1
    assert table_of(root, "b").lineage == ()
    ingest(root, Source(path=str(root / "b.sql"), kind="history"))
    assert (table_of(root, "a").usage, table_of(root, "b").lineage) == (1, ())


def test_a_mixed_folder_is_sorted_and_unchanged_data_is_not_loaded_again(tmp_path):
    (source := tmp_path / "source" / "old").mkdir(parents=True)
    (source.parent / "parcels.csv").write_text("id,load\n1,2 kg\n2,3 kg\n")
    (source / "past.csv").write_text("query\nSELECT sum(load) FROM parcels\n")
    init_project(root := tmp_path / "project", source.parent)
    parcels = table_of(root, "parcels")
    assert (parcels.column("load").unit, parcels.usage) == ("kilograms", 1)
    configure(root, "ingest: {sources: [../source]}")
    file = root / ".steward/warehouse.duckdb"
    before = file.stat().st_ino, file.stat().st_mtime_ns
    assert ingest(root).rows == {"parcels": 2}
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == before
    (source.parent / "parcels.csv").write_text("id,load\n1,2 kg\n")
    assert ingest(root).rows == {"parcels": 1}
