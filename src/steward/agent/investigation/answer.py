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
from steward.agent.analyses.attribution.wording import ExplanationText
from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.query.answer import answer_intent
from steward.agent.investigation.investigation import Investigation
from steward.agent.investigation.modelled import planned_by, summary_by
from steward.agent.investigation.plan import (
    Plan,
    announce,
    edited,
    first_plan,
    step_lines,
    subject_of,
)
from steward.agent.investigation.report import Report
from steward.agent.language import function_words
from steward.agent.present.sentence import capitalised
from steward.agent.queries.access_scope import scope_of
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, starting
from steward.agent.wording.wording import Wording
from steward.catalog.words import value_key

DEFAULT_DAYS = 30
_RUN = re.compile(
    r"1|(?:(?:yes|ok),? )?(?:please )?(?:run|go|start|approved?|proceed|do|looks good)"
    r"(?: it| ahead| the plan)?|(?:执行|开始|运行|批准|同意)(?:计划|吧)?",
    re.IGNORECASE,
)
_CANCEL = re.compile(r"2|no|stop|never mind|cancel(?: it| the plan)?|取消(?:计划)?|算了", re.I)


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    queries = inquiry.queries
    wording = queries.wording
    if request == "reply":
        return wording.answer(wording.say("deep_no_plan"), "clarify")
    text = parts["subject"]
    claims = {name: found for name, _, found in reversed(list(requests_in(text)))}
    if is_ordinary(inquiry):
        return None
    if why := claims.pop("attribution", None):
        text = f"{why['before']} {why['after']}"
    text, direction = without_direction(inquiry, text)
    text, refers_back = without_reference(text)
    try:
        with asking_again(wording, "deep_again"):
            asked = read_intent(inquiry, text, refers_back=refers_back)
    except NotUnderstood:
        if claims and not why:  # such as "investigate the anomalies"
            return None
        raise
    # A plan is shown before it runs, so it can state what it assumes and need not ask.
    assumed = [wording.say("deep_no_group")] if refers_back and not asked.filters else []
    if not has_period(asked):
        asked = _of_last_days(wording, asked)
        assumed.append(wording.say("deep_no_period", count=DEFAULT_DAYS))
    asked = with_windows(wording, asked)
    inquiry.prepared(asked)  # so that what cannot be run is not proposed
    plan = first_plan(wording, asked, direction or "any")
    if inquiry.model and not asked.groups:
        plan = planned_by(inquiry.model, queries, plan)
    return _proposal(inquiry, plan, assumed)


def follow_up(inquiry: Inquiry) -> Answer | None:
    queries, plan = inquiry.queries, Plan.model_validate(inquiry.state)
    text = inquiry.text.rstrip("?.!。 ")
    if _CANCEL.fullmatch(text):
        inquiry.state = {}
        return queries.wording.answer(queries.wording.say("deep_cancelled"))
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


def _of_last_days(wording: Wording, intent: Intent) -> Intent:
    start = wording.today(intent.zone) - DAY * (DEFAULT_DAYS - 1)
    return intent.model_copy(update={"period": starting(start, "day", DEFAULT_DAYS)})


def _proposal(inquiry: Inquiry, plan: Plan, assumed: Sequence[str] = ()) -> Answer:
    queries = inquiry.queries
    wording = queries.wording
    inquiry.state = plan.model_dump(mode="json")
    inquiry.intent = plan.intent.model_copy(update={"groups": ()})
    opening = wording.say("deep_proposal", subject=subject_of(wording, plan))
    return wording.answer(
        "\n".join([opening, *step_lines(queries, plan), *assumed, wording.say("deep_how_to_edit")]),
        "clarify",
        options=(wording.say("deep_run"), wording.say("deep_cancel")),
    )


def _run(inquiry: Inquiry, plan: Plan) -> Answer:
    queries, intent = inquiry.queries, inquiry.prepared(plan.intent)
    wording = queries.wording
    announce(queries, plan, "data")
    found = explain_change(queries, intent, by_segment="segments" in plan.steps(queries))
    if not found.whole.total.rows:
        return answer_intent(queries, intent.model_copy(update={"groups": (), "compare": None}))
    words = ExplanationText(wording, found)
    outcome = Investigation(inquiry, plan, found, scope_of(wording, found.whole.result)).run()
    note_caveats(queries, found, words)
    wording.note("deep_association")
    worded = summary_by(inquiry.model, queries, found, outcome) if inquiry.model else ""
    summary = [*outcome.summary, *filter(None, [worded])]
    told = {
        wording.say("deep_findings"): outcome.findings,
        wording.say("deep_ruled_out"): outcome.ruled_out,
        wording.say("deep_actions"): outcome.actions,
    }
    catalog_rules = {wording.say("deep_caveats"): list(dict.fromkeys(wording.notices))}
    charts = [
        chart for draw in (day_chart, segment_chart) if (chart := draw(queries, found, words))
    ]
    title = capitalised(subject_of(wording, plan))
    sections = {wording.say("deep_summary"): summary} | told | catalog_rules
    report = Report(wording.language, title, sections, outcome.evidence, charts)
    blocks = (
        "\n".join([heading, *(f"• {line}" for line in lines)])
        for heading, lines in told.items()
        if lines
    )
    return wording.answer(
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
        chart=chart_of(queries, found, words),
        files=report.files(),
        basis=basis_of(queries.scope, intent),
        steps=tuple(step_lines(queries, plan)),
    )
