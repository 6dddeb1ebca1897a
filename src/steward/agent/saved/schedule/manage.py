"""Lists and stops a person's own digests and alerts."""

import re

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.dashboard.spec import key_of
from steward.agent.saved.schedule import timing
from steward.agent.saved.schedule.store import SavedSchedule
from steward.agent.saved.schedule.timing import GRAMMAR
from steward.agent.tasks.answer import Answer, Status
from steward.agent.wording.wording import Wording

SUGGESTED = 8


def list_answer(inquiry: Inquiry, opening: str = "", status: Status = "answered") -> Answer:
    queries = inquiry.queries
    wording = queries.wording
    own = inquiry.stores.schedules.every(queries.access.subject)
    lines = [
        wording.say(
            "schedule_line",
            name=_name(wording, saved),
            asked=saved.spec.asked,
            when=timing.describe(wording, saved.spec.cadence),
            where=saved.spec.channel or wording.say(f"schedule_to_{saved.destination}"),
        )
        for saved in own
    ]
    listed = [{"id": s.id, "kind": s.spec.kind, "next": s.due_at.isoformat()} for s in own]
    stops = (wording.say("schedule_stop", name=_name(wording, saved).lower()) for saved in own)
    return wording.answer(
        "\n".join(filter(None, [opening, *lines])) if own else wording.say("schedule_none"),
        status if own else "answered",
        analysis={"kind": "schedules", "schedules": listed},
        suggestions=tuple(stops)[:SUGGESTED],
        personal=True,
    )


def stop(inquiry: Inquiry, words: str) -> Answer:
    """By number, by words of the message that set it up, or all."""
    queries, store = inquiry.queries, inquiry.stores.schedules
    wording = queries.wording
    if queries.scope.question.rerun:  # someone else asked for it
        return list_answer(inquiry)
    kinds = [kind for kind in ("digest", "alert") if GRAMMAR.search(f"{kind}_noun", words)]
    own = [s for s in store.every(queries.access.subject) if not kinds or s.spec.kind in kinds]
    rest = re.sub(GRAMMAR.every("stop_spare")[0], " ", words)
    said = set(key_of(rest).split())
    is_numbered = bool(said) and all(word.isdecimal() for word in said)
    if is_numbered:
        meant = [saved for saved in own if str(saved.id) in said]
    else:
        meant = [saved for saved in own if said <= set(key_of(saved.spec.asked).split())]
    if not said and not GRAMMAR.search("all", words) and inquiry.before.analysis == "schedule":
        meant = [s for s in meant if s.id == inquiry.before.state.get("schedule")] or meant
    is_clear = len(meant) == len(said) if is_numbered else len(meant) == 1
    if not (is_clear or (meant and GRAMMAR.search("all", words))):
        return list_answer(inquiry, wording.say("schedule_which"), "clarify")
    for saved in meant:
        store.stop(saved, queries.entry())
    inquiry.is_command, inquiry.state = True, {}
    names = wording.listed(_name(wording, saved).lower() for saved in meant)
    return wording.answer(wording.say("schedule_stopped", names=names))


def _name(wording: Wording, saved: SavedSchedule) -> str:
    return wording.say(f"schedule_{saved.spec.kind}", number=saved.id)
