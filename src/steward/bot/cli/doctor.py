"""`steward doctor`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from steward.bot.cli.common import HERE, JsonOption, ProjectOption, open_project, print_json

if TYPE_CHECKING:
    from steward.bot.service.doctor import Check
    from steward.bot.service.project import Project

app = typer.Typer()


@app.command()
def doctor(project: ProjectOption = HERE, as_json: JsonOption = False) -> None:
    """Test each configured connection, and say how to fix what fails."""
    checks = []
    with open_project(project, refresh=False) as opened:
        for check in _checks(opened):
            checks.append(check)
            if not as_json:
                typer.echo(f"{check.status:8} {check.name}: {check.detail} {check.fix}".rstrip())
    failed = any(check.status == "failed" for check in checks)
    if as_json:
        print_json({"ok": not failed, "checks": [asdict(check) for check in checks]})
    if failed:
        raise typer.Exit(1)


def _checks(project: "Project") -> Iterator["Check"]:
    from steward.bot.server.checks import chat_checks
    from steward.bot.service.doctor import check_project

    yield from check_project(project)
    yield from chat_checks(project.settings)
