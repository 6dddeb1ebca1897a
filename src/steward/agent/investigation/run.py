"""Runs a plan's steps, and sorts what each shows into findings, what is ruled out, and actions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from steward.agent.analyses.attribution.breakdown import Days, Windows
from steward.agent.analyses.attribution.breakdown_apart import values_by_day
from steward.agent.analyses.attribution.cause import leads_in
from steward.agent.analyses.attribution.factors import Factor
from steward.agent.analyses.attribution.present import ExplanationText
from steward.agent.analyses.attribution.run import (
    Explanation,
    empty_table,
    explain_change,
    factors_for,
    note_caveats,
)
from steward.agent.analyses.query.answer import Table
from steward.agent.investigation.onset import FEWEST_DAYS, onset_of
from steward.agent.investigation.plan import Plan, Step, have_common_part
from steward.agent.present.sentence import capitalised
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.intents import applied, prepared, run_intent
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import declared_grain, depends_on_period, has_moving_sets
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.asking import AskBack, Declined, NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.periods import DAY, Span, earlier
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

MINOR, MAJOR = 0.1, 0.6  # a factor's share of the change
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


@dataclass
class Outcome:
    """What an investigation has shown so far."""

    explanation: Explanation
    summary: list[str] = field(default_factory=list)  # any warning, then the change itself
    findings: list[str] = field(default_factory=list)
    ruled_out: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    evidence: list[tuple[str, Evidence]] = field(default_factory=list)  # with its title
    factors: tuple[Factor, ...] = ()
    rests_on_model: bool = False  # a model chose one of its tasks, or wrote some of it

    @property
    def has_complete_days(self) -> bool:
        return not self.explanation.thin or self.explanation.complete is not None


def investigate(queries: Queries, plan: Plan) -> Outcome | Table:
    """Runs the steps that need no model. With no rows, it returns the table that says why."""
    intent = applied(queries, plan.intent)
    plan.announce(queries.wording, "data")
    found = explain_change(queries, intent, by_segment="segments" in plan.steps)
    if found.whole.is_empty:
        return empty_table(queries, intent)
    outcome = _Steps(queries, plan, found).run()
    note_caveats(queries, found)
    queries.wording.note("deep_association")
    return outcome


class _Steps:
    """After the first step, all rest on the complete days alone."""

    def __init__(self, queries: Queries, plan: Plan, found: Explanation) -> None:
        self._queries, self._wording, self._plan = queries, queries.wording, plan
        self._asked, self._found = found, found.fair
        self._words = ExplanationText(self._wording, self._found)
        self._cause = found.cause if found.cause and found.cause.is_confirmed else None
        self._outcome = Outcome(found)

    def run(self) -> Outcome:
        outcome = self._outcome
        self._data()
        if not outcome.has_complete_days:
            outcome.summary.append(self._say("not_run"))
            return outcome
        steps: dict[Step, Callable[[], None]] = {
            "season": self._season,
            "factors": self._factors,
            "segments": self._segments,
            "timing": self._timing,
            "related": self._related,
        }
        for step in self._plan.steps:
            if step in steps:
                self._plan.announce(self._wording, step)
                steps[step]()
        if self._reverses_on_complete_days():  # so there is nothing to act on but the data
            del outcome.actions[1:]
        return outcome

    def _data(self) -> None:
        asked, outcome = self._asked, self._outcome
        scope = scope_of(self._wording, asked.whole.result)
        words = ExplanationText(self._wording, asked)
        premise = capitalised(words.premise(self._plan.task.premise))
        lines = [words.warning(), words.complete_days(scope), premise, words.headline(scope)]
        outcome.summary += filter(None, [*lines, words.per_day()])
        outcome.evidence.append((self._say("evidence_periods"), asked.whole.evidence))
        if asked.complete:
            outcome.evidence.append((self._say("evidence_complete"), asked.complete.evidence))
            if self._reverses_on_complete_days():
                outcome.summary.append(self._say("illusion"))
            outcome.summary.append(self._say("rest_is_complete"))
        if asked.thin:
            outcome.actions.append(self._say("do_load", day=self._wording.day(asked.thin[0])))
        elif asked.whole.is_daily and not asked.whole.hides_days:
            outcome.ruled_out.append(self._say("not_missing"))

    def _reverses_on_complete_days(self) -> bool:
        """Whether the change goes the other way without the incomplete days."""
        return (self._asked.whole.total.change or 0) * (self._found.whole.total.change or 0) < 0

    def _factors(self) -> None:
        outcome, change = self._outcome, self._found.whole.total.change
        factors = factors_for(self._queries, self._found)
        outcome.factors = factors.found
        outcome.evidence += [(self._say("evidence_factors"), each) for each in factors.evidence]
        if not factors.found:
            self._wording.note("deep_no_factors")
            return
        outcome.findings.append(self._words.factors(factors.found))
        for factor in factors.found:
            share = factor.effect / change if change else None
            if share is not None and share < MINOR:
                effect = self._words.change(factor.effect)
                outcome.ruled_out.append(self._say("not_factor", name=factor.label, effect=effect))
            elif share is not None and share > MAJOR and factor.name != "rate":
                outcome.actions.append(self._say("do_factor", name=factor.label))

    def _segments(self) -> None:
        found, outcome, words = self._found, self._outcome, self._words
        outcome.findings += filter(None, [words.cause(), words.segments()])
        for each in found.whole.more_evidence:
            outcome.evidence.append((self._say("evidence_periods"), each))
        path = found.cause.path if found.cause else ()
        for depth, inside in enumerate(found.cause.inside if found.cause else (), 1):
            title = self._say("evidence_inside", segment=words.label(path[:depth]))
            outcome.evidence += [(title, each) for each in (inside.evidence, *inside.more_evidence)]
        if not found.whole.total.change or found.whole.shape.kind == "other":
            return
        leading = {s.dimension for s in (*path, *(lead.segment for lead in leads_in(found.whole)))}
        if quiet := [label for name, label in found.whole.labels.items() if name not in leading]:
            outcome.ruled_out.append(self._say("not_dimensions", names=self._wording.listed(quiet)))
        if self._cause:
            outcome.actions.append(self._say("do_segment", segment=words.label(path)))
        elif found.cause and not found.cause.is_tested:
            outcome.actions.append(self._say("do_untested", segment=words.label(path)))
        else:
            outcome.actions.append(self._say("do_broad"))

    def _timing(self) -> None:
        found = self._cause.inside[-1] if self._cause else self._found.whole
        current, previous = found.windows
        # Across a gap between the periods, every change would look like a step.
        days = current.every + (previous.every if previous.end + DAY == current.start else [])
        series = {day: 0.0 for day in days if found.shape.is_amount and not found.hides_days}
        series |= {d: f.value for d, f in found.days.items() if d in days and f.value is not None}
        if not found.is_counted:
            series = self._days_apart(Days(min(days), max(days)))
        name, words = self._named(self._words.name), self._words
        if len(series) < FEWEST_DAYS or (found.is_counted and not found.is_daily):
            self._wording.note("deep_no_days")
        elif onset := onset_of(series):
            day = self._wording.day(onset.day)
            levels = {"before": words.value(onset.before), "after": words.value(onset.after)}
            self._outcome.findings.append(self._say("onset", name=name, day=day, **levels))
            self._outcome.actions.append(self._say("do_onset", day=day))
        else:
            self._outcome.findings.append(self._say("no_onset", name=name))

    def _days_apart(self, days: Days) -> dict[date, float]:
        """Returns each day's figure, or none if the measure has no figures by day."""
        intent, definitions = self._found.intent, self._queries.definitions
        measure = intent.measures[0]
        varies = depends_on_period(definitions, measure) or has_moving_sets(definitions, intent)
        if varies or declared_grain(definitions, measure) != "day":
            return {}
        series, evidence = values_by_day(self._queries, intent, days)
        self._outcome.evidence.append((capitalised(self._words.name), evidence))
        return series if 2 * len(series) > len(days.every) else {}

    def _season(self) -> None:
        try:
            _check_season(self._queries, self._found, self._outcome)
        except Declined as declined:  # that year may be hidden from this person
            self._wording.note("deep_season_declined", reason=str(declined))

    def _related(self) -> None:
        for measure in self._plan.task.related or ():
            asked = self._plan.intent.model_copy(update={"measures": (measure,), "groups": ()})
            try:
                _check_related(self._queries, asked, self._found, self._outcome)
            except (AskBack, Declined) as error:  # it is masked, or has no figure for these dates
                if (
                    isinstance(error, AskBack)
                    and error.key
                    and not isinstance(error, NotUnderstood)
                ):
                    raise
                name = self._wording.measure(measure)
                self._wording.note("deep_not_checked", name=name, reason=str(error))

    def _named(self, name: str) -> str:
        if self._cause is None:
            return name
        return self._say("within", name=name, segment=self._words.label(self._cause.path))

    def _say(self, key: str, /, **parts: object) -> str:
        text = self._wording.say(f"deep_{key}", **parts)
        return text if key == "within" else capitalised(text)


def _check_season(queries: Queries, found: Explanation, outcome: Outcome) -> None:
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


def _check_related(queries: Queries, asked: Intent, found: Explanation, outcome: Outcome) -> None:
    """Sets the measure of `asked` beside the change, inside the cause if there is one."""
    windows, cause = found.whole.windows, found.cause
    wording = queries.wording
    intent = prepared(queries, windows.applied(asked))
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
    if not is_small and alike > SUSPECT * change and not have_common_part(own, other):
        outcome.actions.append(wording.say("deep_do_related", name=label))


def _scale(scope: Scope, intent: Intent, windows: Windows) -> float:
    """Returns what evens out the periods' lengths, since a longer one has a larger sum."""
    is_sum = scope.definitions.adds_up_over_time(intent.measures[0])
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
