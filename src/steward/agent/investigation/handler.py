"""Proposes an investigation, and runs it once the asker has approved it."""

from steward.agent.analyses.attribution.analysis import describe_change
from steward.agent.analyses.query.answer import present_table
from steward.agent.analyses.runner import Runner
from steward.agent.investigation.model_step import ModelStep
from steward.agent.investigation.plan import Investigate, Plan, plan_of
from steward.agent.investigation.present import present_findings, present_plan, report_files
from steward.agent.investigation.read import read_investigation
from steward.agent.investigation.run import Outcome, investigate
from steward.agent.llm.session import ModelSession
from steward.agent.memory.recall import Recall
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.task import Last
from steward.agent.tasks.thread import Context
from steward.agent.wording.wording import Wording


class Investigations:
    task_types = (Investigate,)

    def __init__(
        self,
        model: ModelSession | None,
        parser: Parser,
        recall: Recall,
        analyses: Runner,
        before: Context,
    ) -> None:
        # A model that may not see a result cannot choose the next task from it.
        self._model_step = None
        if model and model.settings.share_rows:
            self._model_step = ModelStep(model, parser, recall, analyses)
        self._before = before

    def read(self, message: Message, last: Last) -> Investigate | None:
        return read_investigation(message, last, self._model_step is not None)

    def describe(self, task: Investigate, wording: Wording) -> str:
        change = describe_change(task.query, task.premise, wording)
        parts = [wording.say(f"deep_reading_{task.decision or 'plan'}", change=change)]
        if task.related:
            names = wording.listed(map(wording.measure, task.related))
            parts.append(wording.say("deep_reading_related", names=names))
        if task.skipped:
            steps = wording.listed(wording.say(f"deep_doing_{step}") for step in task.skipped)
            parts.append(wording.say("deep_reading_skipped", steps=steps))
        return wording.say("pause").join(parts)

    def answer(self, task: Investigate, queries: Queries) -> Answer:
        wording = queries.wording
        if task.decision == "cancel":
            return wording.answer(wording.say("deep_cancelled"))
        if self._is_from_model(queries):
            task = task.model_copy(update={"decision": None})
        plan = plan_of(queries, task, self._model_step is not None)
        if task.decision == "run":
            answer = self._run(plan, queries)
        else:
            answer = present_plan(plan, wording, assumes_period=task.query.period is None)
        return answer.model_copy(update={"task": plan.task.to_json()})

    def _is_from_model(self, queries: Queries) -> bool:
        """Whether a model wrote the task, in this turn or before a question back."""
        pending = self._before.pending
        return bool(queries.tracer.model_calls or (pending and pending.asked.by_model))

    def _run(self, plan: Plan, queries: Queries) -> Answer:
        wording = queries.wording
        outcome = investigate(queries, plan)
        if not isinstance(outcome, Outcome):
            return present_table(outcome, wording)
        if self._model_step and "model" in plan.steps and outcome.has_complete_days:
            self._model_step.run(plan, outcome)
        answer = present_findings(plan, outcome, wording)
        return answer.model_copy(update={"files": report_files(plan, outcome, wording)})
