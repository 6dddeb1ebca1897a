"""Sets Steward's rows beside MetricFlow's, and names each deliberate difference between them.

A rule explains one row. Where Steward has another figure, the rule works that figure out from
other answers of MetricFlow, so a wrong number is not explained.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from typing import Any

from dateutil.relativedelta import relativedelta
from definitions import Definitions, Figure, evaluated
from questions import TODAY, Dimension, Question
from reference import Result, Stored
from seeds import DAYS

Key = tuple[Any, ...]  # the period, if there is a grain, and the groups
Figures = tuple[Figure, ...]
DAY = timedelta(1)
_EQUALS = re.compile(r"Dimension\('(\w+)'\) }} = '(\w+)'")


@dataclass(frozen=True)
class Verdict:
    rules: frozenset[str] = frozenset()  # the deliberate differences that it shows
    mismatch: str = ""
    has_reference: bool = True  # False if MetricFlow itself fails


@dataclass(frozen=True)
class Row:
    """A row that the two tools do not give alike. A side that lacks it has None."""

    question: Question
    key: Key
    theirs: Figures | None
    ours: Figures | None
    definitions: Definitions
    ask: Callable[[Question], dict[Key, Figures]]

    @property
    def metric(self) -> str:
        return self.question.metrics[0]

    @property
    def groups(self) -> Key:
        return self.key[1:] if self.question.grain else self.key

    @property
    def days(self) -> tuple[date, date]:
        """Returns the first day of its period and the last, which is today at the latest."""
        start = date.fromisoformat(self.key[0])
        return start, min(start + length(1, self.question.grain or "") - DAY, TODAY)

    @property
    def of_nothing(self) -> Figures:
        return tuple(map(self.definitions.of_nothing, self.question.metrics))

    def gives(self, figure: Figure, metric: str = "") -> bool:
        """Whether Steward has this figure. For none, it may have no row, or the empty figure."""
        if figure is not None:
            return self.ours is not None and same(self.ours, (figure,))
        return self.ours in (None, (None,), (self.definitions.of_nothing(metric or self.metric),))


def empty_period(row: Row) -> bool:
    """A series has its empty periods for each group, where MetricFlow has no row."""
    if not row.question.grain or row.theirs is not None:
        return False
    on_spine = all(row.definitions.input(n).get("join_to_timespine") for n in row.question.metrics)
    return row.ours == row.of_nothing and (on_spine or any(x is not None for x in row.of_nothing))


def spine_row(row: Row) -> bool:
    """MetricFlow's time spine adds rows with no group, and periods beyond the data."""
    if row.ours is not None or not row.question.grain:
        return False
    empty = ((None,), row.of_nothing)
    filled = [key[0] for key, figures in row.ask(row.question).items() if figures not in empty]
    is_beyond = not row.question.period and not min(filled) <= row.key[0] <= max(filled)
    is_on_spine = bool(row.definitions.input(row.metric).get("join_to_timespine"))
    return is_on_spine and row.theirs in empty and (is_beyond or set(row.groups) == {None})


def row_without_figure(row: Row) -> bool:
    """Where neither has a figure for an offset or a conversion, only one of them has a row."""
    is_blank = {row.theirs, row.ours} == {None, (None,)}
    return is_blank and row.question.kind in ("offset", "conversion")


def offset_before_period(row: Row) -> bool:
    """An offset reads the rows before the period, which MetricFlow cuts off for some metrics."""
    if not (
        row.question.kind == "offset" and row.question.period and row.theirs in (None, (None,))
    ):
        return False
    figure = _from_parts(row, row.question, {"name": row.metric}, row.key, fills=False)
    return figure is not None and row.gives(figure)


def zero_for_nothing(row: Row) -> bool:
    """A sum or a count of nothing is 0, also inside a formula, where MetricFlow has no value."""
    if row.ours is None or (row.theirs is None and row.question.kind != "offset"):
        return False
    theirs = row.theirs or (None,) * len(row.ours)
    filled = tuple(
        _from_parts(row, row.question, {"name": name}, row.key) if figure is None else figure
        for name, figure in zip(row.question.metrics, theirs, strict=True)
    )
    return same(row.ours, filled)


def filter_in_nested_offset(row: Row) -> bool:
    """A filter reaches every part of an offset of an offset. MetricFlow's leaves some out."""
    inputs = row.definitions.given(row.metric).get("metrics") or ()
    moved = [each["name"] for each in inputs if each.get("offset_window")]
    if not (row.question.where and any(row.definitions.kind(name) == "derived" for name in moved)):
        return False
    return row.gives(_from_parts(row, row.question, {"name": row.metric}, row.key))


def window_day(row: Row) -> bool:
    """A window's first, last or mean day counts the days on which it is empty."""
    if row.definitions.kind(row.metric) != "cumulative" or row.question.grain in (None, "day"):
        return False
    (first, last), daily = row.days, row.ask(replace(row.question, grain="day"))
    take = row.definitions.given(row.metric)["cumulative_type_params"]["period_agg"]
    if take != "average":
        day = first if take == "first" else last
        return row.gives(daily.get((day.isoformat(), *row.groups), (None,))[0])
    empty = row.definitions.of_nothing(row.metric)
    days = (first + DAY * n for n in range((last - first).days + 1))
    found = (
        daily.get((day.isoformat(), *row.groups), (empty,))[0] for day in days if day >= DAYS[0]
    )
    values = [value for value in found if value is not None]
    return row.gives(sum(values) / len(values) if values else None)


def all_time_in_period(row: Row) -> bool:
    """With a period and no grain, a total of all time still has the rows before the period."""
    period = row.question.period
    if row.definitions.kind(row.metric) != "cumulative" or row.question.grain or not period:
        return False
    whole = row.ask(replace(row.question, period=(DAYS[0].isoformat(), period[1])))
    return row.gives(whole.get(row.key, (None,))[0])


def offset_of_whole_period(row: Row) -> bool:
    """An offset in another unit than the grain's moves the period as a whole."""
    moved = row.definitions.moved(row.metric)
    window = moved and moved.get("offset_window")
    if not (moved and window) or row.question.grain in ("day", window["granularity"]):
        return False
    back, (first, _) = length(window["count"], window["granularity"]), row.days
    after = first + length(1, row.question.grain or "")
    period = ((first - back).isoformat(), (after - back - DAY).isoformat())
    earlier = replace(_of_input(row.question, moved), grain=None, period=period)
    return row.gives(row.ask(earlier).get(row.groups, (None,))[0])


def filter_after_last_date(row: Row) -> bool:
    """A filter on a level keeps the rows that a split by the same dimension would show."""
    measure = row.definitions.measure(row.metric)
    if not measure.get("non_additive_dimension"):
        return False
    question, where, by = replace(row.question, where=None), row.question.where, row.question.by
    if own := row.definitions.metrics[row.metric].get("filter"):
        [(name, value)] = _EQUALS.findall(own["where_filters"][0]["where_sql_template"])
        question = replace(row.question, metrics=(row.definitions.unfiltered(measure["name"]),))
        where = Dimension(name, name, (value,))
    if where is None:
        return False
    split = row.ask(replace(question, by=by if where in by else (*by, where)))
    keys = [row.key] if where in by else [(*row.key, value) for value in where.values]
    values = [figure for key in keys for figure in split.get(key, ()) if figure is not None]
    return row.gives(sum(values) if values else None)


def exact_percentile(row: Row) -> bool:
    """An approximate percentile is computed exactly."""
    options = row.definitions.measure(row.metric).get("agg_params") or {}
    if not options.get("use_approximate_percentile"):
        return False
    exact = row.ask(replace(row.question, metrics=(f"{row.metric}_exact",)))
    return row.key in exact and row.gives(exact[row.key][0])


RULES = (
    empty_period,
    spine_row,
    row_without_figure,
    offset_of_whole_period,
    offset_before_period,
    zero_for_nothing,
    filter_in_nested_offset,
    window_day,
    all_time_in_period,
    filter_after_last_date,
    exact_percentile,
)


def verdict_on(question: Question, ours: Result, reference: Stored) -> Verdict:
    theirs = reference.result_of(question)
    if "error" in theirs:
        return Verdict(has_reference=False)
    if "error" in ours:
        if not theirs["rows"] and question.where and "By definition" in ours["error"]:
            return Verdict(frozenset({"contradicted_definition"}))
        return Verdict(mismatch=f"Steward gives no rows: {ours['error']}")
    if question.saved_query:
        question = replace(question, metrics=_saved_metrics(question, reference))
    definitions = Definitions(reference)
    ask = cache(lambda other: _by_key(other, reference.result_of(other)))
    their_rows, our_rows = _by_key(question, theirs), _by_key(question, ours)
    if len(our_rows) < len(ours["rows"]):
        return Verdict(mismatch="Steward repeats a row")
    rules = set()
    for key in sorted(their_rows.keys() | our_rows.keys(), key=str):
        row = Row(question, key, their_rows.get(key), our_rows.get(key), definitions, ask)
        if row.theirs is None or row.ours is None or not same(row.theirs, row.ours):
            rule = None if question.saved_query else next((r for r in RULES if r(row)), None)
            if rule is None:
                return Verdict(mismatch=f"{key}: MetricFlow {row.theirs}, Steward {row.ours}")
            rules.add(rule.__name__)
    return Verdict(frozenset(rules))


def same(one: Figures, other: Figures) -> bool:
    return all(
        a == b if a is None or b is None else math.isclose(a, b, rel_tol=1e-8, abs_tol=1e-8)
        for a, b in zip(one, other, strict=True)
    )


def length(count: int, unit: str) -> relativedelta:
    if unit in ("day", "week"):
        return relativedelta(days=count * (7 if unit == "week" else 1))
    return relativedelta(months=count * {"month": 1, "quarter": 3, "year": 12}[unit])


def _from_parts(
    row: Row, question: Question, used: dict[str, Any], key: Key, *, fills: bool = True
) -> Figure:
    """Returns an input's figure from MetricFlow's for its parts. `fills` takes none as 0."""
    definitions, name, question = row.definitions, used["name"], _of_input(question, used)
    if window := used.get("offset_window"):
        day = date.fromisoformat(key[0]) - length(window["count"], window["granularity"])
        key = (day.isoformat(), *key[1:])
    if grain := used.get("offset_to_grain"):
        day = date.fromisoformat(key[0])
        if definitions.kind(name) == "cumulative":  # read on a day, here its period's last
            day, question = row.days[1], replace(question, grain="day")
        months = length(1, grain).months or 12
        key = (day.replace(month=day.month - (day.month - 1) % months, day=1).isoformat(), *key[1:])
    if formula := definitions.formula(name):
        inner = _of_input(question, definitions.metrics[name])
        parts = {
            e.get("alias") or e["name"]: _from_parts(row, inner, e, key, fills=fills)
            for e in formula[1]
        }
        return evaluated(formula[0], parts)
    is_moved = row.question.kind == "offset"
    figure = row.ask(replace(question, period=None) if is_moved else question).get(key, (None,))[0]
    return definitions.of_nothing(name) if fills and figure is None else figure


def _of_input(question: Question, used: dict[str, Any]) -> Question:
    """Returns the same question of a formula's input, with that input's filter."""
    filters = (used.get("filter") or {}).get("where_filters", ())
    conditions = (*question.conditions, *(each["where_sql_template"] for each in filters))
    return replace(question, metrics=(used["name"],), conditions=conditions)


def _saved_metrics(question: Question, reference: Stored) -> tuple[str, ...]:
    queries = reference.manifest["saved_queries"].values()
    [given] = (each["query_params"] for each in queries if each["name"] == question.saved_query)
    return tuple(given["metrics"])


def _by_key(question: Question, result: Result) -> dict[Key, Figures]:
    count = len(question.metrics)
    return {tuple(row[:-count]): tuple(row[-count:]) for row in result["rows"]}
