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
from steward.agent.analyses.attribution.wording import ExplanationText
from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.query.answer import answer_intent
from steward.agent.present.notices import assumptions
from steward.agent.present.sentence import capitalised
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.queries import Queries
from steward.agent.queries.sanity.figures import out_of_bounds, swing
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Answer, Basis
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Intent


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    queries, last = inquiry.queries, inquiry.last
    wording = queries.wording
    text, direction = without_direction(inquiry, f"{parts['before']} {parts['after']}")
    text, refers_back = without_reference(text)
    is_bare = last and is_blank(inquiry, text)
    if not (direction or is_bare or request == "happened") or is_ordinary(inquiry):
        return None
    with asking_again(wording, f"attribution_again_{direction or 'any'}"):
        if refers_back and not (last and last.filters):
            everyone = {wording.say("attribution_everyone"): text}
            raise AskBack(wording.say("attribution_which_group"), questions=everyone)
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
        if not inquiry.queries.is_follow_up or edit.model_copy(update=unchanged) != last:
            return None
    except AskBack:
        return None
    intent = read_intent(inquiry, inquiry.text).model_copy(update={"groups": last.groups})
    return _explained(inquiry, intent, inquiry.state["direction"])


def _explained(inquiry: Inquiry, intent: Intent, direction: Direction) -> Answer:
    queries = inquiry.queries
    wording = queries.wording
    if not has_period(intent):
        inquiry.intent, inquiry.state = intent, {"direction": direction}
        offers = tuple(wording.say("period_offers").split("|"))
        return wording.answer(wording.say("which_period"), "clarify", options=offers)
    # The premise was about this question, and not about those that follow.
    inquiry.intent, inquiry.state = with_windows(wording, intent), {"direction": "any"}
    return attribution_answer(queries, inquiry.prepared(inquiry.intent), direction)


def attribution_answer(queries: Queries, intent: Intent, direction: Direction = "any") -> Answer:
    wording = queries.wording
    found = explain_change(queries, intent)
    if not found.whole.total.rows:
        return answer_intent(queries, intent.model_copy(update={"groups": (), "compare": None}))
    words, factors = ExplanationText(wording, found), factors_for(queries, found)
    scope = scope_of(wording, found.whole.result)
    lines = [
        wording.say("gap").join(filter(None, [words.warning(), words.complete_days(scope)])),
        capitalised(words.premise(direction)),
        words.headline(scope),
        words.per_day(),
        words.factors(factors.found),
        words.segments(),
        words.cause(),
    ]
    note_caveats(queries, found, words)
    main, *others = found.evidence
    evidence = (main, *factors.evidence, *others)
    return wording.answer(
        "\n".join(filter(None, lines)),
        evidence=evidence,
        analysis=document_of(found, factors.found),
        chart=chart_of(queries, found, words),
        basis=basis_of(queries.scope, intent),
        suggestions=(wording.say("attribution_deeper"),),
        steps=(
            wording.say("attribution_step"),
            *(wording.say("step_ran", record=each.audit_id) for each in evidence),
        ),
    )


def basis_of(scope: Scope, intent: Intent) -> Basis:
    measure = intent.measures[0]
    is_changed = measure.filters or measure.waived
    return (
        "certified" if scope.definitions.metric(measure).curated and not is_changed else "catalog"
    )


def factors_for(queries: Queries, found: Explanation) -> Factors:
    cause = found.cause
    dimension = cause.path[0].dimension if cause and cause.is_confirmed else ""
    return factors_of(queries, found.intent, found.whole, dimension)


def note_caveats(queries: Queries, found: Explanation, words: ExplanationText) -> None:
    whole = found.whole
    if found.thin:
        queries.wording.notices.insert(0, queries.wording.say("attribution_incomplete_notice"))
    totals = [whole.total.current.value, whole.total.previous.value]
    queries.wording.notices[:0] = [
        *out_of_bounds(queries.wording, found.intent.measures[0], totals, words.format),
        *swing(queries.wording, words.name, totals[1], totals[0], words.format),
    ]
    wording = queries.wording
    if whole.windows.differ_in_weekdays:
        wording.note("attribution_weekdays")
    if len(whole.fields) > 1:
        wording.note("attribution_overlap_notice")
    if whole.fields and whole.shape.kind == "distinct":
        wording.note("attribution_distinct", name=words.name)
    if whole.fields:
        names = wording.listed(whole.labels.values())
        wording.note("attribution_searched", names=names)
    wording.notices += assumptions(queries, found.intent, whole.evidence)
