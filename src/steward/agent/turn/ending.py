"""How a turn ends: an error becomes an answer, and every answer is completed and audited."""

import traceback
from dataclasses import replace

import structlog

from steward.agent.language import say
from steward.agent.queries.access_scope import scoped_headline
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.answer import Answer, Language, Question, Status
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.thread import Context
from steward.agent.wording.dates import is_off_calendar, off_calendar
from steward.audit.entry import Entry
from steward.audit.log import AuditLog, AuditUnavailable
from steward.catalog.documents import documents_in
from steward.core.errors import StewardError
from steward.core.state import is_outage
from steward.policy.request import Refused

log = structlog.get_logger(__name__)
_RULES_FOR_ALL = (
    "read_only",
    "syntax",
    "too_long",
    "past",
    "too_far",
    "not_installed",
    "not_for_agents",
)


def stopped_by(error: Exception, question: Question, language: Language) -> tuple[Answer, str]:
    """The answer, and the rule that refused it, if one did."""

    def answer(status: Status, text: str, interrupted: bool = False) -> Answer:
        return Answer(id=question.answer_id, status=status, text=text, interrupted=interrupted)

    match error:
        case AskBack():
            return answer("clarify", error.text), ""
        case UnknownName() | Refused(rule="unknown_name") | Declined(rule="unknown_name"):
            return answer("clarify", say("unknown_name", language)), "unknown_name"
        case Refused() | Declined():
            for_everyone = {"is_refused_to_all": error.rule in _RULES_FOR_ALL}
            return answer("refused", str(error)).model_copy(update=for_everyone), error.rule
        case StewardError():
            return answer("failed", str(error), isinstance(error, AuditUnavailable)), ""
    if is_off_calendar(error):
        return answer("clarify", off_calendar(language)), ""
    # The exception's text may quote the question, so only its type and place are logged.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{frame.filename}:{frame.lineno}"
    log.error("answer_failed", answer_id=question.answer_id, error=type(error).__name__, at=place)
    return answer("failed", say("broke", language, id=question.answer_id), is_outage(error)), ""


def completed(answer: Answer, queries: Queries, context: Context) -> Answer:
    """With what the work gathered on the way: sources, notices, the trace and the next context."""
    wording = queries.wording
    sources = wording.sources()
    if queries.tracer.model_calls:
        context.documents = tuple(sorted(documents_in(sources)))
    if answer.evidence:
        context.sources = sources
    context.results = tuple(
        kept.model_copy(update={"sql": queries.catalog_rules.unlimited(kept.sql)})
        for kept in context.results
    )
    notices = (
        () if answer.status == "clarify" and not queries.tracer.model_calls else wording.notices
    )
    trace = queries.tracer.trace
    trace.memories = sorted(set(queries.tracer.lessons_used) - {0})
    trace.today = wording.counted_from
    trace.seconds = round(queries.tracer.seconds, 3)
    trace.catalog_version = queries.access.catalog.version
    trace.policy_version = queries.access.policy_version
    return answer.model_copy(
        update={
            "headline": scoped_headline(wording, answer),
            "trace": trace,
            "catalog_version": trace.catalog_version,
            "steps": answer.steps
            and (wording.say("step_version", version=trace.catalog_version), *answer.steps),
            "notices": tuple(dict.fromkeys(notices)),
            "warnings": tuple(dict.fromkeys(each for each in notices if each in wording.warnings)),
            "sources": sources,
            "model_calls": queries.tracer.model_calls,
            "context": context.model_dump(mode="json", exclude_defaults=True),
        }
    )


def recorded(answer: Answer, audit: AuditLog, entry: Entry, rule: str, rerun: bool) -> Answer:
    """With its receipt. An answer that cannot be recorded is not given."""
    records = [evidence.audit_id for evidence in answer.evidence]
    entry = replace(
        entry,
        decision="deny" if answer.status == "refused" or rule else "",
        rule=rule,
        outcome=answer.status,
        reads=answer.sources,
        details={"basis": answer.basis, "queries": records, "rerun": rerun},
    )
    try:
        return answer.model_copy(update={"receipt": audit.receipt(audit.append(entry))})
    except StewardError as error:
        failed = Answer(id=answer.id, status="failed", text=str(error), interrupted=True)
        return failed.model_copy(update={"language": answer.language})
