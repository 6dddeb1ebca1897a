"""A metric in two periods: in total, day by day, and for each value of each dimension."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from steward.agent.analyses.attribution.query import DAY, OTHERS, TOTAL, BreakdownQuery
from steward.agent.analyses.attribution.shapes import Shape, shape_of
from steward.agent.analyses.attribution.windows import Windows
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.checks import check_access
from steward.agent.queries.evidence import evidence_of
from steward.agent.queries.hidden_rows import check_partial_rows
from steward.agent.queries.queries import Queries
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Field, Filter, Intent, Scalar
from steward.policy.request import Result

MONTH_ENDS = (28, 29, 30, 31)
RARE = 0.1


class Figure(NamedTuple):
    value: float | None
    weight: float = 0  # a ratio's denominator


@dataclass(frozen=True)
class Segment:
    dimension: str
    field: Field | None  # None for the total
    value: Scalar | None
    rows: int
    current: Figure
    previous: Figure
    change: float | None

    @property
    def filters(self) -> tuple[Filter, ...]:
        if self.field is None:
            return ()
        if self.value is None:
            return (Filter(field=self.field, test="missing"),)
        return (Filter(field=self.field, values=(self.value,)),)


@dataclass
class Breakdown:
    shape: Shape
    windows: Windows
    fields: dict[str, Field]
    labels: dict[str, str]  # each dimension as people read it
    result: Result
    evidence: Evidence
    total: Segment = Segment(TOTAL, None, None, 0, Figure(None), Figure(None), None)
    segments: list[Segment] = field(default_factory=list)
    others: dict[str, Segment] = field(default_factory=dict)  # the values that are not listed
    days: dict[date, Figure] = field(default_factory=dict)
    rows_by_day: dict[date, int] = field(default_factory=dict)

    def along(self, dimension: str) -> list[Segment]:
        return [segment for segment in self.segments if segment.dimension == dimension]

    @property
    def hides_days(self) -> bool:
        """The policy left out days with few rows, so a missing day is not an empty one."""
        days = (*self.windows.current.every, *self.windows.previous.every)
        return sum(self.rows_by_day.get(day, 0) for day in days) < self.total.rows

    @property
    def is_daily(self) -> bool:
        """Rather than one date for each month, which makes a month's length irrelevant."""
        return len({day.day for day in self.rows_by_day}) > len(MONTH_ENDS)

    @property
    def day_scale(self) -> float:
        """What the previous figure is multiplied by to cover as many days as the current one."""
        now, before = (days.every for days in self.windows)
        by_day = sum(self.days[day].value or 0 for day in before if day in self.days)
        # A distinct count grows with the days only if few things come back on another day.
        adds_up = math.isclose(by_day, self.total.previous.value or 0, rel_tol=RARE)
        is_flow = self.shape.kind == "sum" or (self.shape.kind == "distinct" and adds_up)
        return len(now) / len(before) if is_flow and self.is_daily else 1

    @cached_property
    def mixes_signs(self) -> bool:
        """As a profit near zero does. Its segments cannot be expected to move in proportion."""
        values = [figure.value for figure in self.days.values() if figure.value]
        fewer = min(sum(value > 0 for value in values), sum(value < 0 for value in values))
        now, before = self.total.current.value or 0, self.total.previous.value or 0
        return now * before < 0 or fewer > RARE * len(values)


def format_of(scope: Scope, intent: Intent) -> str:
    form = scope.definitions.metric(intent.measures[0]).format
    return f"currency:{scope.view.conventions.currency or ''}" if form == "currency" else form


def break_down(queries: Queries, intent: Intent, named: dict[str, Field]) -> Breakdown:
    wording = queries.wording
    compilation = Compilation(wording)
    shape = shape_of(queries.definitions, queries.definitions.metric(intent.measures[0]))
    compilation.is_suppressed = queries.suppresses(intent)
    sql = BreakdownQuery(compilation, intent, shape, named).sql()
    check_access(wording, compilation)
    wording.notices += compilation.notices
    result = queries.run(sql)
    if result.truncated:
        raise Declined("too_many_rows", wording.say("attribution_too_large"))
    check_partial_rows(wording, intent, result)
    queries.cite(result)
    form, weights = format_of(queries.scope, intent), ["number"] * 2 * bool(shape.weight)
    evidence = evidence_of(result, ["plain", "plain", "number", *weights, form, form, f"+{form}"])
    labels = {name: wording.field(by, in_full=name != by.name) for name, by in named.items()}
    found = Breakdown(shape, Windows.of(intent), named, labels, result, evidence)
    for row in evidence.rows:
        _add(queries.scope, found, row)
    if compilation.is_suppressed:  # a segment's missing figure may be that of a small group
        found.segments = [segment for segment in found.segments if segment.change is not None]
    return found


def _add(scope: Scope, found: Breakdown, row: Sequence[Any]) -> None:
    dimension, text, rows, *weights, now, before, change = row
    weight_now, weight_before = (weight or 0 for weight in weights or (0, 0))
    current, previous = Figure(now, weight_now), Figure(before, weight_before)
    if dimension == DAY:
        day = date.fromisoformat(text[:10])
        found.days[day] = current if day >= found.windows.current.start else previous
        found.rows_by_day[day] = int(rows)
        return
    by = found.fields.get(dimension)
    value = _typed(scope, by, text) if by else None
    segment = Segment(dimension, by, value, int(rows), current, previous, change)
    if by:
        found.segments.append(segment)
    elif dimension == TOTAL:
        found.total = segment
    else:
        found.others[dimension.removesuffix(OTHERS)] = segment


def _typed(scope: Scope, by: Field, text: str | None) -> Scalar | None:
    column = scope.definitions.column(by)
    if text is not None and column and column.kind == "boolean":
        return text.lower() == "true"
    if text and column and column.kind == "integer" and text.removeprefix("-").isdecimal():
        return int(text)
    return text
