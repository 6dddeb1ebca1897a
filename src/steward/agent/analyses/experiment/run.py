"""Runs a design's query and tests what comes back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from steward.agent.analyses.experiment.analysis import Experiment
from steward.agent.analyses.experiment.design import Design, design_of
from steward.agent.analyses.experiment.query import ExperimentQuery
from steward.agent.analyses.experiment.statistics import (
    Effect,
    Mean,
    adjusted,
    effect_of,
    split_chance,
)
from steward.agent.analyses.experiment.variants import MOST_VARIANTS
from steward.agent.compile.compilation import Compilation
from steward.agent.parse.meanings import Meanings
from steward.agent.present.notices import assumptions
from steward.agent.queries.checks import check_access
from steward.agent.queries.evidence import evidence_of
from steward.agent.queries.hidden_cells import check_no_hidden_cells
from steward.agent.queries.hidden_rows import check_sides
from steward.agent.queries.queries import Queries
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef
from steward.catalog.words import value_key
from steward.policy.request import Result

# What a control tends to be called, the likeliest first.
_CONTROL_NAMES = (
    *("control", "ctrl", "baseline", "holdout", "original", "old", "default", "a", "0", "false"),
    *("对 照 组", "对 照"),
)


@dataclass(frozen=True)
class Readout:
    design: Design
    control: str
    units: dict[str, int]  # of each variant
    left_out: int  # the units with no variant, or several
    split_p_value: float
    effects: list[Effect]
    result: Result
    evidence: Evidence
    assumptions: list[str]


def run_experiment(task: Experiment, queries: Queries) -> Readout:
    wording, design = queries.wording, design_of(task, queries)
    compilation, name = Compilation(wording), wording.field(design.variant)
    measures = (Measure(rows_of=design.table), *(each.measure for each in design.outcomes))
    compilation.is_suppressed = queries.suppresses(Intent(measures=measures))
    query = ExperimentQuery(compilation, design, _root(queries.scope, design.unit))
    sql = query.sql()
    check_access(wording, compilation)
    check_no_hidden_cells(wording, compilation)
    for outcome in design.outcomes:
        check_sides(wording, outcome.measure, query.selections(outcome.measure))
    wording.notices += compilation.notices
    result = queries.run(sql)
    queries.cite(result)
    evidence = evidence_of(result, ["plain", "number", *[o.format for o in design.outcomes] * 2])
    rows = {_label(row[0]): row for row in evidence.rows if row[0] is not None}
    if evidence.truncated or len(rows) > MOST_VARIANTS:
        raise Declined("variants", wording.say("experiment_many", name=name, limit=MOST_VARIANTS))
    if absent := [arm for arm in design.arms if not _is_among(arm, list(rows))]:
        names = wording.listed(absent)
        raise Declined("variants", wording.say("experiment_no_variant", name=name, values=names))
    asked = [arm for arm in rows if len(design.arms) < 2 or _is_among(arm, design.arms)]
    if len(asked) < 2:
        raise Declined("variants", wording.say("experiment_one_variant", name=name))

    control = _control(wording, design, asked)
    means = {arm: list(_means(design, rows[arm])) for arm in asked}
    effects = [
        effect_of(place, arm, before, after, outcome.format == "percent")
        for place, outcome in enumerate(design.outcomes)
        for arm in asked
        if arm != control and (len(design.arms) != 1 or _is_shown(arm, control, design.arms))
        if (before := means[control][place]) and (after := means[arm][place])
    ]
    units = {arm: row[1] for arm, row in rows.items()}
    left_out = sum(row[1] for row in evidence.rows if row[0] is None)
    chance = _split_chance(wording, design, units)
    metrics = tuple(outcome.measure for outcome in design.outcomes if outcome.measure.metric)
    assumed = assumptions(queries, design.intent.model_copy(update={"measures": metrics}), evidence)
    return Readout(
        design, control, units, left_out, chance, adjusted(effects), result, evidence, list(assumed)
    )


def _root(scope: Scope, unit: Field | None) -> Field | None:
    """Returns the key that the unit's column refers to, which other tables may reach."""
    root = Meanings(scope).root(unit) if unit else None
    return Field(table=root.table, name=root.column) if isinstance(root, ColumnRef) else root


def _label(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _is_among(arm: str, names: Sequence[str]) -> bool:
    return arm in names or value_key(arm) in map(value_key, names)


def _is_shown(arm: str, control: str, named: Sequence[str]) -> bool:
    return _is_among(arm, named) or _is_among(control, named)


def _control(wording: Wording, design: Design, arms: list[str]) -> str:
    if design.control is not None:
        if found := [arm for arm in arms if _is_among(arm, [design.control])]:
            return design.control if design.control in found else found[0]
        if len(design.arms) < 2:
            raise Declined("variants", wording.say("experiment_no_control"))
    named = (arm for name in _CONTROL_NAMES for arm in arms if f" {name} " in f" {value_key(arm)} ")
    others = [arm for arm in arms if len(design.arms) != 1 or not _is_among(arm, design.arms)]
    control = next(named, min(others))
    wording.note("experiment_control_taken", control=control)
    return control


def _means(design: Design, row: Sequence[Any]) -> Iterator[Mean | None]:
    count = len(design.outcomes)
    for error, value in zip(row[2:-count], row[-count:], strict=True):
        yield None if value is None else Mean(value, (error or 0) ** 2, row[1])


def _split_chance(wording: Wording, design: Design, units: dict[str, int]) -> float:
    """Over all the planned variants, since one that has no units is the worst mismatch."""
    if not design.split:
        return split_chance(list(units.values()), [1] * len(units))
    if unplanned := [arm for arm in units if not _is_among(arm, list(design.split))]:
        wording.note("experiment_unplanned", variants=wording.listed(unplanned))
    counts = [sum(n for arm, n in units.items() if _is_among(arm, [k])) for k in design.split]
    return split_chance(counts, list(design.split.values())) if any(counts) else 0
