"""`steward pause`, `steward resume` and `steward expire`."""

from pathlib import Path
from typing import Annotated

import typer

from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    by_operator,
    open_project,
    print_json,
)

app = typer.Typer()

ReasonOption = Annotated[str, typer.Option(help="For the audit log; people are not shown it.")]


@app.command()
def pause(reason: ReasonOption = "", project: ProjectOption = HERE) -> None:
    """Stop all answers, on every surface and replica."""
    changed = _switch(project, True, reason)
    typer.echo(f"{'Paused' if changed else 'Already paused'}. `steward resume` ends it.")


@app.command()
def resume(reason: ReasonOption = "", project: ProjectOption = HERE) -> None:
    """Answer again after a pause."""
    typer.echo("Resumed." if _switch(project, False, reason) else "Steward was not paused.")


@app.command()
def expire(project: ProjectOption = HERE, as_json: JsonOption = False) -> None:
    """Delete old events, answers and traces now."""
    from steward.bot.service import expiry

    with open_project(project, refresh=False) as opened:
        deleted = expiry.expire(opened.state, opened.settings)
    if as_json:
        print_json({"deleted": deleted})
    else:
        counts = ", ".join(f"{count:,} from {table}" for table, count in deleted.items() if count)
        typer.echo(f"Deleted {counts}." if counts else "Nothing is old enough to delete.")


def _switch(root: Path, paused: bool, reason: str) -> bool:

    with open_project(root, refresh=False) as opened:  # a broken file must not stand in the way
        return opened.policies.pause.set(paused, by_operator("", note=reason))
