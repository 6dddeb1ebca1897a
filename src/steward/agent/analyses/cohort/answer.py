"""Answers "cohort retention" and "how many come back"."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from steward.agent.analyses.cohort.cells import Cell, cells_of, pooled
from steward.agent.analyses.cohort.chart import chart_of
from steward.agent.analyses.cohort.query import cohort_query
from steward.agent.analyses.cohort.question import Cohorts, read_cohorts
from steward.agent.analyses.entity_events.reading import Reading, carry_on
from steward.agent.analyses.entity_events.subjects import Origin
from steward.agent.analyses.entity_events.wording import (
    count,
    extremes,
    note_rows,
    note_subject,
    percent,
    subtitled,
)
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.present.sentence import finished, setting
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Runs
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.periods import step

_MILESTONES = {"day": (1, 7, 14, 30), "week": (1, 2, 4, 8, 12), "month": (1, 2, 3, 6, 12)}


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    reading = Reading(inquiry, [inquiry.text])
    return None if reading.is_ordinary() else _respond(reading)


def follow_up(inquiry: Inquiry) -> Answer | None:
    return carry_on(inquiry, _respond, "age")


def _respond(reading: Reading) -> Answer:
    queries, runs = reading.queries, Runs(reading.queries)
    wording = queries.wording
    cohorts = read_cohorts(reading, runs)
    intent, horizon = cohorts.intent, cohorts.horizon
    group = "plain" if intent.groups else intent.grain or cohorts.unit
    formats = [group, *["plain"] * (1 if cohorts.is_split else 2), "number", "number", "percent"]
    table = runs.run(*cohort_query(queries, cohorts), formats)
    cells = cells_of(table, cohorts.is_split)
    where = setting(wording, intent.model_copy(update={"period": None}), runs.scope())
    _note_method(queries, cohorts, cells)
    return wording.answer(
        "\n".join(filter(None, _findings(queries, cohorts, cells, where))),
        evidence=(table, *horizon.evidence),
        analysis=_document(cohorts, cells),
        chart=subtitled(wording, chart_of(queries, cohorts, cells), where),
        basis="catalog" if cohorts.subject.origin is Origin.SCHEMA else "certified",
        steps=runs.steps("cohort_step"),
    )


def _findings(
    queries: Queries, cohorts: Cohorts, cells: list[Cell], where: list[str]
) -> Iterator[str]:
    wording = queries.wording
    curve, period, who = pooled(cells), cohorts.intent.period, cohorts.subject.label(queries)
    who = wording.say("cohort_new_in", who=who, period=wording.period(period)) if period else who

    def later(age: int) -> str:
        return wording.say(f"cohort_{cohorts.unit}", age=age)

    lead = curve.get(cohorts.focus)
    if lead is None:
        yield finished(
            wording, wording.say("cohort_too_early", who=who, later=later(cohorts.focus)), where
        )
        begun = [cell for cell in cells if cell.age == cohorts.focus]
        size, active = sum(cell.size for cell in begun), sum(cell.active for cell in begun)
        so_far = {"active": count(wording, active), "size": count(wording, size)}
        yield (wording.say("cohort_so_far", **so_far) if begun else cohorts.horizon.extent(queries))
        return
    figures = {"rate": percent(wording, lead.rate), "size": count(wording, lead.size)}
    yield finished(
        wording, wording.say("cohort_headline", who=who, later=later(lead.age), **figures), where
    )
    ages = [age for age in _MILESTONES.get(cohorts.unit, (1, 2, 3, 4)) if age in curve]
    if points := [
        f"{later(age)} {percent(wording, curve[age].rate)}" for age in ages if age != lead.age
    ]:
        yield wording.say("cohort_curve", points=wording.say("comma").join(points))
    if not any(cell.active for cell in cells if cell.age):
        yield wording.say("cohort_nobody_back", who=cohorts.subject.label(queries))
    rates = [(c.group, c.size, c.rate) for c in cells if c.age == lead.age and c.is_finished]
    by_cohort = cohorts.intent.model_copy(update={"grain": cohorts.unit})
    if cohorts.is_split:
        yield extremes(wording, cohorts.intent, rates)
    else:
        yield extremes(wording, by_cohort, rates, wording.say("cohort_word"))


def _note_method(queries: Queries, cohorts: Cohorts, cells: list[Cell]) -> None:
    wording = queries.wording
    horizon, unit, intent = cohorts.horizon, wording.say(cohorts.unit), cohorts.intent
    names = {"start": cohorts.start.name, "activity": cohorts.activity.name}
    wording.note("cohort_method", unit=unit, **names)
    if cohorts.is_split or not all(cell.is_finished for cell in cells):
        key = "cohort_finished_only" if cohorts.is_split else "cohort_unfinished"
        wording.note(key, unit=unit, day=wording.day(horizon.complete))
    asked_from = intent.period.start if intent.period else None
    if cohorts.start == cohorts.activity:
        if (asked_from or date.min) < horizon.first + step(cohorts.unit):
            wording.note("cohort_first_not_new", day=wording.day(horizon.first))
    elif (asked_from or date.min) < horizon.first:
        wording.note("cohort_before_activity", day=wording.day(horizon.first), **names)
    if intent.groups:
        wording.note("cohort_segment", name=wording.field(intent.groups[0]))
    if intent.filters:
        wording.note(
            "cohort_filters" if cohorts.start == cohorts.activity else "cohort_start_filters"
        )
    note_subject(queries, cohorts.subject, cohorts.activity)
    note_rows(wording, intent, [cohorts.start, cohorts.activity])


def _document(cohorts: Cohorts, cells: list[Cell]) -> dict[str, Any]:
    def figures(cell: Cell) -> dict[str, Any]:
        return {"age": cell.age, "size": cell.size, "active": cell.active, "retention": cell.rate}

    group = "segment" if cohorts.is_split else "cohort"
    return {
        "kind": "cohort",
        "unit": cohorts.unit,
        "curve": [figures(cell) for cell in pooled(cells).values()],
        "cells": [{group: c.group, **figures(c), "finished": c.is_finished} for c in cells],
    }
