import json
import random

import pytest
import yaml
from typer.testing import CliRunner

from steward.audit.entry import Entry
from steward.bot.cli.catalog import app
from steward.bot.service.catalog import annotate
from steward.bot.service.project import Project
from steward.catalog import folder, revision, tables
from steward.catalog.changes import roll_back
from steward.catalog.diff import diff
from steward.catalog.merge import catalog_files, merge
from steward.catalog.resolve import resolve
from steward.catalog.store import CatalogStore
from steward.catalog.terms import table_terms
from steward.catalog.written import entries_of
from steward.core.errors import ConfigError
from steward.warehouse.schema import ColumnSchema, TableSchema
from tests.support.projects import make_project

TABLES = """
CREATE TABLE teams (id INT, city TEXT, email TEXT);
CREATE TABLE games (id INT, home INT, away INT, goals INT);
INSERT INTO games VALUES (1, 1, 2, 3), (2, 2, 1, 5)
"""
GOALS = "metrics: {goals: {table: games, sql: %s(goals)}}"
ANA = Entry("", "ana", surface="console")


@pytest.fixture
def project(tmp_path):
    with make_project(tmp_path, TABLES, GOALS % "sum") as made:
        yield made


def write(project, text, name="catalog.yaml"):
    (project.catalog_folder / name).write_text(text)
    return project.refresh()


def run(project, *arguments):
    return CliRunner().invoke(app, ["catalog", *arguments, "--project", str(project.root)])


def schema_of(names, columns=("id", "a", "b")):
    return [TableSchema(n, (n,), tuple(ColumnSchema(c, "TEXT") for c in columns)) for n in names]


def test_a_rollback_restores_a_metric_and_outlasts_the_unchanged_file(project):
    write(project, GOALS % "max" + "\ntables: {teams: {columns: {email: {pii: email}}}}")
    assert run(project, "diff").output.splitlines() == [
        '~ metric goals: sql: "SUM(\\"games\\".\\"goals\\")" -> "MAX(\\"games\\".\\"goals\\")"',
        '~ column teams.email: pii: none -> ["email"]',
    ]
    assert "Version 3 restores version 1" in run(project, "rollback", "1").output
    project.refresh()
    catalog = project.catalogs.current()
    assert (catalog.version, catalog.metric("goals").sql[:3]) == (3, "SUM")
    assert catalog.table("teams").column("email").pii == ("email",)
    assert "catalog.yaml differs from the version in use" in run(project, "check").output
    assert json.loads(run(project, "history", "--json").output)[2]["note"].startswith("Rolled back")
    write(project, GOALS % "min")
    assert project.catalogs.current().metric("goals").sql[:3] == "MIN"


def test_a_rollback_that_no_longer_fits_the_warehouse_changes_nothing(project):
    write(project, "")
    project.catalogs.publish(project.catalog_folder, schema_of(["games"]))
    with pytest.raises(ConfigError, match="unknown column 'goals'"):
        roll_back(project.catalogs, project.audit, ANA, 1)
    assert project.catalogs.current().version == 3


def test_an_annotation_is_audited_and_outlasts_an_ingest(project):
    annotate(project, ANA, "column", "GAMES.goals", {"description": "Both sides.", "unit": "goals"})
    version = annotate(project, ANA, "metric", "goals", {"synonyms": ["score"]})
    write(project, "tables: {games: {columns: {goals: {description: Other.}}}}", "generated.yaml")
    project.catalogs.publish(project.catalog_folder, project.catalogs.schema(version))
    catalog = project.catalogs.current()
    assert catalog.table("games").column("goals").description == "Both sides."
    assert [term.name for term in catalog.terms(["score"])] == ["goals"]
    assert project.catalogs.history()[version - 1].author == "ana"
    with project.state.connect() as connection:
        kinds = connection.exec_driver_sql("SELECT kind FROM audit_records").scalars().all()
    assert kinds.count("catalog_change") == 2

    annotate(project, ANA, "column", "games.goals", {"description": ""})
    column = project.catalogs.current().table("games").column("goals")
    assert (column.description, column.unit) == ("Other.", "goals")
    with pytest.raises(ConfigError, match="cannot be annotated"):
        annotate(project, ANA, "metric", "goals", {"sql": "max(goals)"})


def test_a_replica_with_no_files_annotates_and_rolls_back(tmp_path, postgres_url, monkeypatch):
    monkeypatch.setenv("STEWARD_DATABASE_URL", postgres_url)
    for name in ("MASK", "AUDIT"):
        monkeypatch.setenv(f"STEWARD_{name}_KEY", name * 16)
    (bare := tmp_path / "replica").mkdir()
    (bare / "steward.yaml").touch()
    with make_project(tmp_path / "p", TABLES, GOALS % "sum") as main, Project(bare) as replica:
        annotate(replica, ANA, "table", "games", {"owner": "League"})
        (main.catalog_folder / "catalog.yaml").write_text(GOALS % "max")
        main.catalogs.sync(main.catalog_folder)
        assert main.catalogs.current().table("games").owner == "League"
        assert roll_back(replica.catalogs, replica.audit, ANA, 2) == 4
        assert diff(main.catalogs, 2, 4) == [] != diff(main.catalogs, 3, 4)


def test_the_check_lists_every_mistake(project):
    (project.catalog_folder / "catalog.yaml").write_text(
        """
        joins: [{many: games.home, one: teams.id}, {many: games.away, one: teams.id}]
        metrics:
          goals: {table: games, sql: sum(goals), synonyms: [score], description: All goals.}
          best: {table: games, sql: max(goals), synonyms: [score]}
          lost: {table: games, sql: sum(gaols)}
          twice: {formula: lost * 2}
        """
    )
    result = run(project, "check", "--json")
    found = json.loads(result.output)
    assert result.exit_code == 1
    assert [text.split(": ")[1] for text in found["broken"]] == [
        "metrics.lost.sql",
        "metrics.twice.formula",
    ]
    assert "'score' names the metric best and the metric goals" in found["ambiguous"][0]
    assert "games reaches teams in 2 ways" in found["ambiguous"][1]
    assert found["undocumented"][0] == "The metric best has no description."


def test_a_stale_generated_entry_is_left_out_but_its_tags_are_not(project):
    stale = "tables: {teams: {key: [gone], columns: {gone: {}, email: {pii: email}}}, lost: {}}"
    assert len(write(project, stale, "generated.dbt.league.yaml")) == 3
    assert project.catalogs.current().table("teams").column("email").pii == ("email",)


def test_an_edit_resolves_only_its_tables_and_no_edit_reads_no_file(project, monkeypatch):
    write(project, "")
    names = [f"t{n}" for n in range(50)]
    scouted = {"tables": {name: {"key": ["id"]} for name in names}}
    (project.catalog_folder / "generated.json").write_text(json.dumps(scouted))
    monkeypatch.setattr(folder, "SETTLED_AFTER_SECONDS", -1)
    project.catalogs.publish(project.catalog_folder, schema_of(names))
    resolved = []
    monkeypatch.setattr(
        revision, "resolve", lambda *given: resolved.extend(given[1]) or resolve(*given)
    )
    write(project, "tables: {t7: {purpose: Seven.}}")
    assert [table.name for table in resolved] == ["t7"]
    assert project.catalogs.current().table("t7").key == ("id",)
    monkeypatch.delattr(folder, "_digest")
    assert CatalogStore(project.state, "duckdb").sync(project.catalog_folder) == []


def test_many_small_changes_give_what_one_import_gives(project):
    dice, store = random.Random(7), project.catalogs
    write(project, "")
    names, files = [f"t{n}" for n in range(8)], {"generated.yaml": {}, "generated.x.y.yaml": {}}
    for step in range(40):
        one, other = dice.sample(names, 2)
        name = dice.choice(list(files))
        column = dice.choice([{"copies": f"{other}.a", "lineage": f"{other}.a"}, {"role": "text"}])
        column |= {"pii": "email"} if step % 13 == 12 else {}
        files[name].setdefault("tables", {})[one] = {
            "synonyms": f"s{step}",
            "columns": {"a": column},
        }
        join = {
            "many": f"{one}.{dice.choice('ab')}",
            "one": f"{other}.id",
            "one_to_one": step % 3 == 0,
        }
        files[name]["joins"] = [*files[name].get("joins", [])[-5:], join]
        (project.catalog_folder / name).write_text(yaml.safe_dump(files[name]))
        if step % 4 == 0:
            schema = schema_of(dice.sample(names, 7))
            store.publish(project.catalog_folder, schema)
        store.sync(project.catalog_folder)

        entries = [e for path in catalog_files(project.catalog_folder) for e in entries_of(path)]
        with project.state.connect() as connection:
            tags = revision.past_tags(connection)
            terms = connection.execute(tables.terms.select().filter_by(removed_in=None)).all()
        whole = resolve(merge(entries, project.catalog_folder), schema, tags, "duckdb")
        assert comparable(store.current().tables()) == comparable(whole.tables)
        expected = {term for table in whole.tables for term in table_terms(table)}
        assert sorted(row[1:6] for row in terms) == sorted(expected)
    assert diff(store, 3, store.current().version)


def comparable(found):
    """Without the order of joins, and without what only the history can tell."""
    left_out = {"joins": True, "columns": {"__all__": {"scan_before_tag"}}}
    return {t.name: (t.model_dump(exclude=left_out), {j.condition for j in t.joins}) for t in found}
