"""Puts a recipe's parameters into a task as `{name}`, and values in their place when it runs."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel

from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.saved.recipe.spec import SLOT, Parameter, Recipe, Step, number_of
from steward.agent.saved.recipe.tasks import Argument
from steward.agent.saved.sentences import task_of
from steward.agent.saved.spec import SavedQuestion
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.frozen import Frozen
from steward.agent.tasks.intent import Filter
from steward.agent.tasks.period_specs import PeriodSpec
from steward.agent.tasks.task import Task, parts_of, with_parts
from steward.agent.tasks.thread import TaskJson
from steward.agent.wording.wording import Wording
from steward.catalog.words import fold, name_words


def filled_task(template: TaskJson, values: Mapping[str, Argument]) -> TaskJson:
    """Returns the task with these values. A slot that has none stays as it is."""

    def fill(part: Any) -> Any:
        slot = SLOT.fullmatch(part) if isinstance(part, str) else None
        return _as_json(values[slot[1]]) if slot and slot[1] in values else part

    return dict(_changed(template, fill))


def filled_words(step: Step, values: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(SLOT.sub(lambda slot: values[slot[1]], text) for text in step.ask)


def left_out(recipe: Recipe) -> set[str]:
    """Returns the parameters whose value the steps only ever leave out."""
    uses: dict[bool, set[str]] = {False: set(), True: set()}

    def note(part: Any) -> Any:
        if isinstance(part, dict) and "field" in part:
            uses[bool(part.get("negated"))].update(SLOT.findall(str(part.get("values"))))
        return part

    for step in recipe.steps:
        _changed(step.task, note)
    return uses[True] - uses[False]


def how_to_run(wording: Wording, recipe: Recipe) -> str:
    """Says how to give a recipe its values."""
    if not recipe.parameters:
        return wording.say("recipe_takes_none")
    excluded = left_out(recipe)
    slots = (
        wording.say("recipe_left_out", given=f"{name} = …") if name in excluded else f"{name} = …"
        for name in recipe.parameters
    )
    return wording.say("recipe_how", slots=", ".join(slots))


def template_of(task: Task, parameters: dict[str, Parameter]) -> TaskJson:
    """Returns the task with a slot for each text value and for its period, if it has just one.

    The new parameters are added to those given. Steps that name the same value share its slot.
    """

    def with_slots(condition: Filter) -> Filter:
        stem = "_".join(name_words(condition.field.name))
        values = (
            _slot(stem, Parameter(default=value), parameters) if isinstance(value, str) else value
            for value in condition.values
        )
        return condition.model_copy(update={"values": tuple(dict.fromkeys(values))})

    template = with_parts(task, Filter, lambda f: with_slots(f) if f.test == "in" else f).to_json()
    periods = _periods_in(task)
    if periods and set(periods) == set(_periods_in(periods[0])):
        slot = _slot("period", Parameter(kind="period", period=periods[0]), parameters)
        template, _ = _replaced(template, [_as_json(periods[0])], slot)
    return template


def with_tasks(parser: Parser, recipe: Recipe) -> Recipe:
    """Returns the recipe with a task for each step that has only words, as its owner reads them.

    A step stays as words if a parameter has no certain place in its task, as in `{name} by region`.
    """
    parameters = {
        name: _with_period(parser, each) if each.kind == "period" and not each.period else each
        for name, each in recipe.parameters.items()
    }
    defaults = {name: each.default for name, each in parameters.items()}
    steps = []
    for step in recipe.steps:
        if step.ask and not step.task:
            task = task_of(parser, question_of(recipe, step, defaults))
            if task and (template := _located(parser, task, step, parameters)):
                step = step.model_copy(update={"task": template, "choices": {}})
        steps.append(step)
    return recipe.model_copy(update={"parameters": parameters, "steps": tuple(steps)})


def question_of(recipe: Recipe, step: Step, values: Mapping[str, str]) -> SavedQuestion:
    messages = filled_words(step, values)
    return SavedQuestion(messages=messages, chosen=step.choices, language=recipe.language)


def _periods_in(whole: Frozen) -> list[PeriodSpec]:
    return [part for part in parts_of(whole, Frozen) if isinstance(part, PeriodSpec)]


def _with_period(parser: Parser, parameter: Parameter) -> Parameter:
    message = Message(parser, parameter.default)
    try:
        period = message.take_period()
    except AskBack:
        return parameter
    return parameter.model_copy(update={"period": period if message.is_spent else None})


def _located(
    parser: Parser, task: Task, step: Step, parameters: Mapping[str, Parameter]
) -> TaskJson | None:
    """Returns the task with a slot wherever a default stands, or None if that could be chance."""
    template = task.to_json()
    for name in dict.fromkeys(SLOT.findall(" ".join(step.ask))):
        parameter = parameters[name]
        meanings: list[Any] = []
        if parameter.kind == "number":
            meanings = [number_of(parameter.default)]
        elif parameter.period:
            meanings = [_as_json(parameter.period)]
        elif parameter.kind == "value":
            tokens = Message(parser, parameter.default).tokens(search=True)
            values = tokens[0].values if len(tokens) == 1 else ()
            meanings = [each for value in values for each in value.values]
        template, places = _replaced(template, meanings, f"{{{name}}}")
        if places != 1:
            return None
    return template


def _slot(stem: str, new: Parameter, parameters: dict[str, Parameter]) -> str:
    for name, each in parameters.items():
        # Spellings of one value share a slot, so that a run with another value replaces them all.
        is_same = (
            each.period == new.period if new.period else fold(each.default) == fold(new.default)
        )
        if each.kind == new.kind and is_same:
            return f"{{{name}}}"
    names = (stem, *(f"{stem}_{number}" for number in range(2, len(parameters) + 2)))
    name = next(name for name in names if name not in parameters)
    parameters[name] = new
    return f"{{{name}}}"


def _replaced(template: TaskJson, meanings: list[Any], slot: str) -> tuple[TaskJson, int]:
    """Returns the task with the slot in place of these, and the number of such places."""
    places = 0

    def replace(part: Any) -> Any:
        nonlocal places
        if isinstance(part, bool) or part not in meanings:
            return part
        places += 1
        return slot

    return dict(_changed(template, replace)), places


def _changed(part: Any, change: Callable[[Any], Any]) -> Any:
    """Applies `change` to JSON from the outside in, and not inside what it has changed."""
    if (changed := change(part)) is not part:
        return changed
    if isinstance(part, dict):
        return {key: _changed(value, change) for key, value in part.items()}
    return [_changed(item, change) for item in part] if isinstance(part, list) else part


def _as_json(value: Argument) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True)
    return value
