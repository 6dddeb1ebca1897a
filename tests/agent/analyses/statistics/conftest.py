import pytest

from tests.support import gyms
from tests.support.hotels import TODAY, Chat


@pytest.fixture(scope="session")
def gym(tmp_path_factory):
    with Chat(gyms.build(tmp_path_factory.mktemp("gym") / "project")) as chat:
        yield chat


@pytest.fixture(scope="session")
def young_gym(tmp_path_factory):
    """Only the south club is older than two weeks, and the last three days have hardly loaded."""
    spoil = f"""DELETE FROM visits WHERE visited_on > DATE '{TODAY}' - 4 AND visit_id % 30 > 0
                OR club <> 'south' AND visited_on < DATE '{TODAY}' - 14"""
    with Chat(gyms.build(tmp_path_factory.mktemp("young") / "project", spoil)) as chat:
        yield chat
