"""Options and output that commands share."""

import getpass
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from steward.bot.service.project import Project

ProjectOption = Annotated[Path, typer.Option("--project", help="The project folder.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
AsOption = Annotated[str, typer.Option("--as", help="The person to act as.")]

HERE = Path()


@contextmanager
def open_project(root: Path, *, refresh: bool = True) -> Iterator["Project"]:
    from steward.bot.service.project import Project
    from steward.core.logs import configure_logs

    configure_logs()
    with Project(root) as project:
        for warning in project.refresh() if refresh else ():
            warn(warning)
        yield project


def operator() -> str:
    """The account at the keyboard, which the audit log records beside --as."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def print_json(value: Any) -> None:
    typer.echo(json.dumps(value, ensure_ascii=False))


def warn(message: str) -> None:
    typer.echo(f"Warning: {message}", err=True)
