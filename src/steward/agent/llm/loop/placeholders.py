"""Keeps values from a model behind placeholders, and puts them back as data."""

import json
import re
from typing import Any

from sqlglot import exp

from steward.agent.llm.loop.manual import as_in_manual
from steward.agent.queries.queries import Queries
from steward.agent.review.statement import Statement
from steward.agent.tasks.intent import Field, Filter, Scalar
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Task, with_parts
from steward.policy.pii.replacing import replace_values

_PLACEHOLDER = re.compile(r"<[A-Z_]+_\d+>")
# The fields of tasks that hold the warehouse's values outside any filter.
_VALUE_FIELDS = ("control", "variants", "values", "containing")


class Placeholders:
    """Those of the question's personal data, and those of the earlier tasks that are shown."""

    def __init__(self, queries: Queries) -> None:
        self._queries = queries
        self._shares = queries.scope.settings.model.share_rows
        self._hidden: dict[str, Scalar] = {}
        self._tested: dict[str, Field] = {}  # the field that a hidden value is of

    def shown(self, task: Task, has_pii: bool) -> str:
        """Returns a task's JSON, without the values that a model may not be told."""
        task = as_in_manual(task)
        task = with_parts(task, Filter, lambda each: self._without_values(each, has_pii))
        if has_pii or not self._shares:
            task = with_parts(task, Task, self._without_own_values)
        task = with_parts(task, Sql, lambda each: self._without_statement(each, has_pii))
        return self._queries.protected(json.dumps(task.to_json(), ensure_ascii=False))

    def hidden_in(self, text: str) -> str:
        """Returns a text for the model, with a placeholder for each value that it was not told."""
        names = {str(value): name for name, value in self._hidden.items() if value != ""}
        return self._queries.protected(replace_values(text, names, whole_words=True))

    def in_json(self, given: Any) -> Any:
        """Returns the JSON with each placeholder's value in its place."""
        if isinstance(given, dict):
            return {key: self.in_json(value) for key, value in given.items()}
        if isinstance(given, list):
            return list(map(self.in_json, given))
        if isinstance(given, str):
            return self._value(given) if _PLACEHOLDER.fullmatch(given) else self.in_text(given)
        return given

    def in_text(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: str(self._value(found[0])), text)

    def in_sql(self, sql: str) -> str:
        """Each value goes back in as part of a literal, never as SQL text."""
        view = self._queries.view
        statement = Statement.parsed(sql, view) if self.in_text(sql) != sql else None
        if statement is None:
            return sql
        for literal in statement.tree.find_all(exp.Literal):
            if literal.is_string:
                literal.set("this", self.in_text(literal.name))
        return statement.tree.sql(view.dialect)

    def _value(self, placeholder: str) -> Scalar:
        """Returns its value, which from now on is kept from the logs if it is personal."""
        if field := self._tested.get(placeholder):
            value = self._hidden[placeholder]
            if self._queries.protected(str(value)) == str(value):
                self._queries.protect_values([Filter(field=field, values=(value,))])
        known = self._hidden | {
            name.strip("'"): value[1:-1] if name.startswith("'") else value
            for name, value in self._queries.request.placeholders.items()
        }
        return known.get(placeholder, placeholder)

    def _hide(self, value: Scalar) -> str:
        placeholder = f"<VALUE_{len(self._hidden) + 1}>"
        self._hidden[placeholder] = value
        return placeholder

    def _without_values(self, condition: Filter, has_pii: bool) -> Filter:
        is_personal = self._queries.definitions.is_personal(condition.field)
        if self._shares and not (has_pii or is_personal):
            return condition
        placeholders = tuple(map(self._hide, condition.values))
        self._tested |= dict.fromkeys(placeholders, condition.field)
        return condition.model_copy(update={"values": placeholders})

    def _without_own_values(self, task: Task) -> Task:
        def hidden(given: Any) -> Any:
            if isinstance(given, dict):
                return {name: hidden(each) for name, each in given.items()}
            if isinstance(given, tuple):
                return tuple(map(hidden, given))
            return self._hide(given) if isinstance(given, str) and given else given

        update = {name: hidden(value) for name, value in task if name in _VALUE_FIELDS}
        return task.model_copy(update=update)

    def _without_statement(self, task: Sql, has_pii: bool) -> Sql:
        """A statement's literals cannot be told apart, so one that may be personal hides it all."""
        statement = Statement.parsed(task.sql, self._queries.view)
        tests = statement.conditions() if statement else ()
        tested = (origin for test in tests if statement for origin in statement.origins(test))
        if has_pii or statement is None or any(origin.column.pii for origin in tested):
            return task.model_copy(update={"sql": "(withheld)"})
        return task if self._shares else task.model_copy(update={"sql": self._hide(task.sql)})
