"""Draws the queries that both tools answer, and writes each in each tool's terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random
from typing import Any

import yaml

HERE = Path(__file__).parent
TODAY = date(2025, 1, 31)  # the time spine's last day
DRAWS = 8  # for each metric
Period = tuple[str, str]
# Whole periods of each grain, since MetricFlow widens any other to those.
PERIODS: dict[str | None, list[Period | None]] = {
    None: [None, None, ("2024-01-01", "2024-06-30"), ("2024-02-10", "2024-09-20")],
    "day": [
        ("2024-02-24", "2024-04-03"),
        ("2024-07-25", "2024-09-06"),
        ("2024-05-27", "2024-06-05"),
    ],
    "week": [
        ("2024-01-01", "2024-03-31"),
        ("2024-04-29", "2024-07-21"),
        ("2024-07-15", "2024-09-29"),
    ],
    "month": [None, ("2024-01-01", "2024-07-31"), ("2024-03-01", "2024-12-31")],
    "quarter": [None, ("2024-01-01", "2024-12-31"), ("2024-04-01", "2024-09-30")],
    "year": [None, ("2024-01-01", "2024-12-31")],
}


@dataclass(frozen=True)
class Dimension:
    name: str  # in Steward
    metricflow: str
    values: tuple[str | bool, ...]
    needs_grain: bool = False  # MetricFlow reaches a slowly changing table only then
    via: str = ""  # the join that MetricFlow's name implies, where Steward would ask which

    def field(self) -> dict[str, str]:
        return {"name": self.name, "via": self.via}


@dataclass(frozen=True)
class Question:
    kind: str
    metrics: tuple[str, ...] = ()
    grain: str | None = None
    by: tuple[Dimension, ...] = ()
    where: Dimension | None = None
    period: Period | None = None
    saved_query: str = ""
    conditions: tuple[str, ...] = ()  # more filters, in dbt's words, for MetricFlow alone

    def __str__(self) -> str:
        groups = [*filter(None, [self.grain]), *(each.name for each in self.by)]
        parts = (
            self.saved_query or ", ".join(self.metrics),
            groups and f"by {', '.join(groups)}",
            self.where and f"where {self.where.name}",
            *(f"if {each}" for each in self.conditions),
            self.period and "in {}..{}".format(*self.period),
        )
        return " ".join(part for part in parts if part)

    def for_metricflow(self) -> dict[str, Any]:
        if self.saved_query:
            return {"saved_query_name": self.saved_query}
        time = [f"metric_time__{self.grain}"] if self.grain else []
        request: dict[str, Any] = {
            "metric_names": list(self.metrics),
            "group_by_names": [*time, *(each.metricflow for each in self.by)],
            "where_constraints": list(self.conditions),
        }
        if self.where:
            *path, entity, name = self.where.metricflow.split("__")
            call = f"Dimension('{entity}__{name}', entity_path={path})"
            values = ", ".join(map(repr, self.where.values))
            request["where_constraints"] += ["{{ " + call + " }}" + f" in ({values})"]
        if self.period:
            request["time_constraint_start"], request["time_constraint_end"] = self.period
        return request

    def for_steward(self) -> dict[str, Any]:
        """Returns the JSON of a query task."""
        tests = [self.where] if self.where else []
        return {
            "measures": [{"metric": name} for name in self.metrics],
            "grain": self.grain,
            "groups": [each.field() for each in self.by],
            "filters": [{"field": each.field(), "values": each.values} for each in tests],
            "period": self.period and {"start": self.period[0], "end": self.period[1]},
        }


def questions_of(project: str) -> list[Question]:
    """Returns the same queries each time: what is drawn depends only on each metric's name."""
    written = yaml.safe_load((HERE / project / "questions.yaml").read_text())
    dimensions = {
        name: Dimension(name=name, **entry | {"values": tuple(entry["values"])})
        for name, entry in written["dimensions"].items()
    }
    drawn = [
        question
        for kind in written["kinds"]
        for metrics in kind["metrics"]
        for question in _draws(
            kind,
            (metrics,) if isinstance(metrics, str) else tuple(metrics),
            [dimensions[name] for name in kind["by"]],
        )
    ]
    saved = [Question("saved query", saved_query=name) for name in written["saved_queries"]]
    return list({str(question): question for question in (*drawn, *saved)}.values())


def _draws(
    kind: dict[str, Any], metrics: tuple[str, ...], dimensions: list[Dimension]
) -> Iterator[Question]:
    dice = Random(f"{kind['kind']} {metrics}")
    grains: list[str | None] = ["month", "quarter"]
    grains += [] if kind.get("needs_grain") else [None]
    grains += ["year"] if kind.get("monthly") else ["day", "week", "year"]
    grains = kind.get("grains", grains)
    for number in range(DRAWS):
        grain = grains[number % len(grains)]
        usable = [each for each in dimensions if grain or not each.needs_grain]
        count = dice.choice((1, 1, 2) if kind.get("always_by") else (0, 0, 1, 1, 2))
        periods = PERIODS["month" if kind.get("monthly") and not grain else grain]
        yield Question(
            kind=kind["kind"],
            metrics=metrics,
            grain=grain,
            by=tuple(dice.sample(usable, min(count, len(usable)))),
            where=dice.choice(usable) if dice.random() < 0.35 else None,
            period=dice.choice(periods),
        )
