"""Runs a plan's steps, and sorts what each shows into findings, what is ruled out, and actions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from steward.agent.analyses.attribution.answer import factors_for
from steward.agent.analyses.attribution.explain import Explanation
from steward.agent.analyses.attribution.factors import Factor
from steward.agent.analyses.attribution.leads import leads_in
from steward.agent.analyses.attribution.wording import Wording
from steward.agent.analyses.deep.onset import onset_of
from steward.agent.analyses.deep.plan import Plan, Step
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.answer import Evidence
from steward.agent.asking import Declined
from steward.agent.intent import Intent, Measure, Span
from steward.agent.periods import DAY, earlier
from steward.agent.reply.cells import format_cell
from steward.agent.reply.sentence import capitalised
from steward.agent.workflow import run_intent

SEASONAL = 0.5  # of this year's relative change, that last year's must reach
STEADY = 0.05  # a relative change under this is none
MINOR, MAJOR = 0.1, 0.6  # a factor's share of the change


@dataclass
class Outcome:
    findings: list[str] = field(default_factory=list)
    ruled_out: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    evidence: list[tuple[str, Evidence]] = field(default_factory=list)
    factors: tuple[Factor, ...] = ()


class Investigation:
    """After the first step, all rest on the complete days alone."""

    def __init__(self, inquiry: Inquiry, plan: Plan, found: Explanation, scope: str) -> None:
        self._inquiry, self._work, self._plan, self._scope = inquiry, inquiry.work, plan, scope
        self._asked, self._found = found, found.fair
        self._words = Wording(self._work, self._found)
        cause = found.cause
        self._cause = cause if cause and cause.is_confirmed else None
        self._outcome = Outcome()

    def run(self) -> Outcome:
        steps: dict[Step, Callable[[], None]] = {
            "data": self._data,
            "season": self._season,
            "factors": self._factors,
            "segments": self._segments,
            "timing": self._timing,
            "related": self._related,
        }
        has_days = self._asked.complete or not self._asked.thin
        for step in self._plan.steps(self._work) if has_days else ["data"]:
            steps[step]()
        return self._outcome

    def _data(self) -> None:
        asked, outcome, scope = self._asked, self._outcome, self._scope
        words = Wording(self._work, asked)
        premise = capitalised(words.premise(self._plan.direction))
        lines = [words.warning(), words.complete_days(scope), premise, words.headline(scope)]
        outcome.findings += filter(None, [*lines, words.per_day()])
        outcome.evidence.append((self._say("evidence_periods"), asked.whole.evidence))
        if asked.complete:
            outcome.evidence.append((self._say("evidence_complete"), asked.complete.evidence))
            outcome.findings.append(self._say("rest_is_complete"))
        if asked.thin:
            outcome.actions.append(self._say("do_load", day=self._work.naming.day(asked.thin[0])))
        elif not asked.whole.hides_days:
            outcome.ruled_out.append(self._say("not_missing"))

    def _season(self) -> None:
        found, outcome = self._found, self._outcome
        windows, total = found.whole.windows, found.whole.total
        # Whole weeks keep the weekdays; whole months keep the calendar.
        is_months = windows.current.start.day == 1 == (windows.current.end + DAY).day
        back = Span(unit="year") if is_months else Span(unit="week", count=52)
        period, before = (earlier(days.period, back) for days in windows)
        intent = found.intent.model_copy(update={"period": period, "compare": before})
        then = self._compared(intent, self._say("evidence_season")).get("growth")
        if then is None or not (total.change and total.previous.value):
            self._work.note("deep_no_season")
            return
        growth = format_cell(then, "+percent", self._work.naming.language)
        if then / (total.change / abs(total.previous.value)) >= SEASONAL:
            outcome.findings.append(self._say("seasonal", growth=growth))
        else:
            outcome.ruled_out.append(self._say("not_seasonal", growth=growth))

    def _factors(self) -> None:
        outcome, change = self._outcome, self._found.whole.total.change
        factors = factors_for(self._work, self._found)
        outcome.factors = factors.found
        outcome.evidence += [(self._say("evidence_factors"), each) for each in factors.evidence]
        outcome.findings += filter(None, [self._words.factors(factors.found)])
        for factor in factors.found:
            share = factor.effect / change if change else None
            if share is not None and share < MINOR:
                effect = self._words.change(factor.effect)
                outcome.ruled_out.append(self._say("not_factor", name=factor.label, effect=effect))
            elif share is not None and share > MAJOR:
                outcome.actions.append(self._say("do_factor", name=factor.label))

    def _segments(self) -> None:
        found, outcome, words = self._found, self._outcome, self._words
        outcome.findings += filter(None, [words.segments(), words.cause()])
        path = found.cause.path if found.cause else ()
        for depth, inside in enumerate(found.cause.inside if found.cause else (), 1):
            title = self._say("evidence_inside", segment=words.label(path[:depth]))
            outcome.evidence.append((title, inside.evidence))
        if not found.whole.total.change or found.whole.shape.kind == "other":
            return
        leading = {s.dimension for s in (*path, *(lead.segment for lead in leads_in(found.whole)))}
        if quiet := [label for name, label in found.whole.labels.items() if name not in leading]:
            outcome.ruled_out.append(
                self._say("not_dimensions", names=self._work.naming.listed(quiet))
            )
        if self._cause:
            outcome.actions.append(self._say("do_segment", segment=words.label(path)))
        else:
            outcome.actions.append(self._say("do_broad"))

    def _timing(self) -> None:
        found = self._cause.inside[-1] if self._cause else self._found.whole
        current, previous = found.windows
        # Across a gap between the periods, every change would look like a step.
        days = current.every + (previous.every if previous.end + DAY == current.start else [])
        series = {day: 0.0 for day in days if found.shape.is_amount and not found.hides_days}
        series |= {d: f.value for d, f in found.days.items() if d in days and f.value is not None}
        name, words = self._named(self._words.name), self._words
        if onset := onset_of(series):
            day = self._work.naming.day(onset.day)
            levels = {"before": words.value(onset.before), "after": words.value(onset.after)}
            self._outcome.findings.append(self._say("onset", name=name, day=day, **levels))
            self._outcome.actions.append(self._say("do_onset", day=day))
        else:
            self._outcome.findings.append(self._say("no_onset", name=name))

    def _related(self) -> None:
        for measure in self._plan.related:
            try:
                self._check(measure)
            except Declined as declined:  # it is masked for this person
                self._work.notices.append(str(declined))

    def _check(self, measure: Measure) -> None:
        work, outcome = self._work, self._outcome
        inside = self._cause.filters if self._cause else ()
        tables = work.definitions.tables(measure)
        is_inside = all(work.definitions.reaches(t, each.field) for t in tables for each in inside)
        filters = (*self._plan.intent.filters, *(inside if is_inside else ()))
        intent = self._plan.intent.model_copy(
            update={"measures": (measure,), "groups": (), "filters": filters}
        )
        intent = self._inquiry.prepared(self._found.whole.windows.applied(intent))
        name = work.naming.measure(intent.measures[0])
        name = self._named(name) if is_inside else name
        growth = self._compared(intent, capitalised(name)).get("growth")
        if growth is not None:
            told = {"name": name, "growth": format_cell(growth, "+percent", work.naming.language)}
            if abs(growth) < STEADY:
                outcome.ruled_out.append(self._say("steady", **told))
            else:
                outcome.findings.append(self._say("moved", **told))

    def _compared(self, intent: Intent, title: str) -> dict[str, Any]:
        plan, _, evidence = run_intent(self._work, intent.model_copy(update={"groups": ()}))
        self._outcome.evidence.append((title, evidence))
        row = evidence.rows[0] if evidence.rows else ()
        return {output.role: cell for output, cell in zip(plan.outputs, row, strict=False)}

    def _named(self, name: str) -> str:
        if self._cause is None:
            return name
        return self._say("within", name=name, segment=self._words.label(self._cause.path))

    def _say(self, key: str, /, **parts: object) -> str:
        text = self._work.say(f"deep_{key}", **parts)
        return text if key == "within" else capitalised(text)
