"""Bad answers, and the steps of each. Their data is only for someone who may see it."""

from collections import Counter

from fastapi import APIRouter, Response

from steward.agent.tasks.trace import Trace
from steward.bot.console.gates import Steward
from steward.bot.console.quality.measures import Days, RunId, since
from steward.bot.console.rendering import paged
from steward.bot.service.quality.clearance import Clearance
from steward.bot.service.quality.traffic import Reception, Traffic
from steward.bot.service.quality.wording import CLASSES, step_facts, step_title

router = APIRouter(prefix="/quality")


@router.get("/cases")
def cases(visit: Steward, days: Days = 30, kind: str = "", page: int = 1) -> Response:
    clearance = Clearance(visit.project, visit.person)
    found = Traffic(visit.project, visit.entry()).bad_cases(since(days))
    return visit.page(
        "quality/cases.html",
        days=days,
        kind=kind,
        classes=CLASSES,
        counts=Counter(fault.kind for _, fault in found).most_common(),
        cases=paged([case for case in found if kind in ("", case[1].kind)], page, 25),
        clearance=clearance,
    )


@router.get("/trace")
def trace(visit: Steward, answer: str, run: RunId | None = None) -> Response:
    clearance = Clearance(visit.project, visit.person)
    traffic = Traffic(visit.project, visit.entry())
    # What they may not see never reaches the template.
    if run:
        grade = traffic.grade(answer, run)
        found, fault, is_seen = grade.trace, grade.fault, clearance.sees_grade(grade)
        about = {"asker": grade.asker, "status": grade.verdict}
        about |= {"question": grade.question, "text": grade.detail} if is_seen else {}
        has_prompts, met = False, Reception([], [], [], fault)
    else:
        turn = traffic.turn(answer)
        met = traffic.reception(turn)
        found, fault, is_seen = turn.answer.trace or Trace(), met.fault, clearance.sees_turn(turn)
        has_prompts, said = clearance.sees_prompts(turn), turn.answer
        about = {"asker": turn.asker, "status": said.status}
        if is_seen:
            about["question"] = turn.question
            about["note"] = visit.conversations.history.changes(said)
            about["text"] = said.text if has_prompts or not said.personal else ""
            for number in (evidence.audit_id for evidence in said.evidence[:1]):
                # The log's copy has placeholders for personal data, and heeds an erasure.
                logged = visit.project.audit.records(first_id=number, last_id=number)
                about["sql"] = logged[0].proposed_sql if logged else ""
    steps = [
        {
            "title": step_title(step),
            "ok": step.ok,
            "at": step.at,
            "facts": list(step_facts(step)) if is_seen else [],
            "messages": step.detail.get("messages", []) if has_prompts else [],
        }
        for step in found.steps
    ]
    return visit.page(
        "quality/trace.html",
        about=about,
        is_seen=is_seen,
        steps=steps,
        first_wrong=fault and fault.step,
        fault_class=fault and (fault.kind, CLASSES[fault.kind]),
        fault_detail=fault.what if fault and is_seen and clearance.may_read(fault.what) else "",
        ratings=met.ratings,
        corrections=[
            each.question if is_seen and clearance.sees_message(each) else None
            for each in met.corrections
        ],
        memories=[memory for memory in met.memories if is_seen and clearance.sees_memory(memory)],
        trace=found.model_copy(update={"steps": []}),
    )
