"""`steward eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    open_project,
    operator,
    print_json,
)
from steward.core.errors import ConfigError

if TYPE_CHECKING:
    from steward.bot.service.quality.grading import Grade

app = typer.Typer()


@app.command("eval")
def evaluate(
    file: Annotated[Path, typer.Argument(help="A YAML list of golden questions.")],
    gate: Annotated[float, typer.Option(min=0, max=1, help="The share that must be right.")] = 1.0,
    repeat: Annotated[int, typer.Option(min=1, max=20, help="Ask each this many times.")] = 1,
    judge: Annotated[bool, typer.Option("--judge", help="Have the model score too.")] = False,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Score golden questions. Exits 1 below the gate, on a bias, or on any leak."""
    from steward.agent.evals.cases import read_cases
    from steward.bot.service.quality.grading import Grader
    from steward.bot.service.quality.runs import Run, RunStore
    from steward.core.model import ModelClient

    cases, grades = read_cases(file), []
    with open_project(project) as opened:
        settings = opened.settings.model
        if judge and not (settings.name and settings.share_rows):
            raise ConfigError("--judge needs a model that may see values (model.share_rows).")
        model = ModelClient(settings, opened.state) if judge else None
        grader = Grader(opened, operator(), repeats=repeat, judge=model)
        for case in cases:
            grades.append(found := grader.grade(case))
            typer.echo(f"{found.verdict:8} {found.question}  {found.detail}".rstrip(), err=as_json)
        run = Run.of(opened, file.name, gate, grades)
        RunStore(opened).add(run)
    summary = run.summary()
    if as_json:
        print_json(summary | {"cases": list(map(_case, grades))})
    else:
        typer.echo("\n".join(_lines(summary, run.totals)))
    if not summary["passed"]:
        raise typer.Exit(1)


def _case(grade: "Grade") -> dict[str, Any]:
    shown = {"question", "verdict", "detail", "answer_id", "model_calls", "measures"}
    fault = grade.fault and grade.fault.model_dump(by_alias=True)
    return grade.model_dump(include=shown) | {"as": grade.asker, "fault": fault}


def _lines(summary: dict[str, Any], totals: dict[str, int]) -> list[str]:
    failed = ", ".join(part for part, passed in summary["gate"].items() if not passed)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in totals.items())
    measures = ", ".join(f"{name} {score:.0%}" for name, score in summary["measures"].items())
    return [
        "",
        *(f"{fault['count']} × {fault['class']}: {fault['what']}" for fault in summary["faults"]),
        *(f"Bias: {bias}." for bias in summary["biases"]),
        *([f"Measures: {measures}."] if measures else []),
        f"{f'Failed on {failed}' if failed else 'Passed'}: {counts} (run {summary['run']}).",
    ]
