import json

import pytest
import yaml

from tests.agent.conftest import hotel_root, model, own_root, reference  # noqa: F401
from tests.bot.cli.conftest import steward  # noqa: F401


@pytest.fixture
def run(steward, own_root):  # noqa: F811
    return lambda *arguments: steward(*arguments, "--project", own_root)


@pytest.fixture
def with_model(own_root, model):  # noqa: F811
    settings = {"name": "scripted", "base_url": model.url, "retries": 0, "voting": "never"}
    (own_root / "steward.yaml").write_text(json.dumps({"model": settings}))
    return model


@pytest.fixture
def golden(own_root):  # noqa: F811
    """Writes golden questions, which `admin` asks unless one says otherwise."""

    def write(*cases):
        path = own_root / "evals" / "questions.yaml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(yaml.safe_dump([{"as": "admin"} | case for case in cases]))
        return path

    return write
