"""`steward eval`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    open_project,
    operator,
    print_json,
)

app = typer.Typer()


@app.command("eval")
def evaluate(
    file: Annotated[Path, typer.Argument(help="A YAML list of golden questions.")],
    gate: Annotated[float, typer.Option(min=0, max=1, help="The share that must be right.")] = 1.0,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Score golden questions. Exits 1 below the gate, or on any leak."""
    from steward.agent.evals.cases import read_cases
    from steward.bot.service.evaluation import grade

    cases, grades = read_cases(file), []
    with open_project(project) as opened:
        for case in cases:
            grades.append(found := grade(opened, case, operator()))
            typer.echo(f"{found.verdict:8} {found.question}  {found.detail}".rstrip(), err=as_json)
        model = opened.settings.model.name
    counts = Counter(found.verdict for found in grades)
    passed = counts["right"] >= gate * len(grades) and not counts["leak"]
    totals = {verdict: counts[verdict] for verdict in ("right", "wrong", "declined", "leak")}
    if as_json:
        results = [
            {
                "question": found.question,
                "as": found.asker,
                "verdict": found.verdict,
                "detail": found.detail,
                "answer_id": found.answer.id,
                "model_calls": found.answer.model_calls,
            }
            for found in grades
        ]
        print_json({"passed": passed, "model": model, **totals, "cases": results})
    else:
        summary = ", ".join(f"{count} {verdict}" for verdict, count in totals.items())
        typer.echo(f"{'Passed' if passed else 'Failed'}: {summary}.")
    if not passed:
        raise typer.Exit(1)
