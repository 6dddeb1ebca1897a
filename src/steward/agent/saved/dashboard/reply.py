"""A viewed dashboard as an answer: its figures in words, one picture, and the page."""

from collections.abc import Iterable

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.dashboard.charts import overview_chart
from steward.agent.saved.dashboard.page import Page
from steward.agent.saved.dashboard.panels import Panel
from steward.agent.saved.dashboard.view import View
from steward.agent.saved.dashboard.visible import cite_name
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Period
from steward.agent.wording.wording import Wording

_MAIN_TABLE_FROM = ("analysis", "breakdown", "kpi", "trend")


def dashboard_answer(inquiry: Inquiry, view: View, opening: str = "") -> Answer:
    queries, panels = inquiry.queries, list(view.panels.values())
    wording = queries.wording
    if view.spec.name not in inquiry.text:
        cite_name(inquiry, view.spec.name)
    if lead := next((p.tile.intent for p in panels if p.tile.intent and not p.exceptions), None):
        filters = (*lead.filters, *view.setting.filters)
        inquiry.intent = lead.model_copy(update={"filters": filters, "period": view.setting.period})
    period = view.setting.period or Period()
    page = page_of(wording, view)
    wording.notices[:0] = page.warnings
    wording.notices += [note for panel in panels for note in panel.catalog_rules]
    heading = wording.say(
        "dashboard_heading", name=view.spec.name, setting=wording.say("pause").join(page.setting)
    )
    lines = [_line(wording, number, panel) for number, panel in view.panels.items()]
    by_weight = sorted(panels, key=lambda panel: _MAIN_TABLE_FROM.index(panel.kind))
    evidence = [each for panel in by_weight for each in panel.evidence]
    return wording.answer(
        "\n".join(filter(None, [opening, heading, *lines])),
        evidence=tuple(evidence),
        chart=overview_chart(panels),
        files=(page.file(),),
        analysis={
            "kind": "dashboard",
            "name": view.spec.name,
            "period": period.model_dump(mode="json", include={"start", "end"}),
            "tiles": [
                {
                    "number": number,
                    "kind": panel.kind,
                    "title": panel.title,
                    "evidence": [evidence.index(each) for each in panel.evidence],
                }
                for number, panel in view.panels.items()
            ],
            "left_out": view.left_out,
        },
        basis="certified" if all(panel.is_certified for panel in panels) else "catalog",
        steps=tuple(wording.say("step_ran", record=each.audit_id) for each in evidence),
    )


def page_of(wording: Wording, view: View) -> Page:
    panels = view.panels.values()
    setting = _distinct(
        [
            wording.period(view.setting.period or Period()),
            *map(wording.filter, view.setting.filters),
            *(panel.scope for panel in panels),
        ]
    )
    warnings = [wording.say("dashboard_left_out", count=view.left_out)] if view.left_out else []
    warnings = _distinct([*warnings, *(line for panel in panels for line in panel.warnings)])
    return Page(wording.language, view.spec.name, setting, warnings, view.panels)


def _line(wording: Wording, number: int, panel: Panel) -> str:
    text = panel.text
    if panel.previous:
        change = wording.say("dashboard_previous", value=panel.previous)
        aside = wording.say("pause").join(filter(None, [panel.growth, change]))
        text = wording.say("aside", main=text, aside=aside)
    title = panel.title
    if panel.exceptions:
        title = wording.say("aside", main=title, aside=wording.say("pause").join(panel.exceptions))
    return wording.say("dashboard_line", number=number, title=title, text=text)


def _distinct(lines: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, lines)))
