"""A bar for each step; by segment, a bar for each of the largest; over time, a line a step."""

from steward.agent.analyses.entity_events.wording import (
    COLORS,
    ENOUGH,
    count,
    cut_title,
    percent,
    segment_name,
    split_name,
)
from steward.agent.analyses.funnel.figures import Figures
from steward.agent.analyses.funnel.question import Funnel
from steward.agent.present.chart import MAX_POINTS, WIDTH, Spec, framed, time_axis, value_axis
from steward.agent.present.sentence import capitalised
from steward.agent.wording.wording import Wording

SEGMENTS = 6


def chart_of(wording: Wording, funnel: Funnel, figures: Figures, who: str) -> Spec | None:
    names = [f"{number}. {step.name}" for number, step in enumerate(funnel.steps, 1)]
    title = capitalised(wording.say("funnel_chart", who=who))
    if not figures.segments:
        return framed(title, _steps(wording, names, figures, who))
    title = wording.say("split_by", name=title, groups=split_name(wording, funnel.intent))
    share = value_axis(
        "share", wording.say("funnel_chart_share", step=funnel.steps[0].name), "percent"
    )
    is_timed = bool(funnel.intent.grain)
    # The rate of a period with a handful of entrants would swamp the others.
    steady = [each for each in figures.segments if each.reached[0] >= ENOUGH]
    periods = steady if len(steady) > len(figures.segments) / 2 else figures.segments
    shown = periods if is_timed else figures.segments[:SEGMENTS]
    points = [
        {
            "segment": each.segment
            if is_timed
            else segment_name(wording, funnel.intent, each.segment),
            "step": name,
            "share": each.share(step),
            "label": percent(wording, each.share(step)),
        }
        for each in shown
        for step, name in enumerate(names)
        if step
    ]
    if len(points) > MAX_POINTS:
        return None
    spec = _lines(points, share, funnel.intent.grain or "") if is_timed else _grouped(points, share)
    return framed(cut_title(wording, title, len(shown), len(figures.segments)), spec)


def _steps(wording: Wording, names: list[str], figures: Figures, who: str) -> Spec:
    total = figures.total
    bars = [
        {
            "step": name,
            "count": reached,
            "label": wording.say(
                "aside", main=count(wording, reached), aside=percent(wording, total.share(n))
            ),
        }
        for n, (name, reached) in enumerate(zip(names, total.reached, strict=True))
    ]
    length = value_axis("count", who, "number")
    length["axis"]["tickMinStep"] = 1
    return _labelled(bars, 44 * len(bars), {"x": length}, {})


def _grouped(points: list[Spec], share: Spec) -> Spec:
    segments = list(dict.fromkeys(point["segment"] for point in points))
    scale = {"domain": segments, "range": COLORS}
    encoding = {"x": share, "yOffset": {"field": "segment", "sort": segments}}
    color = {"color": {"field": "segment", "type": "nominal", "scale": scale}}
    return _labelled(points, 24 * len(points), encoding, color)


def _labelled(points: list[Spec], height: int, encoding: Spec, color: Spec) -> Spec:
    steps = {"field": "step", "type": "nominal", "sort": None, "title": None}
    label = {"type": "text", "align": "left", "dx": 5, "fontSize": 12}
    return {
        "width": WIDTH - 100,
        "height": height,
        "data": {"values": points},
        "encoding": {"y": steps, **encoding},
        "layer": [
            {"mark": "bar", "encoding": color},
            {"mark": label, "encoding": {"text": {"field": "label"}}},
        ],
    }


def _lines(points: list[Spec], share: Spec, grain: str) -> Spec:
    return {
        "width": WIDTH,
        "height": 280,
        "data": {"values": points},
        "mark": {"type": "line", "point": len(points) <= 120},
        "encoding": {
            "x": time_axis("segment", grain, [point["segment"] for point in points]),
            "y": share,
            "color": {"field": "step", "type": "nominal"},
        },
    }
