"""What the service calls when a digest or an alert is due."""

from dataclasses import replace

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.language import say
from steward.agent.saved.schedule.alert import check
from steward.agent.saved.schedule.digest import digest_answer
from steward.agent.saved.schedule.store import SavedSchedule
from steward.agent.tasks.answer import Answer, Question
from steward.agent.turn.analyst import Analyst


def run_schedule(analyst: Analyst, question: Question, saved: SavedSchedule) -> Answer:
    """`question` says as whom and where; its text is not used. What goes wrong is personal."""
    spec = saved.spec

    def task(inquiry: Inquiry) -> Answer:
        if spec.watch:
            return check(inquiry, spec.watch, saved.judged_until)
        return digest_answer(inquiry, spec)

    asked = replace(question, text=spec.asked, context={"language": spec.language})
    answer = analyst.perform(asked, task)
    language, ran = answer.language, answer.status == "answered"
    name = say(f"schedule_{spec.kind}", language, number=saved.id)
    heading = say("schedule_heading" if ran else "schedule_failed", language, name=name)
    how_to_stop = say("schedule_how_to_stop", language, name=name.lower())
    return answer.model_copy(
        update={
            "text": heading + say("gap", language) + answer.text,
            "notices": (*answer.notices, how_to_stop),
            "personal": answer.personal or not ran,
        }
    )
