import shutil

import pytest

from steward.agent.saved.dashboard.store import dashboards
from steward.agent.saved.schedule.store import schedules
from tests.support import hotels


@pytest.fixture(scope="session")
def saving_chat(hotel_root, tmp_path_factory):
    with hotels.Chat(shutil.copytree(hotel_root, tmp_path_factory.mktemp("saved") / "p")) as chat:
        yield chat


@pytest.fixture
def ask(saving_chat):
    """Each test starts with nothing saved."""
    with saving_chat.project.state.begin() as connection:
        connection.execute(dashboards.delete())
        connection.execute(schedules.delete())
    return saving_chat
