import shutil

import pytest

from tests.bot.cli.conftest import steward  # noqa: F401
from tests.support.company import Company


@pytest.fixture(scope="session")
def founded(tmp_path_factory):
    return Company.found(tmp_path_factory.mktemp("company")).root


@pytest.fixture
def company(founded, tmp_path, monkeypatch):
    made = Company(shutil.copytree(founded, tmp_path / "project"))
    monkeypatch.chdir(made.root)
    yield made
    made.restart()
