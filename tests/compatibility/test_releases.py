"""What each released version left on disk still works."""

import logging
import shlex
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml
from typer.testing import CliRunner

from steward.bot.cli.main import app
from tests.support.chat.loopback import send
from tests.support.chat.office import Office, wait_for
from tests.support.chat.slack import Slack
from tests.support.console import Console

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/private.zip"))


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def checks(request, tmp_path, monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "project"))
    with ZipFile("private.zip") as archive:
        archive.extractall()
    return yaml.safe_load(Path("checks.yaml").read_text())


def test_the_first_release_is_here():
    assert RELEASES[0].name == "0.1.0"


def test_commands_find_what_was_stored(checks):
    for command, expected in checks["commands"].items():
        ran = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
        assert (ran.exit_code, expected in ran.output) == (0, True), f"{command}\n{ran.output}"


def test_the_server_takes_its_token_shows_its_pages_and_answers_its_waiting_question(checks):
    with Slack() as slack, Office(Path(), slack).open(keep_days=36_500) as office:
        admin = Console(office.project).client("admin")
        for path, expected in checks["pages"].items():
            assert expected in admin.get(path).text
        bearer = {"Authorization": f"Bearer {checks['token']}"}
        status, policy = send(slack.port, "GET", "/api/v1/policy", headers=bearer)
        assert (status, "regional" in policy) == (200, True)
        for name, expected in checks["waiting"].items():
            [reply] = wait_for(lambda name=name: office.direct(getattr(office, name)))
            assert expected in reply.texts[0]
