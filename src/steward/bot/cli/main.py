"""The `steward` command. It imports a command's module only to run it, so that it starts fast."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from steward.core.errors import StewardError

# Each module of this package, with the commands of its `app` and their summaries.
COMMANDS: dict[str, dict[str, str]] = {
    "demo": {"demo": "Build a sample shop, show a few answers, then let you chat."},
    "ingest": {
        "init": "Make a project from data files or a warehouse.",
        "ingest": "Refresh the catalog, or add a source to it.",
    },
    "ask": {
        "ask": "Answer a question as that person.",
        "run": "Run a task as that person.",
        "download": "Save an answer's report or dashboard.",
        "feedback": "Give an answer a thumbs-up, or a thumbs-down with a correction.",
    },
    "sql": {"sql": "Run SQL through the gateway, as a person."},
    "mcp": {"mcp": "Serve an agent over standard input and output, as a person."},
    "memory": {"memory": "Review what Steward has learned."},
    "evaluate": {"eval": "Score golden questions."},
    "quality": {"quality": "See how well Steward answers, and why not."},
    "inbox": {"inbox": "See what went unanswered, and fix it."},
    "improve": {"improve": "Turn corrections into tested changes for all."},
    "policy": {"policy": "Change, check and explain who may see what."},
    "audit": {"audit": "Read, verify and maintain the audit log."},
    "chat": {
        "serve": "Receive Slack and Teams events, and answer them.",
        "worker": "Answer the events that `serve` stored.",
        "slack": "Set up the Slack app.",
        "teams": "Set up the Teams app.",
        "requests": "Access requests and handed-over questions.",
    },
    "schedules": {"schedules": "Everyone's digests and alerts."},
    "catalog": {"catalog": "Check the catalog, and compare or restore versions."},
    "drift": {"drift": "See what no longer holds in the data, or say that it is meant."},
    "documents": {"documents": "List documents, and say who may read them."},
    "recipes": {"recipes": "Review and share recipes."},
    "console": {"console": "Make sign-in links and API tokens."},
    "state": {"state": "Migrate, back up, restore or move the state."},
    "operations": {
        "pause": "Stop all answers, on every surface and replica.",
        "resume": "Answer again after a pause.",
        "expire": "Delete old events, answers and traces now.",
    },
    "doctor": {"doctor": "Test each configured connection, and say how to fix what fails."},
}


def commands_of(module: str) -> dict[str, Any]:
    holder = typer.Typer(add_completion=False, rich_markup_mode=None)
    holder.add_typer(import_module(f"steward.bot.cli.{module}").app)
    return dict(typer.main.get_group(holder).commands)


class _LazyGroup(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for summaries in COMMANDS.values():
            for name, summary in summaries.items():
                self.add_command(TyperCommand(name, help=summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        for module in [each for each in COMMANDS if args[0] in COMMANDS[each]] or COMMANDS:
            self.commands.update(commands_of(module))
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_LazyGroup,
    callback=lambda: None,
    help="A governed data analyst for Slack and Teams.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    # Forecasts fit tiny matrices, on which more threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except StewardError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_status)
