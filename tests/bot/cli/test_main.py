import subprocess
import sys

import pytest

from steward.bot.cli.main import COMMANDS, commands_of


@pytest.mark.parametrize("module", COMMANDS)
def test_help_lists_what_each_module_holds(module):
    assert COMMANDS[module].keys() == commands_of(module).keys()


def test_help_imports_no_command_and_no_other_library():
    script = """
import sys, typer
before = set(sys.modules)
from steward.bot.cli.main import app
app(["--help"], standalone_mode=False)
print(*set(sys.modules) - before, file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    own = ("typer", *sys.stdlib_module_names)
    loaded = {name for name in done.stderr.split() if name.partition(".")[0] not in own}

    assert "Answer a question as that person." in done.stdout
    assert loaded == {
        f"steward{name}"
        for name in ("", ".bot", ".bot.cli", ".bot.cli.main", ".core", ".core.errors")
    }


def test_a_misspelt_command_gets_the_nearest(steward):
    ran = steward("polcy")
    assert (ran.status, "Did you mean 'policy'?" in ran.err) == (2, True)
