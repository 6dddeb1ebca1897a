"""A project's metrics as dbt's manifest has them, read apart from Steward's own import."""

from typing import Any

import sqlglot
from reference import Stored
from sqlglot import exp

Figure = float | None
_AMOUNTS = ("sum", "count", "count_distinct", "sum_boolean")


class Definitions:
    """What the rules need to know of a metric, read from dbt's manifest."""

    def __init__(self, reference: Stored) -> None:
        self.metrics, self._measures = reference.metrics, reference.measures

    def kind(self, name: str) -> str:
        return str(self.metrics[name]["type"])

    def given(self, name: str) -> dict[str, Any]:
        return dict(self.metrics[name]["type_params"])

    def input(self, name: str) -> dict[str, Any]:
        """Returns the measure input of a metric, or of the one that a plain offset moves."""
        if moved := self.moved(name):
            return self.input(moved["name"])
        given = self.given(name)
        conversion = given.get("conversion_type_params") or {}
        return dict(given.get("measure") or conversion.get("conversion_measure") or {})

    def measure(self, name: str) -> dict[str, Any]:
        return dict(self._measures.get(self.input(name).get("name"), {}))

    def unfiltered(self, measure: str) -> str:
        """Returns the metric that is the measure and no more."""
        simple = (n for n, each in self.metrics.items() if each["type"] == "simple")
        return next(
            n
            for n in simple
            if self.input(n)["name"] == measure and not self.metrics[n].get("filter")
        )

    def moved(self, name: str) -> dict[str, Any] | None:
        """Returns the input of a metric that is only another one at an offset."""
        inputs = self.given(name).get("metrics") or []
        is_plain = len(inputs) == 1 and self.given(name)["expr"] == inputs[0].get("alias")
        return inputs[0] if is_plain else None

    def formula(self, name: str) -> tuple[str, list[dict[str, Any]]] | None:
        given = self.given(name)
        if self.kind(name) == "ratio":
            inputs = [given["numerator"], given["denominator"]]
            return " / ".join(each.get("alias") or each["name"] for each in inputs), inputs
        return (given["expr"], given["metrics"]) if self.kind(name) == "derived" else None

    def of_nothing(self, name: str) -> Figure:
        """Returns Steward's figure where a metric has no rows."""
        if formula := self.formula(name):
            parts = {e.get("alias") or e["name"]: self.of_nothing(e["name"]) for e in formula[1]}
            return evaluated(formula[0], parts)
        if (fill := self.input(name).get("fill_nulls_with")) is not None:
            return float(fill)
        return 0 if self.measure(name).get("agg") in _AMOUNTS else None


def evaluated(formula: str, parts: dict[str, Figure]) -> Figure:
    def value(node: exp.Expr) -> Figure:
        node = node.unnest()
        if isinstance(node, exp.Column | exp.Literal):
            return parts[node.name] if isinstance(node, exp.Column) else float(node.name)
        left, right = value(node.this), value(node.expression)
        if left is None or right is None:
            return None
        if isinstance(node, exp.Nullif):
            return None if left == right else left
        if isinstance(node, exp.Div):
            return left / right if right else None
        return {exp.Add: left + right, exp.Sub: left - right, exp.Mul: left * right}[type(node)]

    return value(sqlglot.parse_one(formula))
