import pytest

from tests.support import library


@pytest.fixture(scope="package")
def original(tmp_path_factory):
    return library.build(tmp_path_factory.mktemp("documents") / "hotels")


@pytest.fixture
def office(original, tmp_path):
    with library.Office(original, tmp_path / "hotels") as opened:
        yield opened
