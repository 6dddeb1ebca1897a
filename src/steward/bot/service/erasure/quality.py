"""Finds golden questions in their files, and their grades in eval runs and trials."""

import re
from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from steward.bot.service.erasure.plan import Plan, Trail
from steward.bot.service.erasure.shared import Shared
from steward.bot.service.erasure.target import ERASED, normalized
from steward.bot.service.project import Project
from steward.bot.service.quality.grading import Grade
from steward.bot.service.quality.proposals import Trial
from steward.bot.service.quality.runs import Run
from steward.bot.service.quality.tables import memory_reviews
from steward.bot.service.tables import eval_runs
from steward.core.documents import read_text
from steward.core.errors import ConfigError

_MEMORY_FILE = re.compile(r"memory-([0-9]+)\.yaml")


def find_cases(project: Project, plan: Plan, trail: Trail) -> None:
    """Left in its file, a question would be written back into the log by the next trial."""
    yaml = YAML()
    yaml.preserve_quotes = True
    for path in sorted(project.root.glob("evals/**/*.y*ml")):
        name = path.relative_to(project.root)
        try:
            cases = yaml.load(read_text(path)) or []
        except (ConfigError, YAMLError):
            plan.notes.append(f"{name} cannot be read as YAML, so it was not searched.")
            continue
        if not isinstance(cases, list):
            continue
        erased = [
            position
            for position, case in enumerate(cases)
            if isinstance(case, Mapping) and _is_erased(plan, trail, name, case)
        ]
        if not erased:
            continue
        for position in reversed(erased):
            del cases[position]
        rest = StringIO()
        yaml.dump(cases, rest)
        plan.files[path] = rest.getvalue().encode() if cases else None
        plan.count("cases", len(erased))


def _is_erased(plan: Plan, trail: Trail, file: Path, case: Mapping[str, Any]) -> bool:
    target, asker = plan.target, str(case.get("as", ""))
    words = [case.get(key) for key in ("question", "after", "choices", "sql")]
    if not target.is_in(words):
        return False
    if target.is_text_only:
        return True
    asked = [case.get("question"), *(case.get("after") or ())]
    repeats = any(trail.is_held_by(asker, str(text)) for text in asked)
    if memory := _MEMORY_FILE.fullmatch(file.name):
        is_of_erased = int(memory[1]) in trail.saved["memory"]
        return repeats or is_of_erased or target.covers(asker, None, words)
    # `steward improve propose` sets this key, so the case was copied from a file that it wrote.
    if repeats and case.get("within_access"):
        return True
    note = f"{file} has a golden question with the same words. It is its author's, and stays."
    if repeats and note not in plan.notes:
        plan.notes.append(note)
    return False


def find_grades(project: Project, plan: Plan, trail: Trail, shared: Shared) -> None:
    """A run keeps its verdicts, so its totals and its comparison with other runs stay true."""
    with project.state.connect() as connection:
        numbers = connection.scalars(sa.select(eval_runs.c.id)).all()
    for number in numbers:
        with project.state.connect() as connection:
            row = connection.execute(sa.select(eval_runs).filter_by(id=number)).first()
        run = row and project.sealer.open(Run, row.sealed)
        if not (row and run):
            continue
        erased = 0
        for position, grade in enumerate(run.grades):
            words = _words(grade)
            is_covered = plan.target.covers(grade.asker, row.created_at, words, grade.answer_id)
            if grade.question != ERASED and (is_covered or _is_copy(plan, trail, shared, grade)):
                run.grades[position] = _without_words(grade)
                erased += 1
        if erased:
            plan.update(eval_runs.c.id, [number], sealed=project.sealer.seal(run))
            plan.count("grades", erased)


def find_trials(project: Project, plan: Plan, trail: Trail, shared: Shared) -> None:
    """A trial can be run again, so one with any erased case is dropped whole."""
    review = memory_reviews.c
    with project.state.connect() as connection:
        rows = connection.execute(sa.select(memory_reviews).where(review.sealed.is_not(None))).all()
    dropped = []
    for row in rows:
        trial = project.sealer.open(Trial, row.sealed)
        if row.memory_id in trail.saved["memory"] or (
            trial and _has_erased(plan, trail, shared, trial)
        ):
            dropped.append(row.memory_id)
    plan.update(review.memory_id, dropped, sealed=None)
    plan.delete(review.memory_id, plan.forgotten)
    plan.count("trials", len(dropped))


def _has_erased(plan: Plan, trail: Trail, shared: Shared, trial: Trial) -> bool:
    if plan.target.text and plan.target.is_in(trial.remarks):
        return True
    return any(
        plan.target.covers(case.now.asker, trial.at, _words(case.now), case.now.answer_id)
        or _is_copy(plan, trail, shared, case.now)
        for case in trial.cases
    )


def _is_copy(plan: Plan, trail: Trail, shared: Shared, grade: Grade) -> bool:
    """Whether it asked an erased question, or was given an erased memory."""
    is_copy = (
        normalized(grade.question) in trail.authors
        or any(memory in shared.memories for memory in grade.trace.memories)
        or shared.is_quoted_in([step for step in grade.trace.steps if step.kind == "prompt"])
    )
    return is_copy and plan.target.is_in(_words(grade))


def _words(grade: Grade) -> list[object]:
    said = [grade.question, grade.detail, grade.differences, grade.exhibit]
    return [*said, grade.trace.steps, grade.fault and grade.fault.what]


def _without_words(grade: Grade) -> Grade:
    changes = {
        "question": ERASED,
        "detail": "",
        "trace": grade.trace.model_copy(update={"steps": []}),
        "fault": grade.fault and grade.fault.model_copy(update={"what": "", "step": None}),
        "differences": [],
        "exhibit": None,
    }
    return grade.model_copy(update=changes)
