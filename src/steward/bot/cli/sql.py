"""`steward sql`: statements through the gateway, as a named person."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steward.bot.cli.batch import read_batch
from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    open_project,
    operator,
    print_json,
)
from steward.core.errors import ConfigError

if TYPE_CHECKING:
    from steward.bot.cli.sql_answers import Line

app = typer.Typer()

LINE_FORMAT = '{"sql": "SELECT …", "as": "person"}'


# A statement may start with a `-- comment`, which is not an option.
@app.command(context_settings={"ignore_unknown_options": True})
def sql(
    statement: Annotated[str | None, typer.Argument(help="One SELECT query.")] = None,
    person: Annotated[str | None, typer.Option("--as", help="The person to act as.")] = None,
    batch: Annotated[
        Path | None, typer.Option(help=f"JSON Lines of {LINE_FORMAT}; - for standard input.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and rewrite, but do not run.")
    ] = False,
    as_json: JsonOption = False,
    project_folder: ProjectOption = HERE,
) -> None:
    """Run SQL through the gateway, as a person."""
    from steward.bot.cli.render import show
    from steward.bot.cli.sql_answers import answers

    if (statement is None) == (batch is None):
        raise ConfigError('Give one statement, as in `steward sql "SELECT 1"`, or --batch FILE.')
    if statement is not None and statement.startswith("--") and "\n" not in statement:
        raise ConfigError(f"No such option: {statement}. See `steward sql --help`.")
    if batch is None and not person:
        raise ConfigError("Say whose access to use, with --as USER.")
    lines = _read_batch(batch, person) if batch else iter([(statement or "", person or "")])
    with open_project(project_folder) as project:
        for answer in answers(project, lines, operator(), dry_run=dry_run):
            if batch is None:
                show(answer, as_json)
            elif as_json:
                print_json(answer.public_json())
            else:
                typer.echo(f"{answer.status}: {answer.text}")
            if dry_run and answer.evidence and not as_json:
                typer.echo(answer.evidence[0].executed_sql)


def _read_batch(path: Path, default_person: str | None) -> Iterator["Line"]:
    for number, entry in read_batch(path, LINE_FORMAT):
        match entry if isinstance(entry, ConfigError) else {"as": default_person, **entry}:
            case ConfigError() as problem:
                yield problem
            case {"sql": str(statement), "as": str(person)}:
                yield statement, person
            case _:
                yield ConfigError(
                    f'Line {number} needs text for "sql" and "as". Write it as {LINE_FORMAT}.'
                )
