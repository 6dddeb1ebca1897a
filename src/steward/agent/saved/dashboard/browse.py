"""Dashboards for a surface that lays them out itself."""

from dataclasses import replace

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.language import say
from steward.agent.saved.dashboard.edits import narrow
from steward.agent.saved.dashboard.finding import list_answer, reference_in
from steward.agent.saved.dashboard.page import Page
from steward.agent.saved.dashboard.reply import page_of
from steward.agent.saved.dashboard.spec import key_of
from steward.agent.saved.dashboard.view import view_of
from steward.agent.tasks.answer import Answer, Question
from steward.agent.tasks.asking import AskBack
from steward.agent.turn.analyst import Analyst


def list_dashboards(analyst: Analyst, question: Question) -> Answer:
    return analyst.perform(replace(question, text="list dashboards"), list_answer)


def open_dashboard(
    analyst: Analyst, question: Question, name: str, settings: list[str]
) -> tuple[Answer, Page | None]:
    """Each setting is a period or a filter, in words. Without a page, the answer says why."""
    pages: list[Page] = []

    def task(inquiry: Inquiry) -> Answer:
        queries = inquiry.queries
        named = reference_in(replace(inquiry, text=f"{name} dashboard")).named
        spec = next((s.spec for s in named if key_of(s.spec.name) == key_of(name)), None)
        if spec is None:
            raise AskBack(queries.wording.say("dashboard_not_found"))
        for words in settings:
            spec = narrow(inquiry, spec, words)
        view = view_of(inquiry, spec)
        if not view.panels:
            raise AskBack(queries.wording.say("dashboard_unusable"))
        pages.append(page_of(queries.wording, view))
        evidence = tuple(each for panel in view.panels.values() for each in panel.evidence)
        return queries.wording.answer(spec.name, evidence=evidence)

    text = ", ".join([say("dashboard_open", "en", name=name), *settings])
    answer = analyst.perform(replace(question, text=text), task)
    return answer, pages[0] if answer.status == "answered" else None
