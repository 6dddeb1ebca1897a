"""Answers a digest's question for today."""

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.query.answer import answer_intent
from steward.agent.saved.dashboard.desk import Desk
from steward.agent.saved.replay import has_dates, is_dated, replay
from steward.agent.saved.schedule.spec import Cadence, Schedule
from steward.agent.saved.spec import SavedQuestion
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Intent, Period
from steward.agent.tasks.periods import start_of, starting, step
from steward.agent.wording.wording import Wording


def digest_answer(inquiry: Inquiry, spec: Schedule) -> Answer:
    if spec.question:
        return answer_for(inquiry, spec, replay(inquiry, spec.question))
    saved = inquiry.stores.dashboards.get(spec.dashboard or 0)
    if saved is None:
        raise Declined("dashboard_gone", inquiry.queries.wording.say("schedule_dashboard_gone"))
    return Desk.of(inquiry, saved).show()


def answer_for(inquiry: Inquiry, spec: Schedule, found: Intent | Answer) -> Answer:
    if isinstance(found, Answer):
        return found
    if spec.is_windowed:
        found = found.model_copy(
            update={"period": _since_last_run(inquiry.queries.wording, spec.cadence)}
        )
    inquiry.intent = found
    return answer_intent(inquiry.queries, inquiry.prepared(found))


def needs_window(
    inquiry: Inquiry, question: SavedQuestion, found: Intent | Answer, cadence: Cadence
) -> bool:
    """A total over all time would hardly differ from one run to the next."""
    if isinstance(found, Answer) or found.period or found.compare or has_dates(inquiry, question):
        return False
    fits_inside = found.grain == "day" and (cadence.day_of_month or len(cadence.weekdays) == 1)
    return is_dated(inquiry.queries.wording, found) and (found.grain is None or bool(fits_inside))


def _since_last_run(wording: Wording, cadence: Cadence) -> Period:
    """Finished days only."""
    today = wording.today()
    if cadence.day_of_month:
        return starting(start_of(today, "month") - step("month"), "month")
    weekday = today.weekday() if today.weekday() in cadence.weekdays else cadence.weekdays[-1]
    days = min((weekday - other) % 7 or 7 for other in cadence.weekdays)
    return starting(today - step("day", days), "day", days)
