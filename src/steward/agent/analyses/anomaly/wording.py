"""Findings in sentences."""

from collections.abc import Iterator

import numpy as np

from steward.agent.analyses.anomaly.find import Findings
from steward.agent.analyses.anomaly.runs import RUNS_EXPLAINED, Run
from steward.agent.analyses.attribution.wording import ExplanationText
from steward.agent.analyses.series.history import end_of, estimate
from steward.agent.present.sentence import finished, setting
from steward.agent.tasks.intent import Period
from steward.agent.tasks.periods import between
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording


def missing_in(found: Findings) -> Period | None:
    missing, period = found.extent.missing, found.intent.period
    is_asked = missing and missing.start and period and period.end and missing.start <= period.end
    return missing if is_asked else None


def lines_of(wording: Wording, found: Findings, runs: list[Run], scope: str) -> Iterator[str]:
    history = found.history
    if (missing := missing_in(found)) and missing.start:
        yield wording.say("series_missing", start=wording.day(missing.start))
    count = sum(len(run.points) for run in runs)
    parts = {"name": history.name, "count": count, "units": wording.say(f"series_{history.grain}s")}
    judged = max(found.judged, count)
    key = "found" if runs else "none" if judged else "unjudged"
    key += "_one" if judged == 1 else ""
    body = wording.say(f"anomaly_{key}", judged=judged, **parts)
    yield finished(wording, body, setting(wording, found.intent, scope))
    for run in sorted(runs[:RUNS_EXPLAINED], key=lambda run: run.points[0].time):
        yield _event(wording, found, run) + _segment(wording, found, run)
    if others := sorted(runs[RUNS_EXPLAINED:], key=lambda run: run.points[0].time):
        days = (wording.period(run.period(history.grain)) for run in others)
        yield wording.say("anomaly_others", days=wording.listed(days))
    if not runs and found.inside:
        yield from _latest(wording, found)


def _event(wording: Wording, found: Findings, run: Run) -> str:
    history, peak = found.history, run.peak
    gap = wording.say("anomaly_above" if peak.score > 0 else "anomaly_below")
    if history.format != "percent" and peak.expected > 0 and history.is_amount:
        gap = f"{peak.value / peak.expected - 1:+,.0%}"
    figures = wording.say(
        "anomaly_figures",
        value=format_cell(peak.value, history.format, wording.language),
        expected=estimate(wording, history, peak.expected),
        gap=gap,
    )
    return wording.say(
        "anomaly_run" if run.points[1:] else "anomaly_point",
        days=wording.period(run.period(history.grain)),
        peak=wording.period(between(peak.time, end_of(peak.time, history.grain))),
        figures=figures,
    )


def _segment(wording: Wording, found: Findings, run: Run) -> str:
    explanation = run.explanation
    if explanation is None or not explanation.whole.fields:
        return ""
    cause, words = explanation.cause, ExplanationText(wording, explanation)
    if explanation.thin and not explanation.complete:
        is_own = run.points[0].time in explanation.thin
        return wording.say("gap") + wording.say("anomaly_empty") if is_own else ""
    if not (cause and cause.excess * run.peak.score > 0):
        is_searched = explanation.whole.shape.kind != "other"
        return wording.say("gap") + wording.say("anomaly_no_segment") if is_searched else ""
    segment = cause.path[-1]
    now = words.value(segment.current.value)
    if run.points[1:]:  # the sentence before gave one period's figure
        now = wording.say(
            "anomaly_over_run", value=now, units=wording.say(f"series_{found.history.grain}s")
        )
    return wording.say("gap") + wording.say(
        "anomaly_segment" if cause.is_confirmed else "anomaly_unsure_segment",
        segment=words.label(cause.path),
        now=now,
        before=words.value(segment.previous.value),
        days=wording.period(explanation.searched.windows.previous.period),
    )


def _latest(wording: Wording, found: Findings) -> Iterator[str]:
    """What "not unusual" amounts to."""
    history, baseline = found.history, found.baseline
    whole = [at for at in found.inside if at < history.whole and not np.isnan(history.values[at])]
    at = (whole or found.inside)[-1]
    if not np.isnan(history.values[at]):
        time = history.times[at]
        yield wording.say(
            "anomaly_latest" if whole else "anomaly_so_far",
            days=wording.period(between(time, end_of(time, history.grain))),
            value=format_cell(float(history.values[at]), history.format, wording.language),
            expected=estimate(wording, history, baseline.expected[at]),
            low=estimate(wording, history, baseline.low[at]),
            high=estimate(wording, history, baseline.high[at]),
        )
