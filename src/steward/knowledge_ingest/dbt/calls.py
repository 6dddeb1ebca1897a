"""The calls in dbt's filters and saved queries, such as `Dimension('order__status')`."""

import ast
import re
from dataclasses import dataclass, replace
from typing import Any

from steward.knowledge_ingest.dbt.manifest import Node
from steward.knowledge_ingest.imported import Untranslatable

GRAINS = ("day", "week", "month", "quarter", "year")
_TIME_UNITS = ("second", "minute", "hour", *GRAINS)
_JINJA = re.compile(r"\{\{-?(.*?)-?\}\}", re.DOTALL)
_PARAMETERS = {
    "Dimension": ("name", "entity_path"),
    "Entity": ("entity_name", "entity_path"),
    "Metric": ("metric_name", "group_by"),
    "TimeDimension": (
        *("time_dimension_name", "time_granularity_name", "entity_path"),
        *("descending", "date_part_name"),
    ),
}
_METHODS = {"grain": "grain", "date_part": "date_part", "descending": "descending"}


@dataclass(frozen=True)
class Call:
    kind: str  # Dimension, TimeDimension, Entity or Metric
    name: str
    path: tuple[str, ...] = ()  # the entities that lead to it; for a metric, its `group_by`
    grain: str | None = None
    date_part: str | None = None
    descending: bool = False

    def __str__(self) -> str:
        return self.name if self.kind == "Metric" else "__".join((*self.path, self.name))


def read_call(text: str) -> Call:
    """Reads a call, or a plain name such as `metric_time__month`. Nothing is evaluated."""
    try:
        return _call(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, KeyError, IndexError, RecursionError) as error:
        raise Untranslatable("it uses Jinja that only dbt can run") from error


def with_slots(template: str) -> tuple[str, dict[str, str]]:
    """Returns the filter as SQL with a made-up column for each call, and each column's call."""
    if "{%" in template:
        raise Untranslatable("it uses Jinja that only dbt can run")
    calls: dict[str, str] = {}

    def slot(found: re.Match[str]) -> str:
        calls[name := f"dbt_call_{len(calls)}_"] = found[1]
        return name

    return _JINJA.sub(slot, template), calls


def templates_of(holder: Node, key: str = "filter") -> tuple[str, ...]:
    written = holder.get(key) or {}
    filters = written.get("where_filters", [written] if written else [])
    return tuple(each["where_sql_template"] for each in filters)


def _call(node: ast.expr) -> Call:
    match node:
        case ast.Name(id=name):
            return _named("Dimension", name, ())
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return replace(_call(operand), descending=True)
        case ast.Call(func=ast.Attribute(value=inner, attr=method)):
            [value] = map(ast.literal_eval, [*node.args, *(each.value for each in node.keywords)])
            change: dict[str, Any] = {_METHODS[method]: _lowered(value)}
            return replace(_call(inner), **change)
        case ast.Call(func=ast.Name(id=kind)):
            names = _PARAMETERS[kind]
            given = dict(zip(names, map(ast.literal_eval, node.args), strict=False))
            given |= {str(each.arg): ast.literal_eval(each.value) for each in node.keywords}
            if given.keys() <= set(names):
                return _with_arguments(kind, given[names[0]], given)
    raise ValueError(node)


def _with_arguments(kind: str, name: str, given: dict[str, Any]) -> Call:
    if kind == "Metric":
        return Call(kind, name.lower(), tuple(map(str.lower, given.get("group_by") or ())))
    call = _named(kind, name, tuple(given.get("entity_path") or ()))
    return replace(
        call,
        grain=_lowered(given.get("time_granularity_name")) or call.grain,
        date_part=_lowered(given.get("date_part_name")),
        descending=bool(given.get("descending")),
    )


def _named(kind: str, written: str, before: tuple[str, ...]) -> Call:
    *path, name = "__".join((*before, written)).lower().split("__")
    if path and name in _TIME_UNITS and (path[1:] or path[0] == "metric_time"):
        return Call(kind, path[-1], tuple(path[:-1]), grain=name)
    return Call(kind, name, tuple(path))


def _lowered(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def checked_unit(unit: str, allowed: tuple[str, ...] = _TIME_UNITS) -> str:
    """Returns a unit of time in the singular, unless it is one of the project's own making."""
    if (single := unit.lower().removesuffix("s")) not in allowed:
        raise Untranslatable(f"it counts time by the {unit}, which Steward cannot do here")
    return single
