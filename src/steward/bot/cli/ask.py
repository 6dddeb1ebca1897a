"""`steward ask`, `steward run`, `steward download` and `steward feedback`."""

import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from steward.bot.cli.batch import read_batch
from steward.bot.cli.common import (
    HERE,
    AsOption,
    JsonOption,
    ProjectOption,
    open_project,
    operator,
    print_json,
)
from steward.bot.cli.files import offer_files, save_files
from steward.bot.cli.render import print_answer, show
from steward.core.documents import problems_in
from steward.core.errors import ConfigError

if TYPE_CHECKING:
    from steward.agent.tasks.answer import Answer
    from steward.agent.tasks.task import Task
    from steward.bot.service.conversations import Conversations

app = typer.Typer()

LINE_FORMAT = '{"question": "…", "as": "person"}'
LARGEST_TASK = 100_000  # bytes

AskerOption = Annotated[str | None, typer.Option("--as", help="The person to act as.")]
ThreadOption = Annotated[str | None, typer.Option(help="The same id continues a conversation.")]
ChannelOption = Annotated[str, typer.Option(help="Where it is asked, such as slack:C0123.")]
TodayOption = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The day to count dates from.")
]
OutOption = Annotated[
    Path | None, typer.Option(help="A folder for the answer's report or dashboard.")
]


class BatchLine(BaseModel):
    """Other keys, such as an id or the expected rows, are the file's own business."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    question: str
    asker: str = Field(alias="as")
    thread: str | None = None
    today: date | None = None


@app.command()
def ask(
    text: Annotated[str | None, typer.Argument(help="The question.")] = None,
    asker: AskerOption = None,
    batch: Annotated[
        Path | None, typer.Option(help=f"JSON Lines of {LINE_FORMAT}; - for standard input.")
    ] = None,
    thread: ThreadOption = None,
    channel: ChannelOption = "",
    today: TodayOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Answer a question as that person."""
    from steward.bot.service.conversations import Conversations

    if (text is None) == (batch is None):
        raise ConfigError('Give one question, as in `steward ask "help"`, or --batch FILE.')
    day = today.date() if today else None
    if batch is None:
        _answer_one(text or "", asker, thread, channel, day, out, as_json, project)
        return
    if out:
        raise ConfigError("--out is for one question. Use `steward download` after a batch.")
    with open_project(project) as opened:
        defaults: dict[str, object] = {"as": asker, "thread": thread, "today": day}
        for answer in _batch_answers(Conversations(opened), batch, defaults, channel):
            if as_json:
                print_json(answer.public_json())
            else:
                print_answer(answer)


@app.command()
def run(
    file: Annotated[
        Path | None, typer.Argument(help="The JSON of an answer's `task`; - for standard input.")
    ] = None,
    asker: AskerOption = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema of tasks.")
    ] = False,
    thread: ThreadOption = None,
    channel: ChannelOption = "",
    today: TodayOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Run a task as that person."""
    from steward.agent.turn.handlers import TASKS

    if schema == (file is not None):
        raise ConfigError("Give either a file that holds a task, or --schema.")
    if file is None:
        print_json(TASKS.json_schema())
        return
    day = today.date() if today else None
    _answer_one(_read_task(file), asker, thread, channel, day, out, as_json, project)


def _answer_one(
    asked: "str | Task",
    asker: str | None,
    thread: str | None,
    channel: str,
    today: date | None,
    out: Path | None,
    as_json: bool,
    project: Path,
) -> None:
    from steward.bot.service.conversations import Conversations

    if not asker:
        raise ConfigError("Say whose access to use, with --as USER.")
    with open_project(project) as opened:
        conversations = Conversations(opened)
        answer = conversations.ask(
            asked,
            asker,
            thread=thread,
            channel=channel,
            today=today,
            operator=operator(),
            progress=lambda step: typer.echo(step, err=True),
        )
        if out and answer.files:
            save_files(conversations, answer.id, asker, out)
    show(answer, as_json)
    if answer.files and not (out or as_json):
        offer_files(answer, asker, project)


def _read_task(file: Path) -> "Task":
    from steward.agent.turn.handlers import TASKS

    try:
        with nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb") as opened:
            content = opened.read(LARGEST_TASK + 1)
    except OSError as error:
        raise ConfigError(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > LARGEST_TASK:
        raise ConfigError(f"{file}: a task has at most {LARGEST_TASK:,} bytes.")
    try:
        return TASKS.validate_python(json.loads(content))
    except ValidationError as error:
        problems = problems_in(error, str(file))
        raise ConfigError(f"{problems}\n`steward run --schema` describes a task.") from None
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{file}: it is not JSON ({error}).") from None


def _batch_answers(
    conversations: "Conversations", batch: Path, defaults: dict[str, object], channel: str
) -> Iterator["Answer"]:
    """Yields one answer for each line, in order. A line's own keys beat the options."""
    from steward.agent.tasks.answer import Answer, new_answer_id

    for number, entry in read_batch(batch, LINE_FORMAT):
        if isinstance(entry, ConfigError):
            yield Answer(id=new_answer_id(), status="failed", text=str(entry))
            continue
        try:
            line = BatchLine.model_validate(defaults | entry)
        except ValidationError as error:
            text = problems_in(error, f"Line {number}")
            yield Answer(id=new_answer_id(), status="failed", text=text)
            continue
        yield conversations.ask(
            line.question,
            line.asker,
            thread=line.thread,
            channel=channel,
            today=line.today,
            operator=operator(),
        )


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
