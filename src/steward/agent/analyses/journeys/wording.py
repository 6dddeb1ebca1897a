"""Figures and notices that the three analyses word alike."""

from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from steward.agent.analyses.journeys.activity import Activity
from steward.agent.analyses.journeys.subjects import Subject
from steward.agent.definitions import own_columns
from steward.agent.intent import Field, Intent
from steward.agent.reply.cells import format_cell
from steward.agent.reply.chart import Spec
from steward.agent.reply.sentence import capitalised
from steward.agent.work import Work

ENOUGH = 30  # entities, below which a segment's rate is not singled out
COLORS = ["#4c78a8", "#f58518", "#54a24b", "#e45756", "#72b7b2", "#b279a2", "#eeca3b", "#9d755d"]


def count(work: Work, value: float) -> str:
    return format_cell(value, "number", work.naming.language)


def percent(work: Work, value: float | None) -> str:
    return format_cell(value, "percent", work.naming.language)


def split_name(work: Work, intent: Intent) -> str:
    return work.naming.field(intent.groups[0]) if intent.groups else work.say(intent.grain or "day")


def segment_name(work: Work, intent: Intent, value: Any) -> str:
    if value is None:
        return work.say("no_group", name=split_name(work, intent))
    form = "plain" if intent.groups else intent.grain or "plain"
    return format_cell(value, form, work.naming.language)


def note_subject(work: Work, subject: Subject, activity: Activity) -> None:
    key = subject.key_from(work, activity.rows.table)
    column = f"{key.table}.{key.name}" if key else ""
    work.note("journey_told_apart", who=subject.label(work), column=column)


def note_rows(work: Work, intent: Intent, activities: Sequence[Activity]) -> None:
    """Which rows count, and by which date."""
    naming, definitions = work.naming, work.definitions
    for activity in (each for each in activities if each.rows.filter and not each.rows.waived):
        tree = definitions.tree(activity.rows.filter)
        for node in own_columns(tree):
            node.set("table", None)
            node.this.set("quoted", False)
        rule = work.say("see_sql") if tree.find(exp.Query) else tree.sql(work.view.dialect)
        work.note("counts_only", name=activity.name, conditions=rule)
    for activity in activities:
        if own := [f for f in activity.rows.filters if f not in intent.filters]:
            conditions = naming.listed(map(naming.filter, own))
            work.note("counts_only", name=activity.name, conditions=conditions)
    for condition in intent.filters:
        if condition.negated and condition.test != "missing":
            work.note("keeps_empty", name=naming.field(condition.field))
    if intent.period is None:
        work.note("all_dates")
        return
    columns = own_columns(definitions.tree(activities[0].rows.time))
    dates = naming.listed(naming.field(Field(table=c.table, name=c.name)) for c in columns)
    zone = intent.zone or work.view.conventions.timezone
    work.note("window", days=naming.period(intent.period), dates=dates, zone=zone)


def extremes(
    work: Work, intent: Intent, rates: Sequence[tuple[Any, int, float | None]], split: str = ""
) -> str:
    """From each segment's value, size and rate. Empty unless two are large enough to compare."""
    large = [(rate or 0, value) for value, size, rate in rates if size >= ENOUGH]
    if len(large) < len(rates):
        work.note("journey_few", count=ENOUGH)
    large.sort(key=lambda pair: pair[0])
    if not large or large[0][0] == large[-1][0]:
        return ""
    (low_rate, low), (high_rate, high) = large[0], large[-1]
    return work.say(
        "journey_extremes",
        split=split or split_name(work, intent),
        high=segment_name(work, intent, high),
        high_rate=percent(work, high_rate),
        low=segment_name(work, intent, low),
        low_rate=percent(work, low_rate),
    )


def subtitled(work: Work, chart: Spec | None, where: Sequence[str]) -> Spec | None:
    """A picture travels without its reply, so it repeats the period, conditions and scope."""
    if chart and where:
        title = chart["title"]
        lines = [capitalised(work.say("pause").join(where)), title.get("subtitle")]
        title["subtitle"] = list(filter(None, lines))
    return chart


def cut_title(work: Work, title: str, shown: int, total: int) -> str:
    is_cut = shown < total
    return work.say("journey_chart_cut", title=title, shown=shown, total=total) if is_cut else title
