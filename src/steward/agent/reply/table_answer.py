"""The answer for SQL that Steward did not compile, whose columns it knows only by name."""

from steward.agent.answer import Answer, Basis, Evidence
from steward.agent.evidence import evidence_of
from steward.agent.reply.cells import format_rows
from steward.agent.reply.notices import scope_of
from steward.agent.reply.sentence import finished
from steward.agent.work import Work
from steward.catalog.words import spoken
from steward.policy.request import Result

MAX_CELLS_TOLD = 3
LONGEST_CELL = 80


def answer_sql(work: Work, result: Result, basis: Basis) -> Answer:
    work.cite(result)
    evidence, scope = evidence_of(result), scope_of(work, result)
    return work.answer(
        finished(work, _body(work, evidence), [scope] if scope else []),
        route="sql" if basis == "own_sql" else "agent",
        evidence=(evidence,),
        basis=basis,
        steps=(work.say(f"step_{basis}"), work.say("step_ran", record=result.audit_id)),
    )


def _body(work: Work, evidence: Evidence) -> str:
    rows = evidence.rows
    if not rows or (all(cell is None for cell in rows[0]) and len(rows) == 1):
        return work.say("no_rows_for_sql")
    cells = format_rows(evidence.model_copy(update={"rows": rows[:1]}), work.naming.language)[0]
    if len(rows) > 1 or len(cells) > MAX_CELLS_TOLD or max(map(len, cells)) > LONGEST_CELL:
        return work.say("see_result")
    named = zip(evidence.columns, cells, strict=True)
    return work.naming.listed(work.say("is", name=spoken(name), value=cell) for name, cell in named)
