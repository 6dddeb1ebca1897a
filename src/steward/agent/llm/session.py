"""The model for one question: every call is traced, counted and held to the budget."""

from collections.abc import Sequence
from dataclasses import replace

from steward.agent.queries.queries import Queries
from steward.core.errors import StewardError
from steward.core.model import BadModelReply, Completion, Message, ModelClient, ModelUnavailable
from steward.core.model.replies import Reply

LONGEST_ECHO = 2_000
_REPAIR = (
    "That reply cannot be used: {problem}. Reply again, briefly, with only the JSON asked for."
)


class OutOfBudget(ModelUnavailable):
    """This question has used its tokens or its time."""


class ModelSession:
    def __init__(self, client: ModelClient, queries: Queries) -> None:
        self._client, self._queries = client, queries
        self.settings = client.settings
        self._sent: set[str] = set()

    def complete(self, messages: Sequence[Message], kind: type[Reply]) -> Reply:
        """A malformed reply is sent back once. Raises `BadModelReply` if the second is too."""
        completion = self._call(messages, kind)
        try:
            return self._parsed(completion, kind)
        except BadModelReply as problem:
            if completion.ending == "declined":
                raise
            repair = [
                {"role": "assistant", "content": completion.text[:LONGEST_ECHO] or "{}"},
                {"role": "user", "content": _REPAIR.format(problem=problem)},
            ]
        return self._parsed(self._call([*messages, *repair], kind), kind)

    def _parsed(self, completion: Completion, kind: type[Reply]) -> Reply:
        try:
            return completion.parsed(kind)
        except BadModelReply as problem:
            self._queries.tracer.add("check", "malformed", ok=False, message=str(problem))
            raise

    def _call(self, messages: Sequence[Message], kind: type[Reply]) -> Completion:
        queries, budget = self._queries, self.settings.budget
        trace = queries.tracer.trace
        if queries.scope.question.cancel and queries.scope.question.cancel.is_set():
            raise StewardError(queries.wording.say("cancelled_by_you"))
        if trace.usage.tokens >= budget.tokens or queries.tracer.seconds >= budget.seconds:
            raise OutOfBudget(queries.wording.say("out_of_budget"))
        queries.tracer.model_calls += 1
        try:
            completion = self._client.complete(messages, kind)
        except ModelUnavailable as error:
            queries.tracer.add("prompt", kind.__name__, ok=False, message=str(error))
            raise
        queries.request = replace(queries.request, model=completion.model)
        trace.model, trace.usage = completion.model, trace.usage + completion.usage
        # Each call repeats the conversation so far, which the trace already has.
        new = [m for m in messages if m["role"] != "assistant" and m["content"] not in self._sent]
        self._sent.update(message["content"] for message in new)
        usage = completion.usage.model_dump()
        queries.tracer.add("prompt", kind.__name__, model=completion.model, messages=new, **usage)
        return completion
