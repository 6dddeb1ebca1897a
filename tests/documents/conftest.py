import pytest

from tests.support import library
from tests.support.model import scripted_model


@pytest.fixture(scope="package")
def original(tmp_path_factory):
    return library.build(tmp_path_factory.mktemp("documents") / "hotels")


@pytest.fixture
def office(original, tmp_path):
    with library.Office(original, tmp_path / "hotels") as opened:
        yield opened


@pytest.fixture
def model():
    with scripted_model() as scripted:
        yield scripted


@pytest.fixture
def with_model(original, tmp_path, model):
    settings = {"name": "scripted", "base_url": model.url, "retries": 0, "voting": "never"}
    with library.Office(original, tmp_path / "hotels", f"model: {settings}") as opened:
        yield opened
