import json
import shutil
from contextlib import ExitStack

import pytest

from tests.support import hotels
from tests.support.model import scripted_model


@pytest.fixture(scope="session")
def hotel_root(tmp_path_factory):
    return hotels.build(tmp_path_factory.mktemp("hotels") / "project")


@pytest.fixture(scope="session")
def reference():
    with hotels.reference() as database:
        yield database


@pytest.fixture
def own_root(hotel_root, tmp_path):
    """A copy, for a test that changes the project or its memory."""
    return shutil.copytree(hotel_root, tmp_path / "project")


@pytest.fixture(scope="session")
def ask(hotel_root, tmp_path_factory):
    with hotels.Chat(shutil.copytree(hotel_root, tmp_path_factory.mktemp("ask") / "p")) as chat:
        yield chat


@pytest.fixture
def model():
    with scripted_model() as scripted:
        yield scripted


@pytest.fixture
def chat_with(own_root, model):
    """Opens the project with the scripted model and these further model settings."""
    with ExitStack() as stack:

        def opened(**settings):
            base = {"name": "scripted", "base_url": model.url, "retries": 0, "timeout_seconds": 5}
            (own_root / "steward.yaml").write_text(json.dumps({"model": base | settings}))
            return stack.enter_context(hotels.Chat(own_root))

        yield opened


@pytest.fixture
def chat(chat_with):
    return chat_with()


@pytest.fixture
def matches(reference):
    def check(answer, sql):
        assert answer.status == "answered", answer.text
        ordered = "ORDER BY" in sql.rpartition(")")[2]
        expected = hotels.plain(reference.execute(sql).fetchall(), ordered)
        assert expected, "the reference finds nothing, so it proves nothing"
        assert hotels.plain(answer.evidence[0].rows, ordered) == expected, answer.evidence[0].sql

    return check
