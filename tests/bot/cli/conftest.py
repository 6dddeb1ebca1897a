import json
import logging
import sys
from typing import NamedTuple

import pytest

from steward.bot.cli.main import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def steward(monkeypatch, capsys):
    """Runs the command line in this process."""
    # Each command points logging at the captured stream, which closes with the test.
    monkeypatch.setattr(logging.getLogger(), "handlers", [])

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["steward", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run
