"""A metric's value in each period of a stretch of time, with no period skipped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from steward.agent.analyses.series.baseline import Values
from steward.agent.analyses.series.extent import Extent, no_history, row_counts
from steward.agent.compile.blocks import rows_of
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.intents import run_intent
from steward.agent.queries.queries import Queries
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Intent, Period, Unit
from steward.agent.tasks.periods import DAY, start_of, step
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording
from steward.policy.request import Result

CYCLES: dict[Unit, int] = {"day": 7, "week": 1, "month": 12, "quarter": 4, "year": 1}
MOST_HIDDEN = 0.25  # of the periods, since those that the policy leaves out are the low ones


@dataclass(frozen=True)
class History:
    intent: Intent  # as it ran
    grain: Unit
    times: list[date]  # each period's first day
    values: Values  # NaN where unknown
    rows: Values
    whole: int  # how many periods, from the first, are over and complete
    is_amount: bool
    is_additive: bool
    name: str
    format: str
    result: Result
    evidence: Evidence

    @property
    def lengths(self) -> Values:
        return lengths_of(self.times, self.grain, self.is_additive)

    def table(self, labels: Sequence[str], figures: Mapping[date, Sequence[float]]) -> Evidence:
        """Figures in this metric's units, computed from its evidence."""
        rows = [(time.isoformat(), *(round(n, 6) for n in row)) for time, row in figures.items()]
        layout = {
            "columns": (self.evidence.columns[0], *labels),
            "formats": (self.grain, *[self.format] * len(labels)),
        }
        return self.evidence.model_copy(update={"rows": tuple(rows), **layout})


def lengths_of(times: list[date], grain: Unit, is_additive: bool) -> Values:
    """What a value is divided by, so that February is not low for being short."""
    days = [(end_of(time, grain) - time).days + 1 if is_additive else 1 for time in times]
    return np.array(days, dtype=float)


def end_of(time: date, grain: Unit) -> date:
    return time + step(grain) - DAY


def periods_in(scope: Scope, start: date, end: date, grain: Unit) -> list[date]:
    times = [start_of(start, grain, scope.view.conventions.week_start)]
    while times[-1] <= end:
        times.append(times[-1] + step(grain))
    return times[:-1]


def read_history(
    queries: Queries, intent: Intent, extent: Extent, grain: Unit, start: date, end: date
) -> History:
    """From the first period with rows. An empty period is zero for an amount, else unknown."""
    wording = queries.wording
    times, measure = periods_in(queries.scope, start, end, grain), intent.measures[0]
    period = Period(start=times[0], end=min(end_of(times[-1], grain), extent.today))
    intent = intent.model_copy(update={"grain": grain, "period": period})
    plan, result, evidence = run_intent(queries, intent)
    if evidence.truncated:
        raise Declined("too_large", wording.say("series_too_large"))
    found = {date.fromisoformat(row[0][:10]): row[1] for row in evidence.rows}
    if not all(isinstance(value, int | float | None) for value in found.values()):
        raise AskBack(wording.say("figures_only"))
    if all(value is None for value in found.values()):
        raise no_history(queries, intent)
    definitions = queries.definitions
    metric, last_part = definitions.metric(measure), definitions.aggregates(measure)[-1]
    rows = rows_of(Compilation(wording), intent, measure, last_part, intent.filters)
    counts = row_counts(queries, intent, rows, len(times))

    times = times[times.index(min(found)) :]
    first, *following = (counts.get(time, 0) for time in times[:8])
    if times[0] > start and following and first < 0.8 * np.median(following):
        times = times[1:]  # the data began in the middle of it
    # Today is not over, which makes little difference to a longer period that ends with it.
    until = min(extent.whole_until, extent.today - DAY) if grain == "day" else extent.whole_until
    whole = sum(end_of(time, grain) <= until for time in times)
    is_amount, is_hidden = definitions.is_amount(metric), queries.suppresses(intent)
    empty = 0 if is_amount and not is_hidden else np.nan
    values = np.array([empty if found.get(t) is None else found[t] for t in times], dtype=float)
    if is_hidden and np.isnan(values[:whole]).sum() > MOST_HIDDEN * whole:
        raise no_history(queries, intent)
    return History(
        intent,
        grain,
        times,
        values,
        np.array([counts.get(time, 0) for time in times], dtype=float),
        whole,
        is_amount,
        extent.is_additive,
        wording.measure(measure),
        plan.outputs[1].format,
        result,
        evidence,
    )


def require_history(wording: Wording, history: History, have: int, need: int, purpose: str) -> None:
    if have < need:
        units = wording.say(f"series_{history.grain}s")
        parts = {"name": history.name, "have": have, "need": need, "units": units}
        raise Declined("short_history", wording.say(purpose, **parts))


def bounds_of(scope: Scope, history: History) -> tuple[float, float]:
    """What no estimate should pass: a rate, for one, lies between none and all."""
    metric = scope.definitions.metric(history.intent.measures[0])
    lowest, highest = np.nanmin(history.values), np.nanmax(history.values)
    least = 0 if lowest >= 0 else -np.inf
    most = 1 if history.format == "percent" and highest <= 1 else np.inf
    return (least if metric.min is None else metric.min, most if metric.max is None else metric.max)


def estimate(wording: Wording, history: History, value: float) -> str:
    """Without digits that would claim too much."""
    digits = 3 - int(np.floor(np.log10(abs(value)))) if value else 0
    is_count = history.format == "number" and history.is_amount and abs(value) >= 10
    rounded = round(float(value), min(digits, 0) if is_count else digits)
    return format_cell(rounded, history.format, wording.language).removesuffix(".00")


def note_gaps(wording: Wording, history: History) -> None:
    if unknown := int(np.isnan(history.values[: history.whole]).sum()):
        wording.note("series_unknown", count=unknown, units=wording.say(f"series_{history.grain}s"))
    elif not history.rows[: history.whole].all():
        wording.note("series_zero", unit=wording.say(history.grain))
