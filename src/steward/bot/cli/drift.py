"""`steward drift`."""

from typing import Annotated

import typer

from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    by_person,
    open_project,
    print_json,
    warn,
)

app = typer.Typer()
commands = typer.Typer(
    help="See what no longer holds in the data, or say that it is meant.", no_args_is_help=True
)
app.add_typer(commands, name="drift")


@commands.command("list")
def list_faults(as_json: JsonOption = False, project: ProjectOption = HERE) -> None:
    """List what makes figures refuse, with the fix. Exits 1 if there is anything."""
    from steward.bot.service.drift import fault_warnings

    with open_project(project) as opened:
        faults = fault_warnings(opened)
    if as_json:
        print_json(faults)
    else:
        typer.echo("\n".join(faults) or "Nothing has drifted.")
    if faults:
        raise typer.Exit(1)


@commands.command()
def accept(
    place: Annotated[str, typer.Argument(metavar="TABLE[.COLUMN]")], project: ProjectOption = HERE
) -> None:
    """Say that the data there is right as it is, so that figures are given again."""
    from steward.bot.service import drift

    with open_project(project) as opened:
        drift.accept(opened, by_person(), place)
        left = drift.fault_warnings(opened)
    typer.echo(f"The change in {place} is taken as meant.")
    for fault in left:
        warn(fault)
