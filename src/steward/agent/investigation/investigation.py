"""Runs a plan's steps, and sorts what each shows into findings, what is ruled out, and actions."""

from collections.abc import Callable

from steward.agent.analyses.attribution.answer import factors_for
from steward.agent.analyses.attribution.explain import Explanation
from steward.agent.analyses.attribution.leads import leads_in
from steward.agent.analyses.attribution.wording import ExplanationText
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.investigation.comparisons import check_related, check_season
from steward.agent.investigation.onset import FEWEST_DAYS, onset_of
from steward.agent.investigation.outcome import Outcome
from steward.agent.investigation.plan import Plan, Step, announce
from steward.agent.present.sentence import capitalised
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.periods import DAY

MINOR, MAJOR = 0.1, 0.6  # a factor's share of the change


class Investigation:
    """After the first step, all rest on the complete days alone."""

    def __init__(self, inquiry: Inquiry, plan: Plan, found: Explanation, scope: str) -> None:
        self._inquiry, self._queries, self._plan, self._scope = (
            inquiry,
            inquiry.queries,
            plan,
            scope,
        )
        self._asked, self._found = found, found.fair
        self._words = ExplanationText(self._queries.wording, self._found)
        cause = found.cause
        self._cause = cause if cause and cause.is_confirmed else None
        self._outcome = Outcome()

    def run(self) -> Outcome:
        asked, outcome = self._asked, self._outcome
        self._data()
        if asked.thin and not asked.complete:
            outcome.summary.append(self._say("not_run"))
            return outcome
        steps: dict[Step, Callable[[], None]] = {
            "season": lambda: check_season(self._queries, self._found, outcome),
            "factors": self._factors,
            "segments": self._segments,
            "timing": self._timing,
            "related": self._related,
        }
        for step in self._plan.steps(self._queries)[1:]:
            announce(self._queries, self._plan, step)
            steps[step]()
        if self._is_illusion():  # so there is nothing to act on but the data
            del outcome.actions[1:]
        return outcome

    def _data(self) -> None:
        asked, outcome, scope = self._asked, self._outcome, self._scope
        words = ExplanationText(self._queries.wording, asked)
        premise = capitalised(words.premise(self._plan.direction))
        lines = [words.warning(), words.complete_days(scope), premise, words.headline(scope)]
        outcome.summary += filter(None, [*lines, words.per_day()])
        outcome.evidence.append((self._say("evidence_periods"), asked.whole.evidence))
        if asked.complete:
            outcome.evidence.append((self._say("evidence_complete"), asked.complete.evidence))
            outcome.summary += [self._say("illusion")] * self._is_illusion()
            outcome.summary.append(self._say("rest_is_complete"))
        if asked.thin:
            outcome.actions.append(
                self._say("do_load", day=self._queries.wording.day(asked.thin[0]))
            )
        elif asked.whole.is_daily and not asked.whole.hides_days:
            outcome.ruled_out.append(self._say("not_missing"))

    def _is_illusion(self) -> bool:
        """Without the incomplete days, the change goes the other way."""
        return (self._asked.whole.total.change or 0) * (self._found.whole.total.change or 0) < 0

    def _factors(self) -> None:
        outcome, change = self._outcome, self._found.whole.total.change
        factors = factors_for(self._queries, self._found)
        outcome.factors = factors.found
        outcome.evidence += [(self._say("evidence_factors"), each) for each in factors.evidence]
        outcome.findings += filter(None, [self._words.factors(factors.found)])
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
        path = found.cause.path if found.cause else ()
        for depth, inside in enumerate(found.cause.inside if found.cause else (), 1):
            title = self._say("evidence_inside", segment=words.label(path[:depth]))
            outcome.evidence.append((title, inside.evidence))
        if not found.whole.total.change or found.whole.shape.kind == "other":
            return
        leading = {s.dimension for s in (*path, *(lead.segment for lead in leads_in(found.whole)))}
        if quiet := [label for name, label in found.whole.labels.items() if name not in leading]:
            outcome.ruled_out.append(
                self._say("not_dimensions", names=self._queries.wording.listed(quiet))
            )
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
        name, words = self._named(self._words.name), self._words
        if len(series) < FEWEST_DAYS or not found.is_daily:
            self._queries.wording.note("deep_no_days")
        elif onset := onset_of(series):
            day = self._queries.wording.day(onset.day)
            levels = {"before": words.value(onset.before), "after": words.value(onset.after)}
            self._outcome.findings.append(self._say("onset", name=name, day=day, **levels))
            self._outcome.actions.append(self._say("do_onset", day=day))
        else:
            self._outcome.findings.append(self._say("no_onset", name=name))

    def _related(self) -> None:
        for measure in self._plan.related:
            asked = self._plan.intent.model_copy(update={"measures": (measure,), "groups": ()})
            try:
                check_related(self._inquiry, asked, self._found, self._outcome)
            except Declined as declined:  # it is masked for this person
                self._queries.wording.notices.append(str(declined))

    def _named(self, name: str) -> str:
        if self._cause is None:
            return name
        return self._say("within", name=name, segment=self._words.label(self._cause.path))

    def _say(self, key: str, /, **parts: object) -> str:
        text = self._queries.wording.say(f"deep_{key}", **parts)
        return text if key == "within" else capitalised(text)
