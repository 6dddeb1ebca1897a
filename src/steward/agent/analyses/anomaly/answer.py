"""Answers "was anything unusual?"."""

from typing import Any

import numpy as np

from steward.agent.analyses.anomaly.find import Findings, find_anomalies
from steward.agent.analyses.anomaly.runs import Run, runs_of
from steward.agent.analyses.anomaly.wording import lines_of, missing_in
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.series import phrases
from steward.agent.analyses.series.baseline import THRESHOLD
from steward.agent.analyses.series.chart import banded_chart
from steward.agent.analyses.series.history import note_gaps
from steward.agent.analyses.series.question import basis_of, read_series
from steward.agent.present.chart import Spec
from steward.agent.present.notices import assumptions
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, between
from steward.agent.wording.wording import Wording

LATELY = 30  # days
LEAST_DRAWN = 42


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    asking = phrases.words_of("anomaly")["asking"]
    return _answer(inquiry) if phrases.free_matches(inquiry, inquiry.text, asking) else None


def follow_up(inquiry: Inquiry) -> Answer | None:
    return _answer(inquiry) if phrases.is_edit(inquiry) else None


def _answer(inquiry: Inquiry) -> Answer:
    queries, words = inquiry.queries, phrases.words_of("anomaly")
    text = phrases.without(inquiry, inquiry.text, words["asking"])
    steps = {unit: phrases.free_matches(inquiry, text, p) for unit, p in words["steps"].items()}
    lately = phrases.free_matches(inquiry, text, words["lately"])
    taken = [match for matches in (*steps.values(), lately) for match in matches]
    text = phrases.blanked(text, *(match.span() for match in taken))
    with phrases.asking_as(
        " ".join([queries.wording.say("anomaly_opening"), *(m[0] for m in taken)])
    ):
        text = phrases.without(inquiry, text, words["spare"])
        intent = read_series(inquiry, text, keeps_period=True)
    update: dict[str, Any] = {"grain": next(filter(steps.get, steps), intent.grain)}
    if lately and not intent.period:
        today = queries.wording.today(intent.zone)
        update["period"] = between(today - DAY * (LATELY - 1), today)
    inquiry.intent, inquiry.state = intent.model_copy(update=update), {"is_open": True}
    return anomaly_answer(queries, inquiry.prepared(inquiry.intent))


def anomaly_answer(queries: Queries, intent: Intent) -> Answer:
    wording = queries.wording
    found = find_anomalies(queries, intent)
    history, runs = found.history, runs_of(queries, found)
    text = "\n".join(lines_of(wording, found, runs, scope_of(wording, history.result)))
    _note_caveats(queries, found, is_dated=bool(intent.period))
    explanations = [run.explanation for run in runs if run.explanation]
    evidence = (history.evidence, *(each for e in explanations for each in e.evidence))
    labels = [wording.say("series_actual"), wording.say("anomaly_expected")]
    unusual = {point.time: (point.value, point.expected) for point in found.points}
    return wording.answer(
        text,
        evidence=evidence,
        computed=history.table(labels, unusual) if unusual else None,
        analysis=_document(found, runs),
        chart=_chart(wording, found),
        basis=basis_of(queries.scope, *intent.measures),
        steps=(
            wording.say("anomaly_step"),
            *(wording.say("step_ran", record=each.audit_id) for each in evidence),
        ),
    )


def _note_caveats(queries: Queries, found: Findings, is_dated: bool) -> None:
    wording = queries.wording
    history, unit = found.history, wording.say(found.history.grain)
    if (missing := missing_in(found)) and missing.start:
        wording.notices.insert(0, wording.say("series_missing_notice", start=missing.start))
    if found.inside and found.is_open(found.inside[-1]):
        wording.note("anomaly_not_over", unit=unit)
    if not is_dated:
        wording.note("anomaly_no_period")
    wording.note(
        "anomaly_method_day" if history.grain == "day" else "anomaly_method", limit=THRESHOLD
    )
    note_gaps(wording, history)
    plain = found.intent.model_copy(update={"grain": None})
    wording.notices += assumptions(queries, plain, history.evidence)


def _document(found: Findings, runs: list[Run]) -> dict[str, Any]:
    segments = {
        point.time: {segment.dimension: segment.value for segment in cause.path}
        for run in runs
        if run.explanation and (cause := run.explanation.cause)
        if cause.is_confirmed and cause.excess * run.peak.score > 0
        for point in run.points
    }
    points = [
        {
            "time": point.time.isoformat(),
            "value": point.value,
            "expected": round(point.expected, 6),
            "score": round(point.score, 2),
            "segment": segments.get(point.time),
            "incomplete": point.is_incomplete,
        }
        for point in found.points
    ]
    grain = found.history.grain
    return {"kind": "anomaly", "grain": grain, "judged": found.judged, "points": points}


def _chart(wording: Wording, found: Findings) -> Spec | None:
    history, baseline = found.history, found.baseline
    if not found.inside:
        return None
    flagged = {p.time: "missing" if p.is_incomplete else "marked" for p in found.points}
    last = found.inside[-1]
    points = []
    for at in range(max(0, min(found.inside[0], last - LEAST_DRAWN)), last + 1):
        time, value = history.times[at], history.values[at]
        if found.is_open(at) and time not in flagged:
            continue
        figures = {"actual": value, "guess": baseline.expected[at]}
        figures |= {"low": baseline.low[at], "high": baseline.high[at]}
        figures |= {flagged[time]: value} if time in flagged else {}
        known = {key: round(float(n), 6) for key, n in figures.items() if not np.isnan(n)}
        points.append({"time": time.isoformat(), **known})
    keys = ["series_actual", "anomaly_expected", "anomaly_range", "anomaly_marked"]
    keys += ["anomaly_incomplete"] * ("missing" in flagged.values())
    title = wording.say("split_by", name=history.name, groups=wording.say(history.grain))
    return banded_chart(title, history, points, [wording.say(key) for key in keys], dotted=False)
