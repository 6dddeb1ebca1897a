"""`steward ask`, `steward download` and `steward feedback`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from steward.bot.cli.common import HERE, AsOption, JsonOption, ProjectOption, open_project, operator
from steward.bot.cli.files import offer_files, save_files
from steward.bot.cli.render import show
from steward.core.errors import ConfigError

app = typer.Typer()


@app.command()
def ask(
    text: Annotated[str, typer.Argument(help="The question, in English or Chinese.")],
    asker: AsOption,
    thread: Annotated[
        str | None, typer.Option(help="The same id continues a conversation.")
    ] = None,
    channel: Annotated[str, typer.Option(help="Where it is asked, such as slack:C0123.")] = "",
    today: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The day to count dates from.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the answer's report or dashboard.")
    ] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Answer a question as that person."""
    from steward.bot.service.conversations import Conversations

    with open_project(project) as opened:
        conversations = Conversations(opened)
        answer = conversations.ask(
            text,
            asker,
            thread=thread,
            channel=channel,
            today=today.date() if today else None,
            operator=operator(),
            progress=lambda step: typer.echo(step, err=True),
        )
        if out and answer.files:
            save_files(conversations, answer.id, asker, out)
    show(answer, as_json)
    if answer.files and not (out or as_json):
        offer_files(answer, asker, project)


@app.command()
def download(
    answer_id: Annotated[str, typer.Argument(help="The id of one of that person's answers.")],
    asker: AsOption,
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = HERE,
    project: ProjectOption = HERE,
) -> None:
    """Save an answer's report or dashboard."""
    from steward.bot.service.conversations import Conversations

    with open_project(project) as opened:
        save_files(Conversations(opened), answer_id, asker, out)


@app.command()
def feedback(
    answer_id: Annotated[str, typer.Argument(help="The id of one of that person's answers.")],
    asker: AsOption,
    up: Annotated[bool, typer.Option("--up", help="It was right: keep it as an example.")] = False,
    down: Annotated[bool, typer.Option("--down", help="It was wrong.")] = False,
    correction: Annotated[str, typer.Option(help="With --down, what was wrong.")] = "",
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Give an answer a thumbs-up, or a thumbs-down with a correction."""
    from steward.bot.service.conversations import Conversations

    if up == down or (up and correction):
        raise ConfigError("Give either --up, or --down with an optional --correction.")
    with open_project(project) as opened:
        answer = Conversations(opened).feedback(answer_id, asker, up, correction, operator())
    show(answer, as_json)
