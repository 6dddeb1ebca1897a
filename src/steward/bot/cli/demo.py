"""`steward demo`."""

import os
import shlex
import sys
from contextlib import ExitStack, suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated
from uuid import uuid4

import typer

from steward.bot.cli.common import open_project, operator
from steward.bot.cli.files import offer_files
from steward.bot.cli.ingest import showing_progress
from steward.bot.cli.render import print_answer

if TYPE_CHECKING:
    from steward.bot.service.conversations import Conversations
    from steward.bot.service.project import Project

app = typer.Typer()


@app.command()
def demo(
    project: Annotated[
        Path | None, typer.Option(help="Keep the sample project in this folder.")
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Open the console instead.")] = False,
    port: Annotated[
        int, typer.Option(help="With --web. Default: any free one.", min=0, max=65535)
    ] = 0,
) -> None:
    """Build a sample shop, show a few answers, then let you chat."""
    from steward.bot.demo import build_demo
    from steward.bot.demo.build import is_demo
    from steward.bot.service.conversations import Conversations

    # The sample's catalog and policy must never replace those of a real deployment.
    os.environ.pop("STEWARD_DATABASE_URL", None)
    with ExitStack() as stack:
        root = project or Path(stack.enter_context(TemporaryDirectory(prefix="steward-demo-")))
        if not is_demo(root):
            with showing_progress() as progress:
                rows = build_demo(root, date.today(), progress).rows
            tables = ", ".join(f"{count:,} {name}" for name, count in rows.items())
            typer.echo(f"Built a sample shop: {tables}.")
        opened = stack.enter_context(open_project(root))
        if web:
            _web(opened, port)
        else:
            conversations = Conversations(opened)
            _tour(conversations)
            if _on_terminal():
                _chat(conversations)
    if project:
        command = f'steward ask "revenue by month" --as admin --project {shlex.quote(str(root))}'
        typer.echo(f"\nCarry on with: {command}")
    else:
        typer.echo("\nTo keep the sample and edit its catalog and policy, add --project DIR.")
    typer.echo("For your own data: steward init DIR --from FILES_OR_URL")


def _on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _web(project: "Project", port: int) -> None:
    from steward.bot.demo.web import PEOPLE, furnish
    from steward.bot.server.demo import serve_demo

    def ready(url: str) -> None:
        typer.echo(f"The console is at {url}, for this machine only. Ctrl-C ends it.")
        if _on_terminal():
            typer.launch(url)

    furnish(project, operator())
    serve_demo(project, port, PEOPLE, ready)


def _tour(conversations: "Conversations") -> None:
    from steward.bot.demo.tour import play

    for number, step in enumerate(play(conversations, operator())):
        if step.heading:
            typer.secho(f"\n== {step.heading}", bold=True)
        typer.secho(f"\n{step.asker}> {step.said}", fg="cyan")
        print_answer(step.answer, with_sql=number == 0)  # once, to keep the tour short


def _chat(conversations: "Conversations") -> None:
    from steward.bot.demo.tour import PEOPLE

    asker, thread = PEOPLE[0], uuid4().hex
    typer.secho("\n== Your turn", bold=True)
    typer.echo(f'Try "help". "/as NAME" switches between {", ".join(PEOPLE)}. "/quit" ends.')
    with suppress(EOFError, KeyboardInterrupt):
        while (said := input(f"\n{asker}> ").strip()) not in ("/quit", "quit", "exit"):
            if said.startswith("/as "):
                name = said.removeprefix("/as ").strip()
                asker = next((person for person in PEOPLE if person.startswith(name)), name)
            elif said:
                answer = conversations.ask(said, asker, thread=thread, operator=operator())
                print_answer(answer)
                if answer.files:
                    offer_files(answer, asker, conversations.project.root)
