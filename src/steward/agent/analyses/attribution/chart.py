"""The largest changes as bars; or the days, when it is the data that fell away."""

from steward.agent.analyses.attribution.explain import Explanation, effect_of
from steward.agent.analyses.attribution.wording import ExplanationText
from steward.agent.analyses.entity_events.wording import subtitled
from steward.agent.present.chart import MAX_POINTS, WIDTH, Spec, framed, time_axis, value_axis
from steward.agent.present.sentence import capitalised, setting
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.queries import Queries
from steward.agent.wording.wording import Wording

BARS = 10
BLUE, ORANGE, RED = "#4c78a8", "#f58518", "#e45756"


def chart_of(queries: Queries, found: Explanation, words: ExplanationText) -> Spec | None:
    bars = None if found.thin else segment_chart(queries, found, words)
    return bars or day_chart(queries, found, words)


def segment_chart(queries: Queries, found: Explanation, words: ExplanationText) -> Spec | None:
    wording = queries.wording
    whole = found.searched
    effects = [(segment, effect_of(whole, segment)) for segment in whole.segments]
    largest = sorted(effects, key=lambda pair: -abs(pair[1]))[:BARS]
    bars = [{"segment": words.label([s]), "effect": effect} for s, effect in largest if effect]
    if not bars or whole.shape.kind == "other":
        return None
    label = wording.say("column_change", name=words.name)
    days = wording.period(whole.windows.current.period)
    return _framed(
        wording,
        found,
        wording.say("attribution_chart_segments", name=words.name, days=days),
        {
            "width": WIDTH,
            "height": 26 * len(bars),
            "data": {"values": bars},
            "mark": "bar",
            "encoding": {
                "y": {"field": "segment", "type": "nominal", "sort": None, "title": None},
                "x": value_axis("effect", label, words.format),
                "color": {"condition": {"test": "datum.effect < 0", "value": RED}, "value": BLUE},
            },
        },
    )


def day_chart(queries: Queries, found: Explanation, words: ExplanationText) -> Spec | None:
    wording = queries.wording
    whole, thin = found.whole, set(found.thin)
    names = [wording.say(f"attribution_{key}_days") for key in ("previous", "current", "thin")]
    empty = 0 if whole.shape.is_amount and not whole.hides_days else None
    points = [
        {
            "day": day.isoformat(),
            "value": whole.days[day].value if day in whole.days else empty,
            "series": names[2] if day in thin else name,
            "period": name,
        }
        for name, days in zip(names, reversed(whole.windows), strict=False)
        for day in days.every
    ]
    if not whole.days or not 2 < len(points) <= MAX_POINTS:
        return None
    scale = {"domain": names[: 2 + bool(thin)], "range": [BLUE, ORANGE, RED]}
    line = {
        "mark": {"type": "line", "color": "#999", "strokeWidth": 1},
        "encoding": {"detail": {"field": "period"}},
    }
    dots = {
        "mark": {"type": "circle", "opacity": 1, "size": 40 if len(points) < 200 else 10},
        "encoding": {"color": {"field": "series", "type": "nominal", "scale": scale}},
    }
    return _framed(
        wording,
        found,
        wording.say("attribution_chart_days", name=words.name),
        {
            "width": WIDTH,
            "height": 280,
            "data": {"values": points},
            "encoding": {
                "x": time_axis("day", "day", [str(point["day"]) for point in points]),
                "y": value_axis("value", words.name, words.format),
            },
            "layer": [line, dots],
        },
    )


def _framed(wording: Wording, found: Explanation, title: str, spec: Spec) -> Spec | None:
    undated = found.intent.model_copy(update={"period": None})  # the title or the axis has it
    where = setting(wording, undated, scope_of(wording, found.whole.result))
    return subtitled(wording, framed(capitalised(title), spec), where)
