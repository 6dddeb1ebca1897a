"""`steward init` and `steward ingest`."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steward.bot.cli.common import HERE, JsonOption, ProjectOption, open_project, print_json, warn
from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.spelling import DateOrder, DecimalMark, Spelling

if TYPE_CHECKING:
    from steward.bot.service.ingest import Ingested, Progress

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
        str | None,
        typer.Argument(help="Data files, a dbt project, query history, SQL code or documents."),
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="Read the source as this kind, whatever it looks like.")
    ] = None,
    access: Annotated[
        list[str] | None, typer.Option(help="Who may read these documents. Repeat it for several.")
    ] = None,
    dialect: Annotated[
        str | None, typer.Option(help="The source's SQL dialect, if not the warehouse's.")
    ] = None,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    project: ProjectOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Refresh the catalog from the warehouse and the listed sources, or add one source."""
    from steward.bot.service import ingest as service
    from steward.bot.service.setup import is_url
    from steward.core.settings.ingest import Source

    if source and is_url(source):
        raise ConfigError("A project has one warehouse: set warehouse.url in steward.yaml.")
    if not source and (kind or access or dialect):
        raise ConfigError("--kind, --access and --dialect describe a source. Name one.")
    options = {"kind": kind, "access": access or (), "dialect": dialect}
    options |= {"dates": dates, "decimal": decimal}
    named = Source.model_validate({"path": source, **options}) if source else None
    with showing_progress() as progress:
        found = service.ingest(project, named, progress)
    _report(found, as_json)
    with open_project(project):  # warns if the policy names what has just gone
        pass
    if found.errors:
        raise typer.Exit(1)


@contextmanager
def showing_progress() -> Iterator["Progress"]:
    """One changing line on a terminal, and nothing elsewhere."""
    from steward.bot.service.ingest import quiet
    from steward.core.logs import configure_logs

    configure_logs()
    if not sys.stderr.isatty():
        yield quiet
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)

        def show(step: str, done: int = 0, total: int = 0, /) -> None:
            bar.tasks[0].total = total or None  # `update` cannot take a total away
            bar.update(task, description=step, completed=done)

        yield show


def _report(found: "Ingested", as_json: bool) -> None:
    for warning in found.warnings:
        warn(warning)
    for error in found.errors:
        typer.echo(f"Error: {error}", err=True)
    if as_json:
        print_json(asdict(found))
        return
    for summary in found.sources:
        if counts := ", ".join(f"{n:,} {what}" for what, n in summary.counts.items()):
            typer.echo(f"{summary.source} ({summary.kind}): {counts}")
        for note in summary.notes:
            typer.echo(f"  {note}")
    if not found.rows:
        return
    tables = [name if rows is None else f"{name} ({rows:,})" for name, rows in found.rows.items()]
    typer.echo(f"Tables (rows): {_listed(tables)}")
    typer.echo(f"Joins checked on the data: {found.joins}")
    typer.echo(f"Masked as PII unless a grant clears them: {_listed(list(found.pii))}")


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MAX_LISTED:,} more" if len(names) > MAX_LISTED else ""
    return ", ".join(names[:MAX_LISTED]) + more or "none"
