"""The `steward` command."""

import io
import sys

import typer

from steward.bot.cli import (
    ask,
    audit,
    catalog,
    chat,
    console,
    demo,
    doctor,
    documents,
    evaluate,
    improve,
    ingest,
    memory,
    operations,
    policy,
    quality,
    recipes,
    schedules,
    sql,
    state,
)
from steward.core.errors import StewardError

app = typer.Typer(
    help="A governed data analyst for Slack and Teams.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (
    demo,
    ingest,
    ask,
    sql,
    memory,
    evaluate,
    quality,
    improve,
    policy,
    audit,
    chat,
    schedules,
    catalog,
    documents,
    recipes,
    console,
    state,
    operations,
    doctor,
):
    app.add_typer(commands.app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except StewardError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_status)
