"""`steward init` and `steward ingest`."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steward.bot.cli.common import HERE, JsonOption, ProjectOption, open_project, print_json, warn
from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.spelling import DateOrder, DecimalMark, Spelling

if TYPE_CHECKING:
    from steward.bot.service.ingest import Ingested

MAX_LISTED = 30

app = typer.Typer()

DatesOption = Annotated[
    DateOrder | None, typer.Option("--dates", help="How to read 01/02/2024, where unclear.")
]
DecimalOption = Annotated[
    DecimalMark | None, typer.Option("--decimal", help="The decimal mark in 1,234, where unclear.")
]


@app.command()
def init(
    source: Annotated[
        str, typer.Option("--from", help="A data file, a folder of them, or a warehouse URL.")
    ],
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="The new project.")] = None,
    admin: Annotated[
        str | None, typer.Option(help="The e-mail address of the person who may see everything.")
    ] = None,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    project: ProjectOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Make a project from data files or a warehouse."""
    from steward.bot.service.setup import init_project

    root = folder or project
    with showing_progress() as progress:
        found = init_project(root, source, admin, progress, Spelling(dates, decimal))
    _report(found, as_json)
    if not as_json:
        typer.echo(f'Next: steward ask "help" --as admin --project {shlex.quote(str(root))}')


@app.command()
def ingest(
    source: Annotated[
        str | None, typer.Argument(help="A data file or a folder of them to add.")
    ] = None,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    project: ProjectOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Refresh the catalog from the warehouse, or add data files."""
    from steward.bot.service import ingest as service
    from steward.bot.service.setup import is_url

    if source and is_url(source):
        raise ConfigError("A project has one warehouse: set warehouse.url in steward.yaml.")
    with showing_progress() as progress:
        files = Path(source) if source else None
        found = service.ingest(project, files, progress, Spelling(dates, decimal))
    _report(found, as_json)
    with open_project(project):  # warns if the policy names what has just gone
        pass


@contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    """One changing line on a terminal, and nothing elsewhere."""
    from steward.bot.service.ingest import quiet
    from steward.core.logs import configure_logs

    configure_logs()
    if not sys.stderr.isatty():
        yield quiet
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda step: status.update(Text(step))


def _report(found: "Ingested", as_json: bool) -> None:
    for warning in found.warnings:
        warn(warning)
    if as_json:
        print_json(asdict(found))
        return
    tables = [name if rows is None else f"{name} ({rows:,})" for name, rows in found.rows.items()]
    typer.echo(f"Tables (rows): {_listed(tables)}")
    typer.echo(f"Joins checked on the data: {found.joins}")
    typer.echo(f"Masked as PII unless a grant clears them: {_listed(list(found.pii))}")


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MAX_LISTED:,} more" if len(names) > MAX_LISTED else ""
    return ", ".join(names[:MAX_LISTED]) + more or "none"
