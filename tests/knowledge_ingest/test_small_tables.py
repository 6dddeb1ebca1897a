from threading import Event

from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.catalog.resolve_tables import bare_table
from steward.knowledge_ingest.scout.probe import SAMPLE_ROWS, Probe
from steward.knowledge_ingest.scout.profile import look_at
from steward.knowledge_ingest.scout.sketches import SKETCH_SIZE
from steward.knowledge_ingest.scout.small_tables import depends_on_collation
from steward.policy.request import Request, SystemSubject


def test_a_small_table_takes_one_query_and_gives_what_the_warehouse_counts(engine, tmp_path):
    init_project(tmp_path / "project", engine.url)
    with Project(tmp_path / "project") as project:
        queries = []
        for schema in project.gateway.read_schema(Request(SystemSubject("ingest"))):
            probe = Probe(project.gateway, project.catalogs.draft([schema]), Event())
            table = bare_table(schema, project.dialect)
            [before] = project.audit.records(newest_first=True, limit=1)
            look = look_at(probe, table, ("thing",))
            [after] = project.audit.records(newest_first=True, limit=1)
            if look.profile.rows < SAMPLE_ROWS:
                queries.append((after.id - before.id) // 2)  # a query and its outcome
            counts = {name: column.counts for name, column in look.profile.columns.items()}
            assert (look.profile.rows, counts) == probe.counts(table), table.name
            hashes = probe.smallest_hashes(table, list(look.hashes), SKETCH_SIZE)
            assert look.hashes == {name: sorted(own) for name, own in hashes.items()}, table.name
        assert min(queries) == 1


def test_the_warehouse_counts_values_that_its_collation_may_take_for_one():
    assert depends_on_collation({"code": ["ab", "ÁB "]})
    assert not depends_on_collation({"code": ["ab", "ab", "ac"]})
