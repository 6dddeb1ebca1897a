"""Hands a message to the readers, and a task to the handler of its kind."""

from collections.abc import Sequence

from steward.agent.analyses.handler import Handler
from steward.agent.parse.message import Message
from steward.agent.present.chart_choice import with_asked_chart
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.task import Last, Task

UNATTENDED = "unattended"  # the rule that stops a command while its asker is away


class Runner:
    """The one way from a task to its answer, whoever made the task."""

    def __init__(self, handlers: Sequence[Handler], queries: Queries) -> None:
        self._handlers, self._queries = handlers, queries

    @property
    def task_types(self) -> tuple[type[Task], ...]:
        return tuple(kind for handler in self._handlers for kind in handler.task_types)

    def read(self, message: Message, last: Last) -> Task:
        """Returns the first handler's reading. Raises `NotUnderstood` if there is none."""
        for handler in self._handlers:
            if task := handler.read(message.copy(), last):
                return task
        raise LookupError("The last handler has to read a message, or say why it cannot.")

    def describe(self, task: Task) -> str:
        wording = self._queries.wording
        reading = self._handler_of(task).describe(task, wording)
        return wording.say(f"chart_as_{task.chart}", reading=reading) if task.chart else reading

    def run(self, task: Task) -> Answer:
        """Returns the answer, with the task that gives it again and that task in words."""
        question = self._queries.scope.question
        if question.unattended and task.is_command and not task.is_look_up:
            raise Declined(UNATTENDED, "")
        if question.allowed_tasks is not None and not isinstance(task, question.allowed_tasks):
            raise Declined("not_for_agents", self._queries.wording.say("not_for_agents"))
        choices = self._queries.wording.choices
        choices.restore(task.choices)
        self._queries.wording.readings.clear()  # they were about an earlier task
        answer = self._handler_of(task).answer(task, self._queries)
        if answer.reading:  # the handler ran another task in its place, such as a digest's
            return answer
        # A handler that has mended its task, as the person chose, says so in its answer.
        done = task.model_validate(answer.task) if answer.task else task
        answer, chart = with_asked_chart(self._queries.wording, answer, task)
        done = done.model_copy(update={"choices": choices.lasting(), "chart": chart})
        return answer.model_copy(update={"task": done.to_json(), "reading": self.describe(done)})

    def _handler_of(self, task: Task) -> Handler:
        return next(each for each in self._handlers if isinstance(task, each.task_types))
