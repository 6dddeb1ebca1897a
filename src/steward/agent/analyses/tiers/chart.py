"""Each tier's share of members beside its share of value; or one metric for each tier."""

from collections import Counter

from steward.agent.analyses.journeys.wording import (
    COLORS,
    cut_title,
    percent,
    segment_name,
    split_name,
)
from steward.agent.analyses.tiers.question import Tiers
from steward.agent.analyses.tiers.rules import RULES
from steward.agent.answer import Evidence
from steward.agent.intent import Intent
from steward.agent.reply.cells import format_cell
from steward.agent.reply.chart import MAX_POINTS, WIDTH, Spec, framed, time_axis, value_axis
from steward.agent.reply.sentence import capitalised
from steward.agent.work import Work

SEGMENTS = 4


def share_chart(work: Work, tiers: Tiers, table: Evidence) -> Spec:
    who = tiers.subject.label(work)
    series = [
        work.say("column_share", name=name) for name in (who, work.naming.measure(tiers.value))
    ]
    points = [
        {"tier": row[0], "series": name, "value": share, "label": percent(work, share)}
        for row in table.rows
        for name, share in zip(series, (row[2], row[4]), strict=True)
    ]
    title = capitalised(work.say("tiers_chart", who=who))
    return framed(title, _bars(points, series, value_axis("value", "", "percent")))


def breakdown_chart(work: Work, intent: Intent, table: Evidence) -> Spec | None:
    first, name = -len(intent.measures), work.naming.measure(intent.measures[0])
    form, is_split = table.formats[first], bool(intent.groups or intent.grain)
    rows = [row for row in table.rows if isinstance(row[first], int | float)]
    if not 0 < len(rows) <= MAX_POINTS:
        return None
    splits = [work.say("tiers_tier"), *([split_name(work, intent)] if is_split else [])]
    title = capitalised(work.say("split_by", name=name, groups=work.naming.listed(splits)))
    axis = value_axis("value", name, form)
    if intent.grain:
        points = [{"tier": row[0], "time": row[1], "value": row[first]} for row in rows]
        return framed(title, _lines(work, points, intent.grain, axis))
    points = [
        {
            "tier": row[0],
            "series": segment_name(work, intent, row[1]) if is_split else name,
            "value": row[first],
            "label": format_cell(row[first], form, work.naming.language),
        }
        for row in rows
    ]
    sizes: Counter[str] = Counter()
    for point in points:
        sizes[point["series"]] += abs(point["value"])
    series = [each for each, _ in sizes.most_common(SEGMENTS)]
    shown = [point for point in points if point["series"] in series]
    return framed(cut_title(work, title, len(series), len(sizes)), _bars(shown, series, axis))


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


def _lines(work: Work, points: list[Spec], grain: str, axis: Spec) -> Spec:
    present = {point["tier"] for point in points}
    colors = dict(zip((work.say(f"tiers_{key}") for key in RULES), COLORS, strict=False))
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
