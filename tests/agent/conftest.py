import shutil

import pytest

from tests.support import hotels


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
def matches(reference):
    def check(answer, sql):
        assert answer.status == "answered", answer.text
        ordered = "ORDER BY" in sql.rpartition(")")[2]
        expected = hotels.plain(reference.execute(sql).fetchall(), ordered)
        assert expected, "the reference finds nothing, so it proves nothing"
        assert hotels.plain(answer.evidence[0].rows, ordered) == expected, answer.evidence[0].sql

    return check
