"""How someone at a terminal gets a report or a dashboard. Nothing is written unasked."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from steward.agent.tasks.answer import Answer
from steward.bot.cli.common import HERE, operator

if TYPE_CHECKING:
    from steward.bot.service.conversations import Conversations


def save_files(conversations: "Conversations", answer_id: str, asker: str, folder: Path) -> None:
    from steward.bot.service.downloads import download

    paths, note = download(conversations, answer_id, asker, folder, operator())
    if note:
        typer.echo(note, err=True)
    for path in paths:
        typer.echo(f"Wrote {path}", err=True)


def offer_files(answer: Answer, asker: str, project: Path) -> None:
    where = [] if project == HERE else ["--project", str(project)]
    command = shlex.join(["steward", "download", answer.id, "--as", asker, *where])
    typer.echo(f"To save {' and '.join(file.name for file in answer.files)}: {command}")
