"""Measures of real use, and eval runs."""

from datetime import UTC, datetime, time, timedelta
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from steward.bot.console.gates import Steward
from steward.bot.console.quality.charts import daily_charts
from steward.bot.console.rendering import paged
from steward.bot.service.quality.clearance import Clearance
from steward.bot.service.quality.online import by_day, online_measures
from steward.bot.service.quality.runs import RunStore, compared

RUNS_LISTED = 20

Days = Annotated[int, Field(ge=1, le=366)]
RunId = Annotated[int, Field(ge=1, lt=2**31)]

router = APIRouter(prefix="/quality")


def since(days: int) -> datetime:
    """Whole days, with today as the last."""
    return datetime.combine(datetime.now(UTC) - timedelta(days - 1), time.min, UTC)


@router.get("")
def online(visit: Steward, days: Days = 30) -> Response:
    state, start = visit.project.state, since(days)
    daily = sorted(by_day(state, start), key=lambda day: day["day"], reverse=True)
    return visit.page(
        "quality/online.html",
        days=days,
        measures=online_measures(state, start),
        daily=daily,
        charts=daily_charts(daily, start.date(), since(1).date()),
    )


@router.get("/runs")
def runs(visit: Steward) -> Response:
    return visit.page("quality/runs.html", runs=RunStore(visit.project).latest(RUNS_LISTED))


@router.get("/runs/compare")
def compare(visit: Steward, old: RunId, new: RunId) -> Response:
    store, clearance = RunStore(visit.project), Clearance(visit.project, visit.person)
    before, after = store.get(old), store.get(new)
    was = {(grade.question, grade.asker): grade for grade in before.grades}
    pairs = ((was.get((grade.question, grade.asker)), grade) for grade in after.grades)
    moved = [
        (earlier and earlier.verdict, grade, clearance.sees_grade(grade))
        for earlier, grade in pairs
        if earlier is None or earlier.verdict != grade.verdict
    ]
    dropped = len(was.keys() - {(grade.question, grade.asker) for grade in after.grades})
    shown = {"versions": compared(before, after)["versions"], "moved": moved, "dropped": dropped}
    return visit.page("quality/compare.html", old=before, new=after, **shown)


@router.get("/runs/{number}")
def run(visit: Steward, number: RunId, page: int = 1) -> Response:
    found = RunStore(visit.project).get(number)
    grades = paged(sorted(found.grades, key=lambda grade: grade.verdict == "right"), page)
    sees = Clearance(visit.project, visit.person).sees_grade
    return visit.page("quality/run.html", run=found, grades=grades, sees=sees)
