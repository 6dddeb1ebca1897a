"""Steps that set the change beside something else: the year before, and other metrics."""

from typing import NamedTuple

from steward.agent.analyses.attribution.explain import Explanation
from steward.agent.analyses.attribution.windows import Windows
from steward.agent.analyses.attribution.wording import Wording
from steward.agent.analyses.deep.outcome import Outcome
from steward.agent.analyses.deep.plan import share_parts
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.intent import Intent, Span
from steward.agent.periods import DAY, earlier
from steward.agent.reply.cells import format_cell
from steward.agent.reply.sentence import capitalised
from steward.agent.work import Work
from steward.agent.workflow import run_intent

SEASONAL = 0.5  # of this year's relative change, that last year's must reach
STEADY, STEADY_AMOUNT = 0.05, 0.1  # a relative change under this is little; sums vary more
ALONGSIDE = 0.5  # of the explained metric's relative change, from which another's is never little
SUSPECT = 2  # times the explained metric's relative change, which makes another worth a look


class Move(NamedTuple):
    before: float
    now: float
    ends: str

    def growth(self, scale: float = 1) -> float:
        return (self.now * scale - self.before) / abs(self.before)


def check_season(work: Work, found: Explanation, outcome: Outcome) -> None:
    windows, total = found.whole.windows, found.whole.total
    # Whole weeks keep the weekdays; whole months keep the calendar.
    is_months = windows.current.start.day == 1 == (windows.current.end + DAY).day
    back = Span(unit="year") if is_months else Span(unit="week", count=52)
    period, before = (earlier(days.period, back) for days in windows)
    intent = found.intent.model_copy(update={"period": period, "compare": before})
    then = _move(work, intent, work.say("deep_evidence_season"), outcome)
    if then is None or not (total.change and total.previous.value):
        work.note("deep_no_season")
    elif then.growth() / (total.change / abs(total.previous.value)) >= SEASONAL:
        outcome.findings.append(work.say("deep_seasonal", growth=_percent(work, then.growth())))
    else:
        outcome.ruled_out.append(
            work.say("deep_not_seasonal", growth=_percent(work, then.growth()))
        )


def check_related(inquiry: Inquiry, asked: Intent, found: Explanation, outcome: Outcome) -> None:
    """`asked` has the other metric. It is read inside the cause too, if there is one."""
    work, windows, cause = inquiry.work, found.whole.windows, found.cause
    intent = inquiry.prepared(windows.applied(asked))
    name = label = work.naming.measure(intent.measures[0])
    move = overall = _move(work, intent, name, outcome)
    tables = work.definitions.tables(intent.measures[0])
    inside = cause.filters if cause and cause.is_confirmed else ()
    if (
        cause
        and inside
        and all(work.definitions.reaches(t, f.field) for t in tables for f in inside)
    ):
        label = work.say("deep_within", name=name, segment=Wording(work, found).label(cause.path))
        narrowed = intent.model_copy(update={"filters": (*intent.filters, *inside)})
        move = _move(work, narrowed, label, outcome)
    if move is None or overall is None:
        work.note("deep_no_move", name=label)
        return
    scale = _scale(work, intent, windows) if found.whole.is_daily else 1
    growth, in_all = (each.growth(scale) for each in (move, overall))
    told = _percent(work, growth)
    asides = [told if scale == 1 else work.say("deep_a_day", growth=told)]
    if move is not overall:
        asides.append(work.say("deep_overall", growth=_percent(work, in_all)))
    course = work.say("aside", main=move.ends, aside=work.say("pause").join(asides))
    own, other = (work.definitions.metric(each.measures[0]) for each in (found.intent, intent))
    part = cause.path[-1] if cause and move is not overall else found.whole.total
    before = (part.previous.value or 0) * found.whole.day_scale
    # Both as changes of the explained metric, which may have begun at zero.
    alike, change = abs(growth * before), abs((part.current.value or 0) - before)
    is_small = abs(growth) < (STEADY_AMOUNT if work.definitions.is_amount(other) else STEADY)
    if is_small and (alike < ALONGSIDE * change or not change):
        outcome.ruled_out.append(capitalised(work.say("deep_steady", name=label, course=course)))
        return
    outcome.findings.append(capitalised(work.say("deep_moved", name=label, course=course)))
    if not is_small and alike > SUSPECT * change and not share_parts(own, other):
        outcome.actions.append(work.say("deep_do_related", name=label))


def _scale(work: Work, intent: Intent, windows: Windows) -> float:
    """A longer period has a larger sum, which is no move."""
    is_sum = work.definitions.is_additive(work.definitions.metric(intent.measures[0]))
    return len(windows.previous.every) / len(windows.current.every) if is_sum else 1


def _move(work: Work, intent: Intent, title: str, outcome: Outcome) -> Move | None:
    plan, _, evidence = run_intent(work, intent.model_copy(update={"groups": ()}))
    if not evidence.rows:
        return None
    before, now = (evidence.rows[0][plan.positions(role)[0]] for role in ("previous", "value"))
    if not (isinstance(before, int | float) and isinstance(now, int | float) and before):
        return None
    outcome.evidence.append((capitalised(title), evidence))
    form = plan.outputs[plan.positions("value")[0]].format
    ends = " → ".join(format_cell(figure, form, work.naming.language) for figure in (before, now))
    return Move(before, now, ends)


def _percent(work: Work, growth: float) -> str:
    return format_cell(round(growth, 3) + 0, "+percent", work.naming.language)
