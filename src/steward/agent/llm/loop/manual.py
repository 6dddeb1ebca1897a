"""The tasks as a model is told of them, derived from their types and docstrings."""

import json
from collections.abc import Collection
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import SkipJsonSchema

from steward.agent.analyses.registry import CatalogTask
from steward.agent.tasks.intent import Scalar
from steward.agent.tasks.period_specs import PeriodSpec, Simple
from steward.agent.tasks.periods import Unit
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Task, any_of, with_parts

JsonSchema = dict[str, Any]

GUIDE = """\
A task is JSON of one of the types below. A field with ? or a default may be left out. A Field or \
a Measure is always an object, never a bare name. Keep a period relative where the person's is, \
and give fixed dates for a named year or an event. A Query's result has its grain first, then its \
groups, then its measures, each named as in the task; a measure's further columns end in _share, \
_previous, _change or _growth. Its rows come in order of time, or else largest first.

Examples, for a catalog that has the metric collected and the dimension branch:
- "how did each branch do last month, the best 3": {"kind": "query", "measures": [{"metric": \
"collected"}], "groups": [{"name": "branch"}], "period": {"unit": "month", "offset": -1}, \
"ranking": {"limit": 3}}
- "weekly, leaving out Leeds, for 1 to 20 May 2021, against a year before": {"kind": "query", \
"measures": [{"metric": "collected"}], "grain": "week", "filters": [{"field": {"name": "branch"}, \
"values": ["Leeds"], "negated": true}], "period": {"start": "2021-05-01", "end": "2021-05-20"}, \
"compare": {"unit": "year"}}
- "typical loan length of late": {"kind": "query", "measures": [{"function": "median", "of": \
{"table": "loans", "name": "days"}}], "period": {"last": 30, "unit": "day"}}"""

# Unions that many fields share. Each is spelt out once.
_ALIASES: dict[str, Any] = {
    "AnyAnalysis": CatalogTask,
    "When": PeriodSpec,
    "PlainWhen": Simple,
    "Unit": Unit,
    "Value": Scalar,
}
_PLAIN = {"integer": "int", "boolean": "bool"}


def offered(task_types: tuple[type[Task], ...]) -> tuple[type[Task], ...]:
    """Returns the tasks that a model may give. Its SQL has a tool of its own, with checks."""
    return tuple(kind for kind in task_types if kind is not Sql)


def as_in_manual(task: Task, keep: Collection[str] = ()) -> Task:
    """Returns the task without the fields that only Steward sets, such as the person's choices."""

    def reset(part: Task) -> Task:
        defaults = {
            name: field.get_default(call_default_factory=True)
            for name, field in type(part).model_fields.items()
            if SkipJsonSchema in map(type, field.metadata) and name not in keep
        }
        return part.model_copy(update=defaults)

    return with_parts(task, Task, reset)


@cache
def adapter_of(kinds: tuple[type[Task], ...]) -> TypeAdapter[Task]:
    """Returns what reads JSON as a task of one of these kinds."""
    return TypeAdapter(any_of(*kinds) if len(kinds) > 1 else kinds[0])


@cache
def manual_of(task_types: tuple[type[Task], ...]) -> str:
    """Returns each task and each of their parts once, in a notation like TypeScript's."""
    kinds = offered(task_types)
    types = TypeAdapter(tuple[*kinds]).json_schema()["$defs"]  # type: ignore[valid-type]
    commands = {_kind(kind) for kind in kinds if kind.is_command}
    notation = _Notation()
    tasks: list[str] = []
    parts: list[str] = []
    for name, schema in types.items():
        kind = schema.get("properties", {}).get("kind", {}).get("const")
        if kind == _kind(Sql):
            continue
        entry = f"{name} = {notation.of(schema)}"
        about = " ".join(schema.get("description", "").split())
        if kind in commands:
            about = f"A command. {about}"
        is_task = kind in map(_kind, kinds)
        (tasks if is_task else parts).append(f"{entry}\n  {about}".rstrip())
    return "\n".join([GUIDE, "", "Tasks:", *tasks, "", "Their parts:", *notation.used(), *parts])


def _kind(task_type: type[Task]) -> str:
    return str(task_type.model_fields["kind"].default)


class _Notation:
    """Writes a JSON Schema as a type."""

    def __init__(self) -> None:
        self._used: dict[str, list[str]] = {}
        self._aliases = {
            name: self._members(TypeAdapter(union).json_schema())
            for name, union in _ALIASES.items()
        }

    def used(self) -> list[str]:
        """Returns the definitions of the aliases that have been written."""
        return [f"{name} = {' | '.join(members)}" for name, members in self._used.items()]

    def of(self, schema: JsonSchema) -> str:
        members = self._members(schema)
        for name, aliased in self._aliases.items():
            if len(aliased) > 1 and set(aliased) <= set(members):
                self._used[name] = aliased
                members = [*(each for each in members if each not in aliased), name]
        return " | ".join(members)

    def _members(self, schema: JsonSchema) -> list[str]:
        if union := schema.get("anyOf") or schema.get("oneOf"):
            members = (member for each in union for member in self._members(each))
            return [each for each in dict.fromkeys(members) if each not in ("null", Sql.__name__)]
        if "$ref" in schema:
            return [schema["$ref"].rpartition("/")[2]]
        if "const" in schema or "enum" in schema:
            return [json.dumps(value) for value in schema.get("enum") or [schema["const"]]]
        return [self._single(schema)]

    def _single(self, schema: JsonSchema) -> str:
        if "properties" in schema:
            required = {"kind", *schema.get("required", ())}
            fields = (
                self._field(name, field, name in required)
                for name, field in schema["properties"].items()
            )
            return "{" + ", ".join(fields) + "}"
        if "prefixItems" in schema:
            return f"[{', '.join(map(self.of, schema['prefixItems']))}]"
        if "items" in schema:
            item = self.of(schema["items"])
            return f"({item})[]" if " | " in item else f"{item}[]"
        if isinstance(values := schema.get("additionalProperties"), dict):
            return f"{{[name]: {self.of(values)}}}"
        name: str = schema.get("format") or schema.get("type", "any")
        return _PLAIN.get(name, name)

    def _field(self, name: str, schema: JsonSchema, is_required: bool) -> str:
        if is_required:
            return f"{name}: {self.of(schema)}"
        if (default := schema.get("default")) and not isinstance(default, dict):
            return f"{name}: {self.of(schema)} = {json.dumps(default)}"
        return f"{name}?: {self.of(schema)}"
