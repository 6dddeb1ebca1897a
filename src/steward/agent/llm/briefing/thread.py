"""What a model's question may build on: the thread so far, and the asker's saved work."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from steward.agent.saved.stores import Stores
from steward.agent.tasks.task import Task
from steward.agent.tasks.thread import Earlier


class Thread(NamedTuple):
    question: str = ""  # the previous one, with placeholders for personal data
    tasks: tuple[Task, ...] = ()  # the last ones
    results: Sequence[Earlier] = ()
    sources: Mapping[str, Sequence[str]] = {}  # of the last answer
    stores: Stores | None = None
