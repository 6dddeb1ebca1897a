"""Each tier's share of members beside its share of value; or one metric for each tier."""

from collections import Counter

from steward.agent.analyses.entity_events.wording import (
    COLORS,
    cut_title,
    percent,
    segment_name,
    split_name,
)
from steward.agent.analyses.tiers.question import Tiers
from steward.agent.analyses.tiers.rules import RULES
from steward.agent.present.chart import MAX_POINTS, WIDTH, Spec, framed, time_axis, value_axis
from steward.agent.present.sentence import capitalised
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.intent import Intent
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

SEGMENTS = 4


def share_chart(queries: Queries, tiers: Tiers, table: Evidence) -> Spec:
    wording = queries.wording
    who = tiers.subject.label(queries)
    series = [
        wording.say("column_share", name=name) for name in (who, wording.measure(tiers.value))
    ]
    points = [
        {"tier": row[0], "series": name, "value": share, "label": percent(wording, share)}
        for row in table.rows
        for name, share in zip(series, (row[2], row[4]), strict=True)
    ]
    title = capitalised(wording.say("tiers_chart", who=who))
    return framed(title, _bars(points, series, value_axis("value", "", "percent")))


def breakdown_chart(wording: Wording, intent: Intent, table: Evidence) -> Spec | None:
    first, name = -len(intent.measures), wording.measure(intent.measures[0])
    form, is_split = table.formats[first], bool(intent.groups or intent.grain)
    rows = [row for row in table.rows if isinstance(row[first], int | float)]
    if not 0 < len(rows) <= MAX_POINTS:
        return None
    splits = [wording.say("tiers_tier"), *([split_name(wording, intent)] if is_split else [])]
    title = capitalised(wording.say("split_by", name=name, groups=wording.listed(splits)))
    axis = value_axis("value", name, form)
    if intent.grain:
        points = [{"tier": row[0], "time": row[1], "value": row[first]} for row in rows]
        return framed(title, _lines(wording, points, intent.grain, axis))
    points = [
        {
            "tier": row[0],
            "series": segment_name(wording, intent, row[1]) if is_split else name,
            "value": row[first],
            "label": format_cell(row[first], form, wording.language),
        }
        for row in rows
    ]
    sizes: Counter[str] = Counter()
    for point in points:
        sizes[point["series"]] += abs(point["value"])
    series = [each for each, _ in sizes.most_common(SEGMENTS)]
    shown = [point for point in points if point["series"] in series]
    return framed(cut_title(wording, title, len(series), len(sizes)), _bars(shown, series, axis))


def _bars(points: list[Spec], series: list[str], axis: Spec) -> Spec:
    scale = {"domain": series, "range": COLORS}
    color = {"color": {"field": "series", "type": "nominal", "scale": scale}} if series[1:] else {}
    label = {"type": "text", "align": "left", "dx": 4, "fontSize": 11}
    return {
        "width": WIDTH - 60,
        "height": len({point["tier"] for point in points}) * (12 + 16 * len(series)),
        "data": {"values": points},
        "encoding": {
            "y": {"field": "tier", "type": "nominal", "sort": None, "title": None},
            "yOffset": {"field": "series", "sort": series},
            "x": axis,
        },
        "layer": [
            {"mark": "bar", "encoding": color},
            {"mark": label, "encoding": {"text": {"field": "label"}}},
        ],
    }


def _lines(wording: Wording, points: list[Spec], grain: str, axis: Spec) -> Spec:
    present = {point["tier"] for point in points}
    colors = dict(zip((wording.say(f"tiers_{key}") for key in RULES), COLORS, strict=False))
    names = [name for name in colors if name in present]
    scale = {"domain": names, "range": [colors[name] for name in names]}
    return {
        "width": WIDTH,
        "height": 280,
        "data": {"values": points},
        "mark": {"type": "line", "point": len(points) <= 150},
        "encoding": {
            "x": time_axis("time", grain, [point["time"] for point in points]),
            "y": axis,
            "color": {"field": "tier", "type": "nominal", "scale": scale},
        },
    }
