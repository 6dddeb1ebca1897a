"""A viewed dashboard as an answer: its figures in words, one picture, and the page."""

from collections.abc import Iterable

from steward.agent.analyses.dashboard.charts import overview_chart
from steward.agent.analyses.dashboard.page import Page
from steward.agent.analyses.dashboard.panels import Panel
from steward.agent.analyses.dashboard.view import View
from steward.agent.analyses.dashboard.visible import cite_name
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.answer import Answer
from steward.agent.intent import Period
from steward.agent.work import Work

_MAIN_TABLE_FROM = ("analysis", "breakdown", "kpi", "trend")


def dashboard_answer(inquiry: Inquiry, view: View, opening: str = "") -> Answer:
    work, panels = inquiry.work, list(view.panels.values())
    if view.spec.name not in inquiry.text:
        cite_name(inquiry, view.spec.name)
    if lead := next((p.tile.intent for p in panels if p.tile.intent and not p.exceptions), None):
        filters = (*lead.filters, *view.setting.filters)
        inquiry.intent = lead.model_copy(update={"filters": filters, "period": view.setting.period})
    period = view.setting.period or Period()
    page = page_of(work, view)
    work.notices[:0] = page.warnings
    work.notices += [note for panel in panels for note in panel.caveats]
    heading = work.say(
        "dashboard_heading", name=view.spec.name, setting=work.say("pause").join(page.setting)
    )
    lines = [_line(work, number, panel) for number, panel in view.panels.items()]
    by_weight = sorted(panels, key=lambda panel: _MAIN_TABLE_FROM.index(panel.kind))
    evidence = [each for panel in by_weight for each in panel.evidence]
    return work.answer(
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
        steps=tuple(work.say("step_ran", record=each.audit_id) for each in evidence),
    )


def page_of(work: Work, view: View) -> Page:
    naming, panels = work.naming, view.panels.values()
    setting = _distinct(
        [
            naming.period(view.setting.period or Period()),
            *map(naming.filter, view.setting.filters),
            *(panel.scope for panel in panels),
        ]
    )
    warnings = [work.say("dashboard_left_out", count=view.left_out)] if view.left_out else []
    warnings = _distinct([*warnings, *(line for panel in panels for line in panel.warnings)])
    return Page(naming.language, view.spec.name, setting, warnings, view.panels)


def _line(work: Work, number: int, panel: Panel) -> str:
    text = panel.text
    if panel.previous:
        change = work.say("dashboard_previous", value=panel.previous)
        aside = work.say("pause").join(filter(None, [panel.growth, change]))
        text = work.say("aside", main=text, aside=aside)
    title = panel.title
    if panel.exceptions:
        title = work.say("aside", main=title, aside=work.say("pause").join(panel.exceptions))
    return work.say("dashboard_line", number=number, title=title, text=text)


def _distinct(lines: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, lines)))
