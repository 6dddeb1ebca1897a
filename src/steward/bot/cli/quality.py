"""`steward quality`."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml

from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    by_operator,
    open_project,
    print_json,
)

app = typer.Typer()
commands = typer.Typer(help="See how well Steward answers, and why not.", no_args_is_help=True)
app.add_typer(commands, name="quality")

DaysOption = Annotated[int, typer.Option(min=1, max=3650, help="How far to look back.")]
RunArgument = Annotated[int, typer.Argument(max=2**31, help="From `steward quality runs`.")]
RUNS_LISTED = 20
LONGEST_DETAIL = 2_000


def since(days: int) -> datetime:
    return datetime.now(UTC) - timedelta(days=days)


@commands.command()
def online(
    days: DaysOption = 30, as_json: JsonOption = False, project: ProjectOption = HERE
) -> None:
    """Measures of real use."""
    from steward.bot.service.quality.online import online_measures

    with open_project(project) as opened:
        _print(online_measures(opened.state, since(days)), as_json)


@commands.command()
def inspect(
    days: DaysOption = 30, as_json: JsonOption = False, project: ProjectOption = HERE
) -> None:
    """Sort the answers that failed or were marked wrong, and rank what recurs."""
    from steward.agent.evals.inspector import recurring
    from steward.bot.service.quality.traffic import Traffic

    with open_project(project) as opened:
        cases = Traffic(opened, by_operator("")).bad_cases(since(days))
    ranked = [
        {
            "class": kind,
            "what": what,
            "count": count,
            "cases": [
                {"answer_id": turn.answer.id, "question": turn.question, "step": fault.step}
                for turn, fault in cases
                if (fault.kind, fault.what) == (kind, what)
            ],
        }
        for kind, what, count in recurring(fault for _, fault in cases)
    ]
    _print(ranked, as_json)


@commands.command()
def trace(
    answer_id: Annotated[str, typer.Argument(help="An answer's id.")],
    run: Annotated[int | None, typer.Option(max=2**31, help="Its eval run, if any.")] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """The steps that led to an answer. With --json, the whole prompts too."""
    from steward.agent.tasks.trace import Trace
    from steward.bot.service.quality.traffic import Reception, Traffic
    from steward.bot.service.quality.wording import step_facts, step_title

    with open_project(project) as opened:
        traffic = Traffic(opened, by_operator(""))
        if run is None:
            turn = traffic.turn(answer_id)
            found, met = turn.answer.trace or Trace(), traffic.reception(turn)
        else:
            grade = traffic.grade(answer_id, run)
            found, met = grade.trace, Reception([], [], [], grade.fault)
    fault, corrections = met.fault, [each.question for each in met.corrections]
    if as_json:
        rated = {
            "ratings": [{"person": person, "rating": rating} for person, rating in met.ratings],
            "corrections": corrections,
            "first_wrong": fault and fault.model_dump(by_alias=True),
        }
        print_json(found.model_dump(mode="json") | rated)
        return
    for number, step in enumerate(found.steps, 1):
        typer.echo(f"{number}. {step_title(step)}{'' if step.ok else ' (BAD)'}, at {step.at:.2f} s")
        for name, text in step_facts(step):
            typer.echo(f"   {name}: {_one_line(text)}")
    if not found.steps:
        typer.echo("It took no steps: the message was not read as a question, or was refused.")
    for person, rating in met.ratings:
        typer.echo(f"Marked {rating} by {person}.")
    for text in corrections:
        typer.echo(f"Correction: {_one_line(text)}")
    if fault:
        place = f"First wrong step: {fault.step}" if fault.step else "Class"
        typer.echo(_one_line(f"{place} ({', '.join(filter(None, (fault.kind, fault.what)))})"))


@commands.command()
def runs(as_json: JsonOption = False, project: ProjectOption = HERE) -> None:
    """The latest eval runs."""
    from steward.bot.service.quality.runs import RunStore

    with open_project(project) as opened:
        summaries = [run.summary() for run in RunStore(opened).latest(RUNS_LISTED)]
    brief = ("run", "file", "passed", "versions", "right", "wrong", "declined", "leak")
    _print([each if as_json else {key: each[key] for key in brief} for each in summaries], as_json)


@commands.command()
def compare(
    old: RunArgument, new: RunArgument, as_json: JsonOption = False, project: ProjectOption = HERE
) -> None:
    """What differs between two eval runs, each as before and after."""
    from steward.bot.service.quality.runs import RunStore, compared
    from steward.bot.service.quality.wording import comparison_lines

    with open_project(project) as opened:
        store = RunStore(opened)
        changes = compared(store.get(old), store.get(new))
    if as_json:
        print_json(changes)
    else:
        lines = list(comparison_lines(changes)) or ["Nothing that both runs have differs."]
        typer.echo("\n".join([f"From run {old} to run {new}.", *lines]))


@commands.command()
def sheet(run: RunArgument, project: ProjectOption = HERE) -> None:
    """Print a sample of a judged run, for a person to score."""
    from steward.bot.service.quality.calibration import sheet_of
    from steward.bot.service.quality.runs import RunStore

    with open_project(project) as opened:
        typer.echo(sheet_of(RunStore(opened).get(run)), nl=False)


@commands.command()
def calibrate(
    file: Annotated[Path, typer.Argument(help="A sheet with its scores filled in.")],
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """How far the judge agrees with a person's scores."""
    from steward.bot.service.quality.calibration import agreement
    from steward.bot.service.quality.runs import RunStore

    with open_project(project) as opened:
        _print(agreement(file, RunStore(opened)), as_json)


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    line = line if len(line) <= LONGEST_DETAIL else f"{line[:LONGEST_DETAIL]}…"
    return "".join(character if character.isprintable() else "\ufffd" for character in line)


def _print(value: Any, as_json: bool) -> None:
    if as_json:
        print_json(value)
    else:
        text = yaml.safe_dump(value, allow_unicode=True, sort_keys=False, width=100)
        typer.echo(text if value else "There are none.\n", nl=False)
