"""`steward policy`."""

from pathlib import Path
from typing import Annotated

import typer

from steward.bot.cli.common import HERE, ProjectOption, open_project, operator

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True, help="Change, check and explain who may see what.")
app.add_typer(commands, name="policy")


@commands.command("import")
def import_file(
    file: Path,
    reason: Annotated[str, typer.Option(help="Why, for the history.")] = "",
    project: ProjectOption = HERE,
) -> None:
    """Validate a policy file and make it the active version."""
    from steward.core.documents import read_text

    text = read_text(file)
    with open_project(project) as opened:
        version = opened.policies.import_text(text, str(file), f"operator:{operator()}", reason)
        if opened.settings.embedded:
            opened.policy_file.write_text(text, encoding="utf-8")
            opened.policies.sync(opened.policy_file)
    typer.echo(f"Version {version} of the policy is active.")
