"""What of a saved task or a dashboard's name a person may be shown, before any of it runs."""

from collections.abc import Iterable

from pydantic import BaseModel

from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.tokens import Value
from steward.agent.scope.definitions import UnknownName
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Field, Figures, Filter, Measure
from steward.agent.tasks.task import Task, parts_of, with_parts
from steward.catalog.view import MAX_TABLES_CHECKED


def visible_filters(parser: Parser, filters: Iterable[Filter]) -> tuple[Filter, ...]:
    """Returns them with only the values in the viewer's rows, which selects the same rows for them.

    Raises `UnknownName` if a field is hidden or masked, or no wanted value is left.
    """
    finder, seen = parser.finder, []
    for condition in filters:
        if not finder.is_clear(condition.field):
            raise UnknownName
        if condition.test != "in":
            seen.append(condition)
        elif found := finder.confirmed(Value(condition.field, condition.values)):
            seen.append(condition.model_copy(update={"values": found.values}))
        elif not condition.negated:
            raise UnknownName
    return tuple(seen)


def visible_task(parser: Parser, task: Task) -> Task:
    """Returns the task with only visible filter values. Raises `UnknownName` if it needs more."""
    definitions = parser.queries.definitions

    def with_visible_filters(part: BaseModel) -> BaseModel:
        update: dict[str, object] = {}
        for name, value in part:
            if isinstance(value, tuple) and value and isinstance(value[0], Filter):
                update[name] = visible_filters(parser, value)
            elif isinstance(value, Filter):
                if not (seen := visible_filters(parser, [value])):
                    raise UnknownName
                update[name] = seen[0]
        return part.model_copy(update=update)

    for field in parts_of(task, Field):
        definitions.dimension(field)
    for measure in parts_of(task, Measure):
        definitions.aggregates(measure)
    for figures in parts_of(task, Figures):
        if figures.rows_of:
            definitions.table(figures.rows_of)
    return with_parts(task, BaseModel, with_visible_filters)


def is_plain_to(parser: Parser, text: str) -> bool:
    """Whether every word is one that the viewer could ask about. Free text may quote anything."""
    return not Message(parser, text).tokens().of_kind("unknown", "number")


def sees_every_value(scope: Scope) -> bool:
    if not scope.view.sees_everything():
        return False
    tables = map(scope.access.table, scope.view.table_names(MAX_TABLES_CHECKED))
    return all(
        not each.min_group_size
        and all(scope.access.sees_clear(each.table.name, c.name) for c in each.table.columns)
        for each in filter(None, tables)
    )


def cite_name(parser: Parser, name: str) -> None:
    """Cites what a name mentions, so that the audience rule covers it."""
    meanings, wording = parser.meanings, parser.queries.wording
    for token in Message(parser, name).tokens().of_kind("name", "value"):
        for value in token.values[:1]:
            wording.field(value.field)
        for measure in meanings.metrics(token)[:1]:
            wording.measure(measure)
        for _, field in meanings.groups(token)[:1]:
            wording.field(field)
