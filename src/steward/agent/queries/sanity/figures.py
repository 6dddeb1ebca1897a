"""Warns of figures that are outside the catalog's bounds, or that swing implausibly."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from steward.agent.compile.plan import Plan
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.intent import Measure
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording
from steward.catalog.model import Column, Metric

LARGEST_SWING = 5  # times the earlier figure
Row = Sequence[Any]


def out_of_bounds(
    wording: Wording, measure: Measure, values: Sequence[Any], form: str
) -> Iterator[str]:
    metric, language = wording.definitions.metric(measure), wording.language
    valid: Metric | Column = metric
    if measure.of and measure.function in ("min", "max", "avg", "median"):
        source = wording.definitions.dimension(measure.of).column
        table = source and wording.access.catalog.table(source.table)
        valid = (source and table and table.column(source.column)) or metric
    numbers = [value for value in values if isinstance(value, int | float)]
    for key, bound, worst, sign in (
        ("sanity_below", valid.min, min(numbers, default=None), -1),
        ("sanity_above", valid.max, max(numbers, default=None), 1),
    ):
        if bound is not None and worst is not None and sign * (worst - bound) > 1e-9 * abs(bound):
            value, limit = (format_cell(number, form, language) for number in (worst, bound))
            yield wording.say(key, name=wording.measure(measure), value=value, bound=limit)


def bounds(wording: Wording, plan: Plan, evidence: Evidence) -> Iterator[str]:
    for position in plan.positions("value", "previous"):
        output = plan.outputs[position]
        if output.measure:
            values = [row[position] for row in evidence.rows]
            yield from out_of_bounds(wording, output.measure, values, output.format)


def swing(wording: Wording, name: str, before: Any, now: Any, form: str) -> Iterator[str]:
    if _is_swing(before, now):
        language = wording.language
        yield wording.say(
            "sanity_swing",
            name=name,
            before=format_cell(before, form, language),
            now=format_cell(now, form, language),
            growth=format_cell((now - before) / abs(before), "+percent", language),
        )


def swings(wording: Wording, plan: Plan, evidence: Evidence) -> Iterator[str]:
    """The largest of each measure, against the compared period or the one before in a series."""
    language = wording.language
    for position in plan.positions("value"):
        output = plan.outputs[position]
        found = [pair for pair in _pairs(plan, evidence, position) if _is_swing(*pair[:2])]
        if not found:
            continue
        before, now, row = max(found, key=lambda pair: abs(pair[1] - pair[0]))
        splits = plan.positions("time", "group")
        place = " / ".join(format_cell(row[i], plan.outputs[i].format, language) for i in splits)
        name = wording.say("aside", main=output.label, aside=place) if place else output.label
        yield from swing(wording, name, before, now, output.format)


def _is_swing(before: Any, now: Any) -> bool:
    if not (isinstance(before, int | float) and isinstance(now, int | float)):
        return False
    return bool(before) and abs(now - before) > LARGEST_SWING * abs(before)


def _pairs(plan: Plan, evidence: Evidence, position: int) -> Iterator[tuple[Any, Any, Row]]:
    measure = plan.outputs[position].measure
    for earlier in plan.positions("previous"):
        if plan.outputs[earlier].measure == measure:
            yield from ((row[earlier], row[position], row) for row in evidence.rows)
            return
    for time in plan.positions("time"):
        series: dict[str, list[Row]] = {}
        for row in (row for row in evidence.rows if row[time]):
            series.setdefault(repr([row[i] for i in plan.positions("group")]), []).append(row)
        for rows in series.values():
            for before, now in pairwise(sorted(rows, key=lambda row: row[time])):
                yield before[position], now[position], now
