"""`steward init` and `steward ingest`."""

import shlex
import sys
import time
from collections.abc import Iterable, Iterator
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
SECONDS_BETWEEN_LINES = 10
MAX_WARNINGS = 100

app = typer.Typer()

DatesOption = Annotated[
    DateOrder | None, typer.Option("--dates", help="How to read 01/02/2024, where unclear.")
]
DecimalOption = Annotated[
    DecimalMark | None, typer.Option("--decimal", help="The decimal mark in 1,234, where unclear.")
]
YearsOption = Annotated[
    int | None,
    typer.Option(
        "--years-from", min=1000, max=9900, help="The earliest year that 25/03/55 may be in."
    ),
]
ConfirmOption = Annotated[
    bool, typer.Option("--confirm", help="Load data that looks cut, or loses much of a table.")
]
SeparateOption = Annotated[
    bool, typer.Option("--separate", help="Load a file that looks like a copy as its own table.")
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
    years_from: YearsOption = None,
    confirm: ConfirmOption = False,
    separate: SeparateOption = False,
    project: ProjectOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Make a project from data files or a warehouse."""
    from steward.bot.service.setup import init_project, is_url

    root, spelling = folder or project, Spelling(dates, decimal, years_from)
    try:
        with showing_progress() as progress:
            found = init_project(
                root, source, admin, progress, spelling, confirmed=confirm, separate=separate
            )
    except KeyboardInterrupt:
        if is_url(source):
            warn(f"Stopped. To go on: steward ingest --project {shlex.quote(str(root))}")
        raise
    _report(found, as_json, is_first=True)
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
    full: Annotated[bool, typer.Option("--full", help="Scout unchanged tables again too.")] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Take out what this SQL or history said.")
    ] = False,
    undo: Annotated[
        bool, typer.Option("--undo", help="Bring back the tables as before the last load.")
    ] = False,
    redo: Annotated[bool, typer.Option("--redo", help="Take back the last --undo.")] = False,
    table: Annotated[
        str | None, typer.Option(help="The table that this data file fills, if not its stem.")
    ] = None,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    years_from: YearsOption = None,
    confirm: ConfirmOption = False,
    separate: SeparateOption = False,
    project: ProjectOption = HERE,
    as_json: JsonOption = False,
) -> None:
    """Refresh the catalog from the warehouse and the listed sources, or add one source."""
    from steward.bot.service import ingest as service
    from steward.bot.service.setup import is_url
    from steward.core.settings.ingest import Source

    if source and is_url(source):
        raise ConfigError("A project has one warehouse: set warehouse.url in steward.yaml.")
    if not source and (kind or access or dialect or forget):
        raise ConfigError("--kind, --access, --dialect and --forget need a source. Name one.")
    if not source and (table or separate):
        raise ConfigError(
            "--table and --separate need a source. Name one, or for a listed source set `table` "
            "or `separate` in steward.yaml."
        )
    if (undo or redo) and (source or full or (undo and redo)):
        raise ConfigError("--undo and --redo each stand alone, with no source and no --full.")
    options: dict[str, object] = {"kind": kind, "access": access or (), "dialect": dialect}
    options |= {"dates": dates, "decimal": decimal, "years_from": years_from}
    options |= {"table": table or None, "separate": separate}
    named = Source.model_validate({"path": source, **options}) if source else None
    with showing_progress() as progress:
        if undo or redo:
            found = service.undo(project, progress, redo=redo)
        elif named and forget:
            found = service.forget(project, Path(named.path), progress)
        else:
            found = service.ingest(project, named, progress, everything=full, confirmed=confirm)
    if undo and not as_json:
        typer.echo("The last load is undone.")
    _report(found, as_json)
    with open_project(project):  # warns if the policy names what has just gone
        pass
    if found.errors:
        raise typer.Exit(1)


@contextmanager
def showing_progress() -> Iterator["Progress"]:
    """One changing line on a terminal, and elsewhere a line now and then."""
    from steward.core.logs import configure_logs

    configure_logs()
    if not sys.stderr.isatty():
        yield _now_and_then()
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


def _now_and_then() -> "Progress":
    last = time.monotonic()

    def show(step: str, done: int = 0, total: int = 0, /) -> None:
        nonlocal last
        if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            shown = "".join(filter(str.isprintable, step))
            typer.echo(f"{shown} ({done + 1:,} of {total:,})" if total else shown, err=True)

    return show


def _report(found: "Ingested", as_json: bool, *, is_first: bool = False) -> None:
    for warning in found.warnings[:MAX_WARNINGS]:
        warn(warning)
    if len(found.warnings) > MAX_WARNINGS:
        warn(f"{len(found.warnings) - MAX_WARNINGS:,} more are in the output of --json.")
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
    if not is_first:
        _report_changes(found)
        return
    typer.echo(f"Tables (rows): {_listed(_with_rows(found, found.rows))}")
    typer.echo(f"Joins checked on the data: {found.joins}")
    typer.echo(f"Masked as PII unless a grant clears them: {_listed(list(found.pii))}")


def _report_changes(found: "Ingested") -> None:
    changes = found.changes
    lines = {
        "New tables (rows)": _with_rows(found, changes.added),
        "Changed columns or comments": _with_rows(found, changes.altered),
        "Changed rows": _with_rows(found, changes.refreshed),
        "Removed": changes.removed,
        "Now masked as PII unless a grant clears them": changes.tagged,
    }
    for label, names in lines.items():
        if names:
            typer.echo(f"{label}: {_listed(names)}")
    if found.rows:
        same = len(found.rows) - len(changes.added + changes.altered + changes.refreshed)
        typer.echo(
            f"The catalog has {len(found.rows):,} table(s), {same:,} unchanged, "
            f"{found.joins:,} checked join(s) and {len(found.pii):,} PII column(s)."
        )


def _with_rows(found: "Ingested", names: Iterable[str]) -> list[str]:
    return [n if found.rows[n] is None else f"{n} ({found.rows[n]:,})" for n in names]


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MAX_LISTED:,} more" if len(names) > MAX_LISTED else ""
    return ", ".join(names[:MAX_LISTED]) + more or "none"
