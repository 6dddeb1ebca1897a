"""From a checked intent to an answer: compile, run, and put into words."""

from steward.agent.answer import Answer, Basis, Evidence
from steward.agent.checks import check_access
from steward.agent.compile.aggregate import compile_aggregate
from steward.agent.compile.listing import compile_listing
from steward.agent.compile.plan import Plan
from steward.agent.evidence import evidence_of
from steward.agent.hidden_rows import check_partial_rows, limit_to_groups_with_rows
from steward.agent.intent import Field, Filter, Intent
from steward.agent.reply.access_scope import scope_of
from steward.agent.reply.chart import chart_of
from steward.agent.reply.empty import explain_empty, is_empty
from steward.agent.reply.next_questions import next_questions
from steward.agent.reply.notices import assumptions
from steward.agent.reply.sentence import Sentence
from steward.agent.sanity.warnings import warn_of_oddities
from steward.agent.work import Work
from steward.policy.request import Result


def run_intent(work: Work, intent: Intent) -> tuple[Plan, Result, Evidence]:
    scope = work.scope()
    scope.is_suppressed = work.suppresses(intent)
    limit = "" if scope.is_suppressed else limit_to_groups_with_rows(work, intent)
    scope.hides_rows = bool(limit)
    plan = (compile_aggregate if intent.measures else compile_listing)(scope, intent)
    check_access(work, scope)
    work.notices += scope.notices
    result = work.run(plan.sql, plan.origin)
    check_partial_rows(work, intent, result)
    work.cite(result)
    if limit:
        work.limits[result.audit_id] = limit
    return plan, result, evidence_of(result, [output.format for output in plan.outputs])


def answer_intent(work: Work, intent: Intent, by_model: bool = False) -> Answer:
    plan, result, evidence = run_intent(work, intent)
    if blank := _blank_leader(intent, plan, evidence):
        named = Filter(field=blank, test="missing", negated=True)
        intent = intent.model_copy(update={"filters": (*intent.filters, named)})
        work.note("blank_leader", name=work.naming.field(blank))
        plan, result, evidence = run_intent(work, intent)
    sentence = Sentence(work, intent, plan, evidence, scope_of(work, result))
    has_rows = not is_empty(plan, evidence)
    text = sentence.text() if has_rows else explain_empty(work, intent, sentence, result)
    work.notices += assumptions(work, intent, evidence)
    if has_rows:
        _note_tie(work, intent, plan, evidence)
        warn_of_oddities(work, intent, plan, evidence)
    is_curated = all(work.definitions.metric(measure).curated for measure in intent.measures)
    is_changed = any(measure.filters or measure.waived for measure in intent.measures)
    basis: Basis = "certified" if intent.measures and is_curated and not is_changed else "catalog"
    return work.answer(
        text,
        evidence=(evidence,),
        chart=chart_of(plan, evidence, sentence.title(), work.naming.language)
        if has_rows
        else None,
        basis="model_intent" if by_model else basis,
        suggestions=next_questions(work, intent) if has_rows else (),
        steps=(
            work.say("step_model" if by_model else "step_read", reading=sentence.title()),
            work.say("step_compiled"),
            work.say("step_ran", record=result.audit_id),
        ),
    )


def _blank_leader(intent: Intent, plan: Plan, evidence: Evidence) -> Field | None:
    """Rows with no shop are no answer to "which shop". A share needs them for its total."""
    is_cut = intent.ranking and intent.ranking.limit and intent.measures and not intent.share
    if not (is_cut and evidence.rows and len(intent.groups) == 1):
        return None
    is_blank = any(evidence.rows[0][position] is None for position in plan.positions("group"))
    return intent.groups[0] if is_blank else None


def _note_tie(work: Work, intent: Intent, plan: Plan, evidence: Evidence) -> None:
    """A cut through equal values must not pass for a clear winner."""
    ranking = intent.ranking
    if not (ranking and intent.measures and ranking.limit == len(evidence.rows)):
        return
    if ranking.within or ranking.within_period:
        return
    ranked = (ranking.by or intent.measures[0], ranking.on)
    position = next((i for i, o in enumerate(plan.outputs) if (o.measure, o.role) == ranked), None)
    last = None if position is None else evidence.rows[-1][position]
    # A second query is worth its cost only where a tie is likely.
    if position is None or not isinstance(last, int | float):
        return
    is_repeated = [row[position] for row in evidence.rows].count(last) > 1
    is_extreme = work.definitions.function(work.definitions.metric(intent.measures[0])) in (
        "min",
        "max",
    )
    if not (last == int(last) or is_repeated or is_extreme):
        return
    longer = ranking.model_copy(update={"limit": len(evidence.rows) + 1})
    rows = run_intent(work, intent.model_copy(update={"ranking": longer}))[2].rows
    if len(rows) > len(evidence.rows) and rows[-1][position] == last:
        work.notices.insert(0, work.say("tie"))
