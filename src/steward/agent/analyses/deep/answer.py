"""Proposes an investigation, takes edits, and runs it once it is approved."""

import re
from collections.abc import Sequence

from steward.agent.analyses.attribution.answer import basis_of, note_caveats
from steward.agent.analyses.attribution.chart import chart_of, day_chart, segment_chart
from steward.agent.analyses.attribution.document import document_of
from steward.agent.analyses.attribution.explain import explain_change
from steward.agent.analyses.attribution.phrases import (
    is_ordinary,
    without_direction,
    without_reference,
)
from steward.agent.analyses.attribution.question import (
    asking_again,
    has_period,
    read_intent,
    with_windows,
)
from steward.agent.analyses.attribution.wording import Wording
from steward.agent.analyses.deep.investigation import Investigation
from steward.agent.analyses.deep.modelled import planned_by, summary_by
from steward.agent.analyses.deep.plan import (
    Plan,
    announce,
    edited,
    first_plan,
    step_lines,
    subject_of,
)
from steward.agent.analyses.deep.report import Report
from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.answer import Answer
from steward.agent.asking import NotUnderstood
from steward.agent.intent import Intent
from steward.agent.language import function_words
from steward.agent.periods import DAY, starting
from steward.agent.reply.access_scope import scope_of
from steward.agent.reply.sentence import capitalised
from steward.agent.work import Work
from steward.agent.workflow import answer_intent
from steward.catalog.words import value_key

DEFAULT_DAYS = 30
_RUN = re.compile(
    r"1|(?:(?:yes|ok),? )?(?:please )?(?:run|go|start|approved?|proceed|do|looks good)"
    r"(?: it| ahead| the plan)?|(?:执行|开始|运行|批准|同意)(?:计划|吧)?",
    re.IGNORECASE,
)
_CANCEL = re.compile(r"2|no|stop|never mind|cancel(?: it| the plan)?|取消(?:计划)?|算了", re.I)


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    work = inquiry.work
    if request == "reply":
        return work.answer(work.say("deep_no_plan"), "clarify")
    text = parts["subject"]
    claims = {name: found for name, _, found in reversed(list(requests_in(text)))}
    if is_ordinary(inquiry):
        return None
    if why := claims.pop("attribution", None):
        text = f"{why['before']} {why['after']}"
    text, direction = without_direction(inquiry, text)
    text, refers_back = without_reference(text)
    try:
        with asking_again(work, "deep_again"):
            asked = read_intent(inquiry, text, refers_back=refers_back)
    except NotUnderstood:
        if claims and not why:  # such as "investigate the anomalies"
            return None
        raise
    # A plan is shown before it runs, so it can state what it assumes and need not ask.
    assumed = [work.say("deep_no_group")] if refers_back and not asked.filters else []
    if not has_period(asked):
        asked = _of_last_days(work, asked)
        assumed.append(work.say("deep_no_period", count=DEFAULT_DAYS))
    asked = with_windows(work, asked)
    inquiry.prepared(asked)  # so that what cannot be run is not proposed
    plan = first_plan(work, asked, direction or "any")
    if inquiry.model and not asked.groups:
        plan = planned_by(inquiry.model, work, plan)
    return _proposal(inquiry, plan, assumed)


def follow_up(inquiry: Inquiry) -> Answer | None:
    work, plan = inquiry.work, Plan.model_validate(inquiry.state)
    text = inquiry.text.rstrip("?.!。 ")
    if _CANCEL.fullmatch(text):
        inquiry.state = {}
        return work.answer(work.say("deep_cancelled"))
    if _RUN.fullmatch(text) or "yes" in function_words().get(value_key(text), ()):
        answer = _run(inquiry, plan)
        inquiry.state, inquiry.intent = {}, plan.intent.model_copy(update={"groups": ()})
        return answer
    changed = edited(inquiry, plan, text)
    if changed:
        inquiry.prepared(changed.intent)
        for measure in set(changed.related) - set(plan.related):
            inquiry.prepared(
                changed.intent.model_copy(update={"measures": (measure,), "groups": ()})
            )
    return _proposal(inquiry, changed) if changed else None


def _of_last_days(work: Work, intent: Intent) -> Intent:
    start = work.today(intent.zone) - DAY * (DEFAULT_DAYS - 1)
    return intent.model_copy(update={"period": starting(start, "day", DEFAULT_DAYS)})


def _proposal(inquiry: Inquiry, plan: Plan, assumed: Sequence[str] = ()) -> Answer:
    work = inquiry.work
    inquiry.state = plan.model_dump(mode="json")
    inquiry.intent = plan.intent.model_copy(update={"groups": ()})
    opening = work.say("deep_proposal", subject=subject_of(work, plan))
    return work.answer(
        "\n".join([opening, *step_lines(work, plan), *assumed, work.say("deep_how_to_edit")]),
        "clarify",
        options=(work.say("deep_run"), work.say("deep_cancel")),
    )


def _run(inquiry: Inquiry, plan: Plan) -> Answer:
    work, intent = inquiry.work, inquiry.prepared(plan.intent)
    announce(work, plan, "data")
    found = explain_change(work, intent, by_segment="segments" in plan.steps(work))
    if not found.whole.total.rows:
        return answer_intent(work, intent.model_copy(update={"groups": (), "compare": None}))
    words = Wording(work, found)
    outcome = Investigation(inquiry, plan, found, scope_of(work, found.whole.result)).run()
    note_caveats(work, found, words)
    work.note("deep_association")
    worded = summary_by(inquiry.model, work, found, outcome) if inquiry.model else ""
    summary = [*outcome.summary, *filter(None, [worded])]
    told = {
        work.say("deep_findings"): outcome.findings,
        work.say("deep_ruled_out"): outcome.ruled_out,
        work.say("deep_actions"): outcome.actions,
    }
    caveats = {work.say("deep_caveats"): list(dict.fromkeys(work.notices))}
    charts = [chart for draw in (day_chart, segment_chart) if (chart := draw(work, found, words))]
    title = capitalised(subject_of(work, plan))
    sections = {work.say("deep_summary"): summary} | told | caveats
    report = Report(work.naming.language, title, sections, outcome.evidence, charts)
    blocks = (
        "\n".join([heading, *(f"• {line}" for line in lines)])
        for heading, lines in told.items()
        if lines
    )
    return work.answer(
        "\n\n".join(["\n".join(summary), *blocks]),
        evidence=tuple(evidence for _, evidence in outcome.evidence),
        analysis={
            "kind": "deep_analysis",
            "summary": summary,
            "findings": outcome.findings,
            "ruled_out": outcome.ruled_out,
            "next_actions": outcome.actions,
            "attribution": document_of(found.fair, outcome.factors),
        },
        chart=chart_of(work, found, words),
        files=report.files(),
        basis=basis_of(work, intent),
        steps=tuple(step_lines(work, plan)),
    )
