"""The commands that look after the state database."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steward.bot.cli.common import HERE, ProjectOption, by_operator, open_project
from steward.bot.service.losses import Loss, accept_losses, lost_keys

if TYPE_CHECKING:
    from steward.bot.service.backups import Copied

app = typer.Typer()
state = typer.Typer(help="Migrate, back up, restore or move the state.", no_args_is_help=True)
app.add_typer(state, name="state")

FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]

AFTER_LOSS = {
    Loss.AUDIT_KEY: (
        "The audit log has a new key, which countersigned the older records. A change to them "
        "before today cannot be found. Start a new checkpoint file, and keep a copy of the key."
    ),
    Loss.MASK_KEY: (
        "The mask key is new. Hashed values differ from before, and stored answers and waiting "
        "chat events cannot be read. Keep a copy of the key."
    ),
    Loss.STATE: (
        "The state is new, and its audit log starts with this loss. Run `steward ingest`, import "
        "the policy and the directory, and check access with `steward policy explain` before you "
        "serve. Leavers, and access lists that were given to documents by command, are forgotten."
    ),
}
PROTECTIONS_KEPT = "PII tags were kept, and so was the hiding of renamed and copied data."
PROTECTIONS_LOST = (
    "WARNING: data that was hidden may now be open. PII tags that {when} in the console or taken "
    "out of the catalog's files are lost, and so is the hiding of renamed and copied data. Before "
    "you let anyone in, run `steward ingest`, give those tags again in a catalog file, and deny "
    "each such copy in the policy."
)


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
def restore(
    file: FileArgument,
    losses: Annotated[
        list[Loss] | None,
        typer.Option("--accept-loss", help="A key of the backup that is gone for good."),
    ] = None,
    newer: Annotated[
        Path | None,
        typer.Option(
            "--keep-from",
            help="A later backup or state file, whose PII tags and hidden copies are kept.",
        ),
    ] = None,
    project: ProjectOption = HERE,
) -> None:
    """Fill an unused state database from a backup."""
    from steward.bot.service import backups

    with open_project(project, refresh=False) as opened:
        copied = backups.restore(opened, file, by_operator(""), lost_keys(losses or ()), newer)
    _report(copied, f"from {file}")
    typer.echo(f"Everyone is signed out, and {copied.ended_tokens} API token(s) must be made anew.")
    if copied.has_protections:
        typer.echo(PROTECTIONS_KEPT)
    else:
        typer.echo(PROTECTIONS_LOST.format(when="were, since the backup, given"))
        typer.echo("If the replaced state can be read, back it up and restore with --keep-from.")
    typer.echo(
        "Before you start, repeat later erasures, and changes to the policy, the directory "
        "and documents' access lists."
    )


@state.command("accept-loss")
def accept_loss(
    losses: Annotated[list[Loss], typer.Argument(help="What is gone for good.")],
    reason: Annotated[str, typer.Option(help="What happened, for the audit log.")],
    project: ProjectOption = HERE,
) -> None:
    """Go on without a key or a state database of which there is no backup."""
    from steward.bot.service.protections import are_beside

    with open_project(project, refresh=False) as opened:
        has_protections = opened.settings.embedded and are_beside(opened.private_folder)
        for loss in accept_losses(opened, losses, by_operator("", note=reason)):
            typer.echo(AFTER_LOSS[loss])
            if loss is Loss.STATE:
                lost = PROTECTIONS_LOST.format(when="were given")
                typer.echo(PROTECTIONS_KEPT if has_protections else lost)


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
