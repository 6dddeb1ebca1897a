"""A join that the catalog lacks gets a warning only if the data cannot show it to be sound."""

import pytest

from steward.agent.tasks.answer import Question
from tests.support.model import GIVE_UP, finish, query, scripted_model
from tests.support.projects import make_project

TABLES = """
CREATE TABLE depots AS SELECT range + 1 AS id FROM range(3);
CREATE TABLE vans AS SELECT 'V' || range AS plate, range % 3 + 1 AS depot_id FROM range(6);
CREATE TABLE leases AS SELECT 'V' || range AS van, 'V0' AS spare FROM range(6);
CREATE TABLE permits AS SELECT range::TEXT AS number, 'V0' AS van FROM range(6);
CREATE TABLE fines AS SELECT range::TEXT AS number, '0' AS permit, range AS driver_id FROM range(9);
CREATE TABLE banned AS SELECT range AS driver_id FROM range(2);
"""
CATALOG = """
tables:
  depots: {key: [id]}
  vans: {key: [plate]}
  leases: {key: [van]}
  permits: {key: [number]}
  fines: {key: [number]}
  banned: {key: [driver_id]}
joins:
  - {many: vans.depot_id, one: depots.id}
  - {many: leases.spare, one: vans.plate}
  - {many: permits.van, one: vans.plate}
  - {many: fines.permit, one: permits.number}
"""


@pytest.fixture(scope="module")
def warnings_on(tmp_path_factory):
    with scripted_model() as model:
        settings = f"model: {{name: scripted, base_url: '{model.url}', voting: never}}"
        with make_project(tmp_path_factory.mktemp("p"), TABLES, CATALOG, "", settings) as project:

            def run(sql):
                model.replies = [query(sql), finish(), GIVE_UP, GIVE_UP]
                answer = project.analyst.answer(Question("ponder", "admin", rerun=True))
                assert answer.evidence
                return " ".join(n for n in answer.notices if n.startswith("Warning"))

            yield run


@pytest.mark.parametrize(
    "joined", ["leases JOIN vans ON plate = van", "fines JOIN banned USING (driver_id)"]
)
def test_a_sound_join_gets_no_warning(warnings_on, joined):
    assert warnings_on(f"SELECT count(*) FROM {joined}") == ""


@pytest.mark.parametrize(
    "joined", ["fines JOIN permits USING (number)", "permits JOIN vans ON plate = number"]
)
def test_ids_of_different_things_still_get_one(warnings_on, joined):
    assert "ids of different things" in warnings_on(f"SELECT count(*) FROM {joined}")
