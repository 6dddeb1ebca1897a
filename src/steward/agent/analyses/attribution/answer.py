"""Answers "why did it drop?"."""

from steward.agent.analyses.attribution.chart import chart_of
from steward.agent.analyses.attribution.document import document_of
from steward.agent.analyses.attribution.explain import Explanation, explain_change
from steward.agent.analyses.attribution.factors import Factors, factors_of
from steward.agent.analyses.attribution.phrases import (
    Direction,
    is_blank,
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
from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.answer import Answer, Basis
from steward.agent.asking import AskBack
from steward.agent.intent import Intent
from steward.agent.reply.access_scope import scope_of
from steward.agent.reply.notices import assumptions
from steward.agent.reply.sentence import capitalised
from steward.agent.sanity.figures import out_of_bounds, swing
from steward.agent.work import Work
from steward.agent.workflow import answer_intent


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    work, last = inquiry.work, inquiry.last
    text, direction = without_direction(inquiry, f"{parts['before']} {parts['after']}")
    text, refers_back = without_reference(text)
    is_bare = last and is_blank(inquiry, text)
    if not (direction or is_bare or request == "happened") or is_ordinary(inquiry):
        return None
    with asking_again(work, f"attribution_again_{direction or 'any'}"):
        if refers_back and not (last and last.filters):
            everyone = {work.say("attribution_everyone"): text}
            raise AskBack(work.say("attribution_which_group"), questions=everyone)
        intent = read_intent(inquiry, text, refers_back=refers_back)
    if parts.get("by"):
        groups = inquiry.parser.intent(f"by {parts['by']}", Intent(measures=intent.measures)).groups
        intent = intent.model_copy(update={"groups": (*groups, *intent.groups)})
    return _explained(inquiry, intent, direction or "any")


def follow_up(inquiry: Inquiry) -> Answer | None:
    """Another period or other rows get the same analysis. "By region" gets a plain table."""
    last = inquiry.last
    if last is None or any(requests_in(inquiry.text)):
        return None
    try:
        if is_blank(inquiry, inquiry.text):
            return None
        edit = inquiry.parser.intent(inquiry.text, last)
        unchanged = {"period": last.period, "compare": last.compare, "filters": last.filters}
        if not inquiry.work.is_follow_up or edit.model_copy(update=unchanged) != last:
            return None
    except AskBack:
        return None
    intent = read_intent(inquiry, inquiry.text).model_copy(update={"groups": last.groups})
    return _explained(inquiry, intent, inquiry.state["direction"])


def _explained(inquiry: Inquiry, intent: Intent, direction: Direction) -> Answer:
    work = inquiry.work
    if not has_period(intent):
        inquiry.intent, inquiry.state = intent, {"direction": direction}
        offers = tuple(work.say("period_offers").split("|"))
        return work.answer(work.say("which_period"), "clarify", options=offers)
    # The premise was about this question, and not about those that follow.
    inquiry.intent, inquiry.state = with_windows(work, intent), {"direction": "any"}
    return attribution_answer(work, inquiry.prepared(inquiry.intent), direction)


def attribution_answer(work: Work, intent: Intent, direction: Direction = "any") -> Answer:
    found = explain_change(work, intent)
    if not found.whole.total.rows:
        return answer_intent(work, intent.model_copy(update={"groups": (), "compare": None}))
    words, factors = Wording(work, found), factors_for(work, found)
    scope = scope_of(work, found.whole.result)
    lines = [
        work.say("gap").join(filter(None, [words.warning(), words.complete_days(scope)])),
        capitalised(words.premise(direction)),
        words.headline(scope),
        words.per_day(),
        words.factors(factors.found),
        words.segments(),
        words.cause(),
    ]
    note_caveats(work, found, words)
    main, *others = found.evidence
    evidence = (main, *factors.evidence, *others)
    return work.answer(
        "\n".join(filter(None, lines)),
        evidence=evidence,
        analysis=document_of(found, factors.found),
        chart=chart_of(work, found, words),
        basis=basis_of(work, intent),
        suggestions=(work.say("attribution_deeper"),),
        steps=(
            work.say("attribution_step"),
            *(work.say("step_ran", record=each.audit_id) for each in evidence),
        ),
    )


def basis_of(work: Work, intent: Intent) -> Basis:
    measure = intent.measures[0]
    is_changed = measure.filters or measure.waived
    return "certified" if work.definitions.metric(measure).curated and not is_changed else "catalog"


def factors_for(work: Work, found: Explanation) -> Factors:
    cause = found.cause
    dimension = cause.path[0].dimension if cause and cause.is_confirmed else ""
    return factors_of(work, found.intent, found.whole, dimension)


def note_caveats(work: Work, found: Explanation, words: Wording) -> None:
    whole = found.whole
    if found.thin:
        work.notices.insert(0, work.say("attribution_incomplete_notice"))
    totals = [whole.total.current.value, whole.total.previous.value]
    work.notices[:0] = [
        *out_of_bounds(work, found.intent.measures[0], totals, words.format),
        *swing(work, words.name, totals[1], totals[0], words.format),
    ]
    if whole.windows.differ_in_weekdays:
        work.note("attribution_weekdays")
    if len(whole.fields) > 1:
        work.note("attribution_overlap_notice")
    if whole.fields and whole.shape.kind == "distinct":
        work.note("attribution_distinct", name=words.name)
    if whole.fields:
        names = work.naming.listed(whole.labels.values())
        work.note("attribution_searched", names=names)
    work.notices += assumptions(work, found.intent, whole.evidence)
