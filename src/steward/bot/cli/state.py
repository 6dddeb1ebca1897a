"""The commands that look after the state database."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steward.bot.cli.common import HERE, ProjectOption, by_operator, open_project

if TYPE_CHECKING:
    from steward.bot.service.backups import Copied

app = typer.Typer()
state = typer.Typer(help="Migrate, back up, restore or move the state.", no_args_is_help=True)
app.add_typer(state, name="state")

FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]


@state.command()
def migrate(project: ProjectOption = HERE) -> None:
    """Bring the state database to this release's format."""
    with open_project(project, refresh=False) as opened:
        typer.echo(f"The state database ({opened.state.dialect.name}) is up to date.")


@state.command()
def backup(file: FileArgument, project: ProjectOption = HERE) -> None:
    """Write all of the state to one new file, while Steward runs."""
    from steward.bot.service import backups

    with open_project(project, refresh=False) as opened:
        _report(backups.back_up(opened, file, by_operator("")), f"to {file}")
    typer.echo("The file holds no key. Keep the mask key and the audit key apart from it.")


@state.command()
def restore(file: FileArgument, project: ProjectOption = HERE) -> None:
    """Fill an unused state database from a backup."""
    from steward.bot.service import backups

    with open_project(project, refresh=False) as opened:
        _report(backups.restore(opened, file, by_operator("")), f"from {file}")
    typer.echo("Repeat any later policy changes, token revocations and erasures before you start.")


@state.command()
def move(project: ProjectOption = HERE) -> None:
    """Copy the embedded state to STEWARD_DATABASE_URL. Stop Steward first."""
    from steward.bot.service import backups

    with open_project(project, refresh=False) as opened:
        _report(backups.move(opened, by_operator("")), "to Postgres")
    typer.echo("From now on, a changed policy.yaml takes effect by `steward policy import`.")


def _report(copied: "Copied", where: str) -> None:
    from steward.bot.cli.audit_support import show_report

    typer.echo(f"Copied {sum(copied.rows.values()):,} rows of {len(copied.rows)} tables {where}.")
    show_report(copied.audit)
    if not copied.audit.intact:
        raise typer.Exit(1)
