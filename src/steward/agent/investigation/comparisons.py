"""Steps that set the change beside something else: the year before, and other metrics."""

from typing import NamedTuple

from steward.agent.analyses.attribution.explain import Explanation
from steward.agent.analyses.attribution.windows import Windows
from steward.agent.analyses.attribution.wording import ExplanationText
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.investigation.outcome import Outcome
from steward.agent.investigation.plan import share_parts
from steward.agent.present.sentence import capitalised
from steward.agent.queries.intents import run_intent
from steward.agent.queries.queries import Queries
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Intent, Span
from steward.agent.tasks.periods import DAY, earlier
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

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


def check_season(queries: Queries, found: Explanation, outcome: Outcome) -> None:
    wording = queries.wording
    windows, total = found.whole.windows, found.whole.total
    # Whole weeks keep the weekdays; whole months keep the calendar.
    is_months = windows.current.start.day == 1 == (windows.current.end + DAY).day
    back = Span(unit="year") if is_months else Span(unit="week", count=52)
    period, before = (earlier(days.period, back) for days in windows)
    intent = found.intent.model_copy(update={"period": period, "compare": before})
    then = _move(queries, intent, wording.say("deep_evidence_season"), outcome)
    if then is None or not (total.change and total.previous.value):
        wording.note("deep_no_season")
    elif then.growth() / (total.change / abs(total.previous.value)) >= SEASONAL:
        outcome.findings.append(
            wording.say("deep_seasonal", growth=_percent(wording, then.growth()))
        )
    else:
        outcome.ruled_out.append(
            wording.say("deep_not_seasonal", growth=_percent(wording, then.growth()))
        )


def check_related(inquiry: Inquiry, asked: Intent, found: Explanation, outcome: Outcome) -> None:
    """`asked` has the other metric. It is read inside the cause too, if there is one."""
    queries, windows, cause = inquiry.queries, found.whole.windows, found.cause
    wording = queries.wording
    intent = inquiry.prepared(windows.applied(asked))
    name = label = wording.measure(intent.measures[0])
    move = overall = _move(queries, intent, name, outcome)
    tables = queries.definitions.tables(intent.measures[0])
    inside = cause.filters if cause and cause.is_confirmed else ()
    if (
        cause
        and inside
        and all(queries.definitions.reaches(t, f.field) for t in tables for f in inside)
    ):
        label = wording.say(
            "deep_within", name=name, segment=ExplanationText(wording, found).label(cause.path)
        )
        narrowed = intent.model_copy(update={"filters": (*intent.filters, *inside)})
        move = _move(queries, narrowed, label, outcome)
    if move is None or overall is None:
        wording.note("deep_no_move", name=label)
        return
    scale = _scale(queries.scope, intent, windows) if found.whole.is_daily else 1
    growth, in_all = (each.growth(scale) for each in (move, overall))
    told = _percent(wording, growth)
    asides = [told if scale == 1 else wording.say("deep_a_day", growth=told)]
    if move is not overall:
        asides.append(wording.say("deep_overall", growth=_percent(wording, in_all)))
    course = wording.say("aside", main=move.ends, aside=wording.say("pause").join(asides))
    own, other = (queries.definitions.metric(each.measures[0]) for each in (found.intent, intent))
    part = cause.path[-1] if cause and move is not overall else found.whole.total
    before = (part.previous.value or 0) * found.whole.day_scale
    # Both as changes of the explained metric, which may have begun at zero.
    alike, change = abs(growth * before), abs((part.current.value or 0) - before)
    is_small = abs(growth) < (STEADY_AMOUNT if queries.definitions.is_amount(other) else STEADY)
    if is_small and (alike < ALONGSIDE * change or not change):
        outcome.ruled_out.append(capitalised(wording.say("deep_steady", name=label, course=course)))
        return
    outcome.findings.append(capitalised(wording.say("deep_moved", name=label, course=course)))
    if not is_small and alike > SUSPECT * change and not share_parts(own, other):
        outcome.actions.append(wording.say("deep_do_related", name=label))


def _scale(scope: Scope, intent: Intent, windows: Windows) -> float:
    """A longer period has a larger sum, which is no move."""
    is_sum = scope.definitions.is_additive(scope.definitions.metric(intent.measures[0]))
    return len(windows.previous.every) / len(windows.current.every) if is_sum else 1


def _move(queries: Queries, intent: Intent, title: str, outcome: Outcome) -> Move | None:
    plan, _, evidence = run_intent(queries, intent.model_copy(update={"groups": ()}))
    if not evidence.rows:
        return None
    before, now = (evidence.rows[0][plan.positions(role)[0]] for role in ("previous", "value"))
    if not (isinstance(before, int | float) and isinstance(now, int | float) and before):
        return None
    outcome.evidence.append((capitalised(title), evidence))
    form = plan.outputs[plan.positions("value")[0]].format
    ends = " → ".join(
        format_cell(figure, form, queries.wording.language) for figure in (before, now)
    )
    return Move(before, now, ends)


def _percent(wording: Wording, growth: float) -> str:
    return format_cell(round(growth, 3) + 0, "+percent", wording.language)
