"""Runs one attempt, or several where one is not enough, and makes the answer."""

from collections.abc import Sequence
from contextlib import suppress

from sqlglot import exp

from steward.agent.documents.shelf import model_may_read
from steward.agent.llm.documents_tool import INSTRUCTIONS as PROSE
from steward.agent.llm.loop import voting
from steward.agent.llm.loop.attempt import Attempt, Outcome, prose_faults
from steward.agent.llm.loop.calls import APPROACHES, INSTRUCTIONS, RECIPE, AskUser
from steward.agent.llm.loop.reply import answer_found, cite_names
from steward.agent.llm.loop.results import Found, Results
from steward.agent.llm.loop.tools import Tools
from steward.agent.llm.session import ModelSession, OutOfBudget
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack
from steward.agent.tasks.thread import Asked, Earlier
from steward.core.model import Message

MAX_READINGS = 3
LONGEST_LABEL = 70


class Harness:
    def __init__(self, model: ModelSession, tools: Tools, earlier: Sequence[Earlier]) -> None:
        self._model, self._tools, self._earlier = model, tools, earlier
        self._queries = tools.queries

    def answer(self, asked: Asked, question: str) -> Answer | None:
        """None if no attempt found a result. Raises `AskBack` if the person has to choose."""
        queries, settings = self._queries, self._model.settings
        if asked.candidates:
            return self._chosen(asked)
        first = self._attempt(question, 1)
        if first.asked:
            raise self._ask(asked, first.asked)
        allowed = 1 if settings.voting == "never" else settings.budget.attempts
        is_sure = first.is_clean and settings.voting != "always" and not self._is_weighty(first)
        if first.found and (is_sure or allowed == 1):
            return answer_found(self._tools, first.found, first.prose)
        outcomes = [first]
        with suppress(OutOfBudget):
            while len(outcomes) < allowed and not voting.is_settled(outcomes, allowed):
                outcomes.append(self._attempt(question, len(outcomes) + 1))
        groups, won = voting.grouped(outcomes), voting.winner(outcomes)
        queries.tracer.add(
            "vote", "result", ok=bool(won), votes=[*map(len, groups)], of=len(outcomes)
        )
        if won and won.found:
            vote = queries.wording.say("step_voted", votes=len(groups[0]), attempts=len(outcomes))
            return answer_found(self._tools, won.found, won.prose, vote)
        leading = [group[0].found for group in groups[:MAX_READINGS] if group[0].found]
        readings = [found for found in leading if not found.quoted]
        if not readings:
            return None
        asked.candidates = {self._label(n, found): found.sql for n, found in enumerate(readings, 1)}
        return self._chosen(asked)

    def _attempt(self, question: str, number: int) -> Outcome:
        queries = self._queries
        if queries.scope.question.progress:
            queries.scope.question.progress(queries.wording.say("attempt", number=number))
        queries.tracer.attempt = number
        try:
            attempt = Attempt(self._model, self._tools, self._earlier)
            return attempt.run(self._opening(question, APPROACHES[number - 1]))
        finally:
            queries.tracer.attempt = 0

    def _opening(self, question: str, approach: str) -> list[Message]:
        """What changes least comes first, so that a server can reuse its work on it."""
        view, briefing = self._queries.view, self._tools.briefing
        is_of_use = {RECIPE: bool(view.metrics()), PROSE: model_may_read(self._queries.wording)}
        rules = INSTRUCTIONS.format(
            more_tools="".join(f"{tool}\n" for tool in is_of_use if is_of_use[tool]),
            dialect=view.dialect,
            week_start=view.conventions.week_start.title(),
            zone=view.conventions.timezone,
        )
        particulars = briefing.particulars(self._tools.demands, self._earlier)
        return [
            {"role": "system", "content": f"{rules}\n\n{briefing.schema(for_sql=True)}"},
            {"role": "user", "content": f"{particulars}\n\n{question}\n{approach}".strip()},
        ]

    def _is_weighty(self, outcome: Outcome) -> bool:
        """A model's own arithmetic on money is worth a second opinion."""
        reads = outcome.found.result.reads if outcome.found and outcome.found.result else {}
        definitions = self._queries.definitions
        return any(
            node.name in reads.get(node.table, ())
            for metric in self._queries.view.metrics()
            if metric.format == "currency"
            for node in definitions.tree(metric.sql).find_all(exp.Column)
        )

    def _ask(self, asked: Asked, call: AskUser) -> AskBack:
        options = [" ".join(o.split())[:LONGEST_LABEL] for o in call.options[:MAX_OPTIONS]]
        cite_names(self._tools, " ".join([call.question, *options]))
        questions = {option: f"{asked.text} ({option})" for option in options if option}
        return AskBack(" ".join(call.question.split()), questions=questions, is_open=True)

    def _label(self, number: int, found: Found) -> str:
        plan = " ".join(found.plan.split())
        is_fit = plan and not prose_faults(plan, [self._queries.request.question])
        label = plan if is_fit else ", ".join(found.evidence.columns)
        return f"{number}. {label}"[:LONGEST_LABEL]

    def _chosen(self, asked: Asked) -> Answer | None:
        """No figure is shown before the person has picked a reading."""
        queries, candidates = self._queries, asked.candidates
        wording = queries.wording
        for label, sql in candidates.items():
            cite_names(self._tools, f"{label} {sql}")
            wording.note("reading", label=label, sql=" ".join(sql.split()))
        text = wording.say("which_reading" if len(candidates) > 1 else "one_reading")
        sql = wording.choices.pick("reading", text, candidates, confirm=True)
        wording.notices.clear()
        results = Results(queries.scope, ())
        self._tools.sql("", sql, results)
        found = next(iter(results.found.values()), None)
        return answer_found(self._tools, found, "", wording.say("step_chosen")) if found else None
