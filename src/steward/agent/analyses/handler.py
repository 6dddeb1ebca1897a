"""What Steward needs to know of each kind of task: how to read it, name it and answer it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from steward.agent.parse.message import Message
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.wording import Wording

T = TypeVar("T", bound=Task)
R = TypeVar("R")


class Handler(Protocol):
    """Reads and answers one or more kinds of task."""

    @property
    def task_types(self) -> tuple[type[Task], ...]: ...

    def read(self, message: Message, last: Last, /) -> Task | None:
        """Returns the task that the message asks for, or None if it asks for none of its kinds.

        It raises `NotUnderstood` if the message does ask for one, but holds a word that sets
        nothing. It stores nothing and fetches no figures. The message is its own copy.
        """

    def describe(self, task: Any, wording: Wording, /) -> str:
        """Returns the task in a few words, with every part that it has. No full stop ends them."""

    def answer(self, task: Any, queries: Queries, /) -> Answer: ...


@dataclass(frozen=True)
class Analysis(Generic[T, R]):
    """A handler whose task only reads data. Only `read` sees words, and only `run` sees rows."""

    task_type: type[T]
    read: Callable[[Message, Last], T | None]
    describe: Callable[[T, Wording], str]
    run: Callable[[T, Queries], R]
    present: Callable[[R, Wording], Answer]

    @property
    def task_types(self) -> tuple[type[Task], ...]:
        return (self.task_type,)

    def answer(self, task: T, queries: Queries) -> Answer:
        return self.present(self.run(task, queries), queries.wording)
