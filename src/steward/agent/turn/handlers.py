"""Every kind of task, in the order in which its handler is offered a message."""

import inspect
from importlib import import_module
from typing import Any

from pydantic import TypeAdapter

from steward.agent.analyses.handler import Handler
from steward.agent.analyses.registry import ANALYSES
from steward.agent.tasks.task import Task, any_of

_PACKAGES = (
    "memory",
    "saved.recipe",
    "reference.explore",
    "reference.passages",
    "reference.glossary",
    "saved.schedule",
    "saved.dashboard",
    "investigation",
)


def _classes() -> list[Any]:
    found = []
    for package in _PACKAGES:
        name = f"steward.agent.{package}.handler"
        try:
            module = import_module(name)
        except ModuleNotFoundError as error:
            if error.name != name:
                raise
            continue
        found += [
            each
            for each in vars(module).values()
            if inspect.isclass(each) and each.__module__ == name and hasattr(each, "task_types")
        ]
    return found


_CLASSES = _classes()
TASKS: TypeAdapter[Task] = TypeAdapter(
    any_of(*(kind for each in (*_CLASSES, *ANALYSES) for kind in each.task_types))
)


def outer_handlers(**offered: Any) -> list[Handler]:
    return [
        each(**{name: offered[name] for name in inspect.signature(each).parameters})
        for each in _CLASSES
    ]
