"""The last step of a plan: a model chooses further read-only tasks, each from the last result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from steward.agent.analyses.runner import Runner
from steward.agent.investigation.plan import Plan
from steward.agent.investigation.present import present_findings
from steward.agent.investigation.run import Outcome
from steward.agent.llm.loop.attempt import Attempt
from steward.agent.llm.loop.results import Found
from steward.agent.llm.loop.tools import Tools
from steward.agent.llm.session import ModelSession
from steward.agent.memory.recall import Recall
from steward.agent.parse.parser import Parser
from steward.agent.present.sentence import capitalised
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.asking import AskBack, Choices, Declined
from steward.agent.tasks.intent import Filter
from steward.agent.tasks.task import parts_of
from steward.agent.wording.wording import Wording
from steward.core.model import ModelUnavailable
from steward.policy.request import QueryFailed, Refused

ROLE = (
    "You are a data analyst who is finishing an investigation of why a measure changed. The first "
    "result holds what the standard steps found. Run the one task that would best confirm or rule "
    "out an explanation, read its result, and choose the next from it. Repeat nothing that is "
    "known. When more would add little, call write_answer with the results that matter and at "
    "most four sentences on what they mean. Claim no cause that they do not show."
)


@dataclass(frozen=True)
class ModelStep:
    model: ModelSession
    parser: Parser
    recall: Recall
    analyses: Runner

    def run(self, plan: Plan, outcome: Outcome) -> None:
        """Adds the model's results and its summary. A failure costs only what was still to come."""
        wording = self.parser.queries.wording
        plan.announce(wording, "model")
        # The briefing quotes the values that this text names, so it must name none.
        topic = wording.measure(plan.intent.measures[0].model_copy(update={"filters": ()}))
        tools = Tools(self.parser, self.recall, self.analyses, topic)
        attempt = Attempt(
            self.model, tools, role=ROLE, only=("run", "write_answer"), always_looks=True
        )
        request = self._request(tools, attempt, plan, outcome)
        try:
            with _without_consent_to_scan(wording):
                ending = attempt.run(request)
            failure = ending.failure
        except (AskBack, Declined, Refused, QueryFailed, UnknownName, ModelUnavailable) as error:
            cancel = wording.scope.question.cancel
            if cancel and cancel.is_set():
                raise
            failure = str(error) or wording.say("unknown_name")
        _, *results = attempt.results.found.values()
        if failure:
            tools.cite_names(failure)
            wording.note("deep_model_stopped", reason=failure)
        else:
            results = [found for found in results if found in ending.shown]
            # Text that rests on no result is a model's opinion.
            if ending.prose and ending.shown:
                tools.cite_names(ending.prose)
                outcome.summary.append(" ".join(ending.prose.split()))
                outcome.rests_on_model = True
                wording.note("deep_model_worded")
            elif not results:
                wording.note("deep_model_added_nothing")
        for found in results:
            _add_finding(outcome, found, wording)

    def _request(self, tools: Tools, attempt: Attempt, plan: Plan, outcome: Outcome) -> str:
        """Returns the model's first message: what is investigated, and the findings so far."""
        wording = tools.queries.wording
        _hide_personal_values(tools.queries, (plan.task, outcome.explanation.intent))
        findings = present_findings(plan, outcome, wording)
        # Its text has the sentences already, so its figures are those of the attribution.
        update = {
            "analysis": findings.analysis and findings.analysis["attribution"],
            "reading": plan.subject(wording),
        }
        told = attempt.add(plan.task, findings.model_copy(update=update))
        query = tools.placeholders.shown(plan.task.query, False)
        return f"The change: {query}\n{told}\nWrite in this language: {wording.language}."


def _hide_personal_values(queries: Queries, parts: object) -> None:
    """Gives a placeholder to each filter value of a PII column, since the findings name it."""
    definitions = queries.definitions
    for condition in parts_of(parts, Filter):
        reads = definitions.dimension(condition.field).reads
        if any(definitions.column_at(read).pii for read in reads):
            queries.keep_from_logs(map(str, condition.values))


def _add_finding(outcome: Outcome, found: Found, wording: Wording) -> None:
    answer = found.answer
    if not answer.evidence:  # the task asked back, as for its period
        wording.note("deep_not_checked", name=answer.reading, reason=answer.text)
        return
    text = " ".join(answer.text.splitlines())
    outcome.findings.append(wording.say("deep_model_chose", task=answer.reading, result=text))
    outcome.evidence += [(capitalised(answer.reading), each) for each in answer.evidence]
    outcome.rests_on_model = True
    wording.notices += (each for each in found.notices if each != wording.say("model_read"))


@contextmanager
def _without_consent_to_scan(wording: Wording) -> Iterator[None]:
    """A large scan that the person accepted was the plan's, and not one of the model's choosing."""
    choices = wording.choices
    wording.choices = Choices({k: label for k, label in choices.made.items() if k != "large_scan"})
    wording.choices.restore(choices.lasting())
    try:
        yield
    finally:
        wording.choices = choices
