"""Options and output that commands share."""

import getpass
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from steward.audit.entry import Entry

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


def by_operator(kind: str, **facts: Any) -> Entry:
    account = operator()
    return Entry(kind, f"operator:{account}", surface="cli", operator=account, **facts)


def by_person(person: str | None = None, kind: str = "") -> Entry:
    """A change that the operator makes in that person's name, or else in their own."""
    return Entry(kind, person or operator(), surface="cli", operator=operator())
