"""A sample of the judge's work for a person to score blind, and how far the two agree."""

import random
from pathlib import Path
from statistics import fmean

import yaml

from steward.agent.evals.judge import BEST, RUBRIC, Score, Scores
from steward.bot.service.quality.runs import Run, RunStore
from steward.core.documents import Document, read_document
from steward.core.errors import ConfigError

SAMPLE_SIZE = 20


class _Item(Document):
    answer_id: str
    work: dict[str, object]
    scores: dict[str, Score | None]


class _Sheet(Document):
    run: int
    items: list[_Item]


def sheet_of(run: Run) -> str:
    judged = [grade for grade in run.grades if grade.exhibit and "relevance" in grade.measures]
    if not judged:
        raise ConfigError(f"Run {run.id} was not judged. Run `steward eval FILE --judge`.")
    items = [
        {
            "answer_id": grade.answer_id,
            "work": grade.exhibit,
            "scores": {name: None for name in Scores.model_fields if name in grade.measures},
        }
        for grade in random.Random(run.id).sample(judged, min(SAMPLE_SIZE, len(judged)))
    ]
    rubric = "".join(f"# {line}\n" for line in RUBRIC.splitlines()[:4])
    return rubric + yaml.safe_dump(
        {"run": run.id, "items": items}, allow_unicode=True, sort_keys=False
    )


def agreement(path: Path, runs: RunStore) -> dict[str, dict[str, float]]:
    """For each point: how many were scored, the share of equal scores, and the judge's lean."""
    sheet = read_document(_Sheet, path)
    measures = {grade.answer_id: grade.measures for grade in runs.get(sheet.run).grades}
    gaps: dict[str, list[float]] = {}
    for item in sheet.items:
        for name, score in item.scores.items():
            if name not in measures.get(item.answer_id, {}):
                raise ConfigError(f"{path}: run {sheet.run} has no {name} for {item.answer_id}.")
            if score is not None:
                gaps.setdefault(name, []).append(measures[item.answer_id][name] * BEST - score)
    if not gaps:
        raise ConfigError(f"{path} has no scores yet. Fill in 0, 1 or 2 under `scores`.")
    return {
        name: {
            "scored": len(each),
            "agreement": round(fmean(gap == 0 for gap in each), 3),
            "judge_higher_by": round(fmean(each), 3),
        }
        for name, each in gaps.items()
    }
