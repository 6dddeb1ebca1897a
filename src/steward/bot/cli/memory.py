"""`steward memory`."""

from typing import Annotated

import typer

from steward.audit.entry import Entry
from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    open_project,
    operator,
    print_json,
)
from steward.core.errors import ConfigError

app = typer.Typer()
commands = typer.Typer(help="Review what Steward has learned.", no_args_is_help=True)
app.add_typer(commands, name="memory")

IdArgument = Annotated[
    int, typer.Argument(metavar="ID", help="From `steward memory list`.", max=2**31)
]
PersonOption = Annotated[str | None, typer.Option("--as", help="Only this person's own.")]


@commands.command("list")
def list_memories(
    person: PersonOption = None, as_json: JsonOption = False, project: ProjectOption = HERE
) -> None:
    """List the memories, oldest first."""
    with open_project(project) as opened:
        analyst = opened.analyst
        memories = analyst.memories(person) if person else analyst.memory.every()
    if as_json:
        print_json(
            [
                {
                    "id": memory.id,
                    "owner": memory.owner,
                    "kind": memory.lesson.kind,
                    "text": memory.text,
                    "approved_by": memory.approved_by,
                    "created_at": memory.created_at.isoformat(),
                }
                for memory in memories
            ]
        )
        return
    for memory in memories:
        reach = "everyone" if memory.approved_by else "personal"
        typer.echo(f"{memory.id}\t{memory.owner}\t{reach}\t{memory.text}")
    if not memories:
        typer.echo("Nothing has been learned yet.")


@commands.command()
def approve(
    memory_id: IdArgument,
    person: Annotated[str | None, typer.Option("--as", help="The approver to record.")] = None,
    project: ProjectOption = HERE,
) -> None:
    """Make a memory apply to everyone who may see what it names."""
    with open_project(project) as opened:
        if not opened.analyst.memory.approve(memory_id, _actor(person)):
            raise _unknown(memory_id)
    typer.echo(f"Memory {memory_id} now applies to everyone who may see what it names.")


@commands.command()
def forget(
    memory_id: IdArgument, person: PersonOption = None, project: ProjectOption = HERE
) -> None:
    """Delete a memory."""
    with open_project(project) as opened:
        owner = opened.policies.access(person).subject if person else None
        if not opened.analyst.memory.forget(memory_id, _actor(owner), owner):
            raise _unknown(memory_id)
    typer.echo(f"Memory {memory_id} is forgotten.")


def _actor(person: str | None) -> Entry:
    return Entry("memory_change", person or operator(), surface="cli", operator=operator())


def _unknown(memory_id: int) -> ConfigError:
    return ConfigError(f"There is no such memory: {memory_id}. See `steward memory list`.")
