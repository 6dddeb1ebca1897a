"""Fetches a breakdown: one statement for the totals, the days and every dimension."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from sqlglot import exp

from steward.agent.analyses.attribution.breakdown import (
    BY_DAY,
    MAX_VALUES,
    OTHERS,
    TOTAL,
    Breakdown,
    Days,
    Figure,
    Segment,
    Shape,
    Windows,
    labels_of,
    shape_of,
)
from steward.agent.compile.aggregate import ordered
from steward.agent.compile.blocks import Block, Group, Rows, rows_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.formulas import divided, or_zero
from steward.agent.compile.spelling import grouped
from steward.agent.queries.checks import check_access
from steward.agent.queries.evidence import evidence_of
from steward.agent.queries.hidden_rows import check_partial_rows
from steward.agent.queries.queries import Queries
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Field, Intent, Measure, Scalar
from steward.catalog.model import Metric

_CURRENT, _PREVIOUS = 1, 0


def break_down(queries: Queries, intent: Intent, named: dict[str, Field]) -> Breakdown:
    wording = queries.wording
    compilation = Compilation(wording, fetch=lambda sql: queries.run(sql).rows)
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
    form = queries.scope.format_of(intent.measures[0])
    weights = ["number", "number"] if shape.weight else []
    evidence = evidence_of(result, ["plain", "plain", "number", *weights, form, form, f"+{form}"])
    labels = labels_of(wording, named)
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
    if dimension == BY_DAY:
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


class BreakdownQuery:
    """Its columns are dimension, segment, row count, a ratio's weights, both values and change."""

    def __init__(
        self, compilation: Compilation, intent: Intent, shape: Shape, fields: Mapping[str, Field]
    ) -> None:
        self._is_whole = not compilation.is_suppressed  # so a group that is absent is zero
        self._compilation, self._shape, self._windows = compilation, shape, Windows.of(intent)
        self._intent = intent.model_copy(update={"grain": "day"})
        self._groups = [
            Group(BY_DAY, None),
            *(Group(name, field) for name, field in fields.items()),
        ]
        self._aggregates: dict[tuple[Rows, str | None], tuple[str, Metric]] = {}

    def sql(self) -> str:
        paired = self._paired()  # first, since it finds the aggregates
        sides = [(self._windows.current, _CURRENT), (self._windows.previous, _PREVIOUS)]
        blocks = dict.fromkeys(rows for rows, _ in self._aggregates)
        cells = [self._cells(rows, *side, self._groups) for rows in blocks for side in sides]
        if history := self._windows.history:
            cells += [self._cells(rows, history, _PREVIOUS, self._groups[:1]) for rows in blocks]
        by_change = self._shape.is_amount and self._is_whole
        size = "ABS(current_value - previous_value)" if by_change else "row_count"
        place = f"ROW_NUMBER() OVER (PARTITION BY dimension ORDER BY {size} DESC, segment)"
        is_listed = f"dimension = '{BY_DAY}' OR {place} <= {MAX_VALUES}"
        figures = paired.named_selects[2:]
        ranked = exp.select(
            f"CASE WHEN {is_listed} THEN dimension ELSE dimension || '{OTHERS}' END AS dimension",
            f"CASE WHEN {is_listed} THEN segment END AS segment",
            # Under other names, or Spark's ORDER BY would sum the outer sums.
            "row_count AS own_row_count",
            # A sum over the other values means something only if the metric adds up.
            *(
                f"{name} AS own_{name}"
                if self._shape.kind == "sum" and self._is_whole
                else f"CASE WHEN {is_listed} THEN {name} END AS own_{name}"
                for name in figures[1:]
            ),
        ).from_(self._name("paired"))
        change = "SUM(own_current_value) - SUM(own_previous_value)"
        weight = "" if self._shape.is_amount else " * SUM(own_row_count)"
        last = f"WHEN dimension = '{BY_DAY}' THEN 3 WHEN dimension LIKE '%{OTHERS}' THEN 2"
        order = [
            ordered(_parsed(f"CASE WHEN dimension = '{TOTAL}' THEN 0 {last} ELSE 1 END")),
            ordered(_parsed(f"CASE WHEN dimension = '{BY_DAY}' THEN segment END")),
            ordered(_parsed(f"ABS({change}){weight}"), descending=True),
            *(ordered(exp.column(name)) for name in ("dimension", "segment")),
        ]
        query = (
            exp.select("dimension", "segment", *(f"SUM(own_{name}) AS {name}" for name in figures))
            .select(f"CASE WHEN dimension <> '{BY_DAY}' THEN {change} END AS value_change")
            .from_(self._name("ranked"))
            .group_by("dimension", "segment")
            .order_by(*order)
            .with_(self._name("cells"), exp.union(*cells, distinct=False, copy=False), copy=False)
            .with_(self._name("paired"), paired, copy=False)
            .with_(self._name("ranked"), ranked, copy=False)
        )
        return query.sql(self._compilation.dialect, pretty=True, copy=False)

    def _paired(self) -> exp.Select:
        metric = self._compilation.definitions.metric(self._intent.measures[0])
        figures = {"weight": self._shape.weight, "value": metric}
        columns = [
            self._figure(figure, side).as_(f"{when}_{name}")
            for name, figure in figures.items()
            for when, side in (("current", _CURRENT), ("previous", _PREVIOUS))
            if figure
        ]
        query = exp.select("dimension", "segment", "SUM(row_count) AS row_count", *columns)
        return query.from_(self._name("cells")).group_by("dimension", "segment")

    def _figure(self, metric: Metric, side: int) -> exp.Expr:
        definitions, measure = self._compilation.definitions, self._intent.measures[0]
        if metric.formula:
            tree = exp.paren(definitions.tree(metric.formula), copy=False)
            for division in reversed(list(tree.find_all(exp.Div))):
                division.replace(divided(division.left, division.right))
            for name in list(tree.find_all(exp.Column)):
                part = definitions.metric(Measure(metric=name.name))
                name.replace(grouped(self._figure(part, side)))
            return tree.unnest()
        # A ratio's weight may be a part of the metric's SQL, under the metric's name.
        [own] = (part for part in definitions.aggregates(measure) if part.name == metric.name)
        rows = rows_of(self._compilation, self._intent, measure, own, self._intent.filters)
        new = f"part_{len(self._aggregates) + 1}", metric
        alias, _ = self._aggregates.setdefault((rows, metric.sql), new)
        value = _parsed(f"SUM(CASE WHEN is_current = {side} THEN {alias} END)")
        return or_zero(value) if self._is_whole and definitions.is_amount(metric) else value

    def _cells(self, rows: Rows, days: Days, side: int, groups: list[Group]) -> exp.Select:
        block = Block(self._compilation, self._intent, replace(rows, period=days.period), groups)
        sets = [exp.Tuple(expressions=[key.copy()]) for key in block.keys.values()]
        dimension, segment = exp.case().else_(exp.convert(TOTAL)), exp.case()
        for name, key in block.keys.items():
            is_grouped = exp.Grouping(expressions=[key.copy()]).eq(0)
            dimension.when(is_grouped.copy(), exp.convert(name), copy=False)
            segment.when(is_grouped, exp.cast(key, "text"), copy=False)
        parts = [
            (block.aggregate(metric) if own == rows else exp.cast(exp.null(), "int")).as_(alias)
            for (own, _), (alias, metric) in self._aggregates.items()
        ]
        named = [
            dimension.as_("dimension"),
            segment.as_("segment"),
            _parsed(f"{side} AS is_current"),
        ]
        query = block.select(*named, _parsed("COUNT(*) AS row_count"), *parts)
        if days != self._windows.history:
            sets.append(exp.Tuple())
        query.set("group", exp.Group(expressions=[exp.GroupingSets(expressions=sets)]))
        return query

    def _name(self, wish: str) -> str:
        """For a CTE, which must not hide a table."""
        return self._name(f"{wish}_") if self._compilation.definitions.view.table(wish) else wish


def _parsed(sql: str) -> exp.Expr:
    """Only this file's own names and numbers are in it."""
    return exp.maybe_parse(sql)
