"""`steward memory`."""

from typing import TYPE_CHECKING, Annotated

import typer

from steward.audit.entry import Entry
from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    by_person,
    open_project,
    operator,
    print_json,
)
from steward.core.errors import ConfigError

if TYPE_CHECKING:
    from steward.bot.service.project import Project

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
    from steward.agent.memory.validity import conflicts, staleness

    with open_project(project) as opened:
        every, catalog = opened.analyst.memory.every(), opened.catalogs.current()
        memories = [
            {
                "id": memory.id,
                "owner": memory.owner,
                "kind": memory.lesson.kind,
                "text": memory.text,
                "approved_by": memory.approved_by,
                "proposed": memory.lesson.proposed and not memory.approved_by,
                "created_at": memory.created_at.isoformat(),
                "answer_id": memory.lesson.about or None,
                "stale": staleness(catalog, memory.lesson) or None,
                "conflicts_with": [other.id for other in conflicts(memory, every)],
            }
            for memory in (opened.analyst.memories(person) if person else every)
        ]
    if as_json:
        print_json(memories)
        return
    for each in memories:
        reach = "shared" if each["approved_by"] else "proposed" if each["proposed"] else "personal"
        remarks = [f"{key}: {each[key]}" for key in ("stale", "conflicts_with") if each[key]]
        typer.echo("\t".join(map(str, [each["id"], each["owner"], reach, each["text"], *remarks])))
    if not memories:
        typer.echo("Nothing has been learned yet.")


@commands.command()
def approve(
    memory_id: IdArgument,
    person: Annotated[str | None, typer.Option("--as", help="The approver to record.")] = None,
    project: ProjectOption = HERE,
) -> None:
    """Make a memory apply to everyone who may see what it names."""
    from steward.agent.memory.validity import conflicts

    with open_project(project) as opened:
        store = opened.analyst.memory
        for other in conflicts(store.get(memory_id), store.every()):
            raise ConfigError(
                f"It contradicts memory {other.id}: {other.text}. Forget that one first."
            )
        store.approve(memory_id, _actor(person and opened.policies.access(person).subject))
        lesson = store.get(memory_id).lesson
    who = "read its document and see" if lesson.quote and lesson.kind != "rule" else "see"
    typer.echo(f"Memory {memory_id} now applies to everyone who may {who} what it names.")


@commands.command()
def edit(
    memory_id: IdArgument,
    text: Annotated[str, typer.Argument(help="The correction, as its owner would say it.")],
    project: ProjectOption = HERE,
) -> None:
    """Replace a name, rule or note. The new one is personal until it is approved."""
    with open_project(project) as opened:
        typer.echo(opened.analyst.reteach(memory_id, text, operator()))
        _drop_cases(opened)


@commands.command()
def forget(
    memory_id: IdArgument, person: PersonOption = None, project: ProjectOption = HERE
) -> None:
    """Delete a memory."""
    from steward.agent.memory.store import unknown_memory

    with open_project(project) as opened:
        owner = opened.policies.access(person).subject if person else None
        if not opened.analyst.memory.forget(memory_id, _actor(owner), owner):
            raise unknown_memory(memory_id)
        typer.echo(f"Memory {memory_id} is forgotten.")
        _drop_cases(opened)


def _drop_cases(project: "Project") -> None:
    from steward.bot.service.quality.case_files import drop_forgotten_cases

    for path in drop_forgotten_cases(project):
        typer.echo(f"Removed {path}, the golden case of a memory that is gone.")


def _actor(person: str | None) -> Entry:
    return by_person(person, "memory_change")
