"""Answers "what will it be next month?"."""

from typing import Any

import numpy as np

from steward.agent.analyses.forecast.candidates import NAIVE, is_installed
from steward.agent.analyses.forecast.horizon import (
    USUAL,
    Horizon,
    named_period,
    period_of,
    take_horizon,
    usual_grain,
)
from steward.agent.analyses.forecast.intervals import LEVEL
from steward.agent.analyses.forecast.outlook import Outlook, outlook_of
from steward.agent.analyses.forecast.wording import lines_of, note_caveats
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.series import phrases
from steward.agent.analyses.series.chart import banded_chart
from steward.agent.analyses.series.extent import Extent, extent_of
from steward.agent.analyses.series.history import grain_for
from steward.agent.analyses.series.question import basis_of, read_series
from steward.agent.present.chart import Spec
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Intent, Period, Span, Unit
from steward.agent.tasks.periods import step
from steward.agent.wording.wording import Wording

LONGEST_BRIDGE = {"day": 31, "week": 5}  # periods from the data's end to today; else 2
LEAST_DRAWN = {"day": 56, "week": 26}  # else 24


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    asking = phrases.words_of("forecast")["asking"]
    is_asked = phrases.free_matches(inquiry, inquiry.text, asking)
    return _answer(inquiry) if is_asked and not phrases.is_ordinary(inquiry) else None


def follow_up(inquiry: Inquiry) -> Answer | None:
    rest, horizon, _ = take_horizon(inquiry, inquiry.text)
    is_edit = phrases.is_edit(inquiry) or (horizon and phrases.is_blank(inquiry, rest))
    return _answer(inquiry) if is_edit else None


def _answer(inquiry: Inquiry) -> Answer:
    queries, words, before = inquiry.queries, phrases.words_of("forecast"), inquiry.state
    wording = queries.wording
    text, horizon, said = take_horizon(inquiry, inquiry.text)
    named = phrases.free_matches(inquiry, text, words["model"])
    model = _model(wording, named[0]["model"].lower()) if named else before.get("model", "")
    with phrases.asking_as(
        " ".join([wording.say("forecast_opening"), *(m[0] for m in named), said])
    ):
        text = phrases.without(inquiry, text, words["model"], words["spare"], words["asking"])
        intent = read_series(inquiry, text, keeps_period=False)
    if horizon and intent.period:
        raise AskBack(wording.say("forecast_two_periods"))
    asked = horizon or intent.period
    if asked is None and (earlier := before.get("asked")):
        asked = (Horizon if "kind" in earlier else Period).model_validate(earlier)
    inquiry.intent = intent = intent.model_copy(update={"period": None})
    intent = inquiry.prepared(intent)
    extent = extent_of(queries, intent)
    grain, period, opening = _target(wording, intent, extent, asked)
    kept = asked if isinstance(asked, Horizon) or asked is None else period
    inquiry.state = {"asked": kept and kept.model_dump(mode="json"), "model": model}
    start, end = period.start or extent.today, period.end or extent.today
    if queries.scope.question.progress:
        queries.scope.question.progress(wording.say("forecast_progress"))
    found = outlook_of(queries, intent, extent, grain, start, end, model)
    if model and found.model != model:
        wording.note("forecast_model_unfit", model=wording.say(f"forecast_model_{model}"))
    return _reply(queries, found, opening)


def _model(wording: Wording, said: str) -> str:
    name = "boosting" if "boost" in said else NAIVE if "naive" in said else said
    if not is_installed(name):
        label = wording.say(f"forecast_model_{name}")
        raise Declined(
            "not_installed", wording.say("forecast_not_installed", model=label, extra=name)
        )
    return name


def _target(
    wording: Wording, intent: Intent, extent: Extent, asked: Horizon | Period | None
) -> tuple[Unit, Period, str]:
    """The step, the days to forecast, and what must be said before any figure."""
    today, missing, opening = extent.today, extent.missing, ""
    is_additive = extent.is_additive
    if missing and missing.start:
        opening = wording.say("series_missing", start=wording.day(missing.start))
        opening += wording.say("gap") + wording.say("forecast_without_missing")
    if asked is None:
        unit = grain_for(wording, intent, extent)
        asked = Horizon(kind="ahead", span=Span(unit=unit, count=USUAL[unit]))
        wording.note("forecast_no_horizon")
        intent = intent.model_copy(update={"grain": unit})
    if isinstance(asked, Period):
        period = named_period(wording, asked, today)
        span = period.length or Span(unit="day")
        return grain_for(wording, intent, extent, usual_grain(span, is_additive)), period, opening
    # "The next 2 weeks" asks how things will go, and "next week" for one figure.
    by_steps = is_additive or (asked.kind == "ahead" and asked.span.unit == "week")
    grain = grain_for(wording, intent, extent, usual_grain(asked.span, by_steps))
    if today > extent.whole_until + step(grain, LONGEST_BRIDGE.get(grain, 2)):
        today = extent.whole_until
        opening = wording.say("forecast_old_data", day=wording.day(today))
    return grain, period_of(wording.scope, asked, grain, today), opening


def _reply(queries: Queries, found: Outlook, opening: str) -> Answer:
    wording = queries.wording
    history = found.history
    lines = [opening, *lines_of(wording, found, scope_of(wording, history.result))]
    if opening:
        wording.notices.insert(0, wording.say("forecast_gap_notice"))
    note_caveats(queries, found)
    labels = [wording.say(f"forecast_{key}") for key in ("line", "low", "high")]
    return wording.answer(
        "\n".join(filter(None, lines)),
        evidence=(history.evidence,),
        computed=history.table(labels, found.points),
        analysis=_document(found),
        chart=_chart(wording, found),
        basis=basis_of(queries.scope, *history.intent.measures),
        steps=(
            wording.say("step_ran", record=history.evidence.audit_id),
            wording.say("forecast_step"),
        ),
    )


def _document(found: Outlook) -> dict[str, Any]:
    return {
        "kind": "forecast",
        "grain": found.history.grain,
        "level": LEVEL,
        "points": [
            {"time": time.isoformat(), **{k: round(n, 6) for k, n in each._asdict().items()}}
            for time, each in found.points.items()
        ],
        "total": found.total and found.total._asdict(),
        "model": found.model,
        "backtest": {"origins": found.origins, "errors": found.errors},
    }


def _chart(wording: Wording, found: Outlook) -> Spec:
    history, ahead = found.history, found.bridge | found.points
    drawn = max(LEAST_DRAWN.get(history.grain, 24), 2 * len(ahead))
    points: list[Spec] = [
        {"time": history.times[at].isoformat(), "actual": float(history.values[at])}
        for at in range(max(found.first, history.whole - drawn), history.whole)
        if not np.isnan(history.values[at])
    ]
    points += [
        {"time": time.isoformat(), "guess": each.value, "low": each.low, "high": each.high}
        for time, each in ahead.items()
    ]
    labels = [wording.say(key) for key in ("series_actual", "forecast_line", "forecast_band")]
    title = wording.say("forecast_chart", name=history.name, unit=wording.say(history.grain))
    return banded_chart(title, history, points, labels, dotted=len(points) <= 40)
