"""`steward improve`."""

from typing import Annotated

import typer

from steward.bot.cli.common import HERE, ProjectOption, by_operator, open_project
from steward.bot.cli.memory import IdArgument
from steward.bot.cli.quality import DaysOption, since

app = typer.Typer()
commands = typer.Typer(help="Turn corrections into tested changes for all.", no_args_is_help=True)
app.add_typer(commands, name="improve")


@commands.command("list")
def list_changes(days: DaysOption = 30, project: ProjectOption = HERE) -> None:
    """Each memory's stage, and how the answers that used it were received."""
    from steward.bot.service.quality.proposals import CHANGES, Proposals
    from steward.bot.service.quality.traffic import Traffic

    with open_project(project) as opened:
        proposals, uses = (
            Proposals(opened, by_operator("")),
            Traffic(opened, by_operator("")).uses(since(days)),
        )
        memories = opened.analyst.memory.every()
        days = min(days, opened.settings.chat.keep_days)  # older answers are gone
        for memory in memories:
            lesson, used = memory.lesson, uses.get(memory.id, [])
            count = f"{len(used)} answer{'' if len(used) == 1 else 's'}"
            told = f"applied to {count} in {days} days, {sum(used)} marked wrong"
            if lesson.kind == "note" or (lesson.kind == "example" and not lesson.template):
                told = "a hint for a model only, so its use is not counted"
            cells = (memory.id, proposals.stage(memory), CHANGES[lesson.kind], memory.text, told)
            typer.echo("\t".join(map(str, cells)))
    if not memories:
        typer.echo("Nothing has been learned yet.")


@commands.command()
def sample(
    size: Annotated[int, typer.Option(min=1, max=100)] = 5,
    days: DaysOption = 30,
    project: ProjectOption = HERE,
) -> None:
    """Real questions that nobody has rated, with their SQL, to check and confirm."""
    from steward.bot.service.quality.traffic import Traffic

    with open_project(project) as opened:
        turns = Traffic(opened, by_operator("")).sample(since(days), size)
        for turn in turns:
            sql = opened.pii.protect(turn.answer.evidence[0].sql)[0]
            typer.echo(f"{turn.answer.id}\t{turn.question}\n{sql}\n")
    if not turns:
        typer.echo("There are no unrated answers.")


@commands.command()
def confirm(
    answer_id: Annotated[str, typer.Argument(help="From `steward improve sample`.")],
    project: ProjectOption = HERE,
) -> None:
    """Say that a sampled answer is right, and propose it."""
    from steward.bot.service.quality.proposals import Proposals

    with open_project(project) as opened:
        proposals = Proposals(opened, by_operator(""))
        memory_id = proposals.confirm(answer_id)
        typer.echo(
            f"Memory {memory_id} is proposed. Its case is in {proposals.propose(memory_id)}."
        )


@commands.command()
def propose(memory_id: IdArgument, project: ProjectOption = HERE) -> None:
    """Write the golden case for a memory."""
    from steward.bot.service.quality.proposals import Proposals

    with open_project(project) as opened:
        path = Proposals(opened, by_operator("")).propose(memory_id)
    typer.echo(f"Memory {memory_id} is proposed. Its case is in {path}.")


@commands.command()
def check(memory_id: IdArgument, project: ProjectOption = HERE) -> None:
    """Run a proposal's own and held-out cases, and audit it. Exits 1 on any objection."""
    from steward.bot.service.quality.proposals import Proposals

    with open_project(project) as opened:
        objections = Proposals(opened, by_operator("")).objections(memory_id)
    typer.echo("\n".join(objections) or f"Memory {memory_id} may be promoted.")
    if objections:
        raise typer.Exit(1)


@commands.command()
def promote(
    memory_id: IdArgument,
    approver: Annotated[str, typer.Option("--as", help="The person who approves it.")],
    share: Annotated[int, typer.Option(min=1, max=100, help="The percentage of people.")] = 10,
    project: ProjectOption = HERE,
) -> None:
    """Check a proposal, then apply it for a share of people. Run it again to widen the share."""
    from steward.bot.service.quality.proposals import Proposals

    with open_project(project) as opened:
        Proposals(opened, by_operator("")).promote(memory_id, approver, share)
    typer.echo(f"Memory {memory_id} now applies to {share}% of those who may see what it names.")


@commands.command()
def rollback(memory_id: IdArgument, project: ProjectOption = HERE) -> None:
    """Make a shared memory its owner's alone again."""
    from steward.bot.service.quality.proposals import Proposals

    with open_project(project) as opened:
        Proposals(opened, by_operator("")).roll_back(memory_id)
    typer.echo(f"Memory {memory_id} applies only to its owner again.")
