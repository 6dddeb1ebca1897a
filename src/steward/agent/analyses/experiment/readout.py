"""Runs a design's query and tests what comes back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from steward.agent.analyses.experiment.design import Design
from steward.agent.analyses.experiment.query import MOST_VARIANTS, ExperimentQuery
from steward.agent.analyses.experiment.statistics import (
    Effect,
    Mean,
    adjusted,
    effect_of,
    split_chance,
)
from steward.agent.analyses.series.phrases import words_of
from steward.agent.answer import Evidence
from steward.agent.asking import Declined
from steward.agent.checks import check_access
from steward.agent.evidence import evidence_of
from steward.agent.hidden_cells import check_no_hidden_cells
from steward.agent.hidden_rows import check_sides
from steward.agent.intent import Field, Intent, Measure
from steward.agent.work import Work
from steward.catalog.words import value_key
from steward.policy.request import Result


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


def read_out(work: Work, design: Design, root: Field | None) -> Readout:
    scope, name = work.scope(), work.naming.field(design.variant)
    measures = (Measure(rows_of=design.table), *(each.measure for each in design.outcomes))
    scope.is_suppressed = work.suppresses(Intent(measures=measures))
    query = ExperimentQuery(scope, design, root)
    sql = query.sql()
    check_access(work, scope)
    check_no_hidden_cells(work, scope)
    for outcome in design.outcomes:
        check_sides(work, outcome.measure, query.selections(outcome.measure))
    work.notices += scope.notices
    result = work.run(sql)
    work.cite(result)
    evidence = evidence_of(result, ["plain", "number", *[o.format for o in design.outcomes] * 2])
    rows = {_label(row[0]): row for row in evidence.rows if row[0] is not None}
    if evidence.truncated or len(rows) > MOST_VARIANTS:
        raise Declined("variants", work.say("experiment_many", name=name, limit=MOST_VARIANTS))
    asked = [arm for arm in rows if len(design.arms) < 2 or _is_among(arm, design.arms)]
    if len(asked) < 2:
        raise Declined("variants", work.say("experiment_one_variant", name=name))

    control = _control(work, design, asked)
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
    chance = _split_chance(work, design, units)
    return Readout(design, control, units, left_out, chance, adjusted(effects), result, evidence)


def _label(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _is_among(arm: str, names: Sequence[str]) -> bool:
    return arm in names or value_key(arm) in map(value_key, names)


def _is_shown(arm: str, control: str, named: Sequence[str]) -> bool:
    return _is_among(arm, named) or _is_among(control, named)


def _control(work: Work, design: Design, arms: list[str]) -> str:
    if design.control is not None:
        if found := [arm for arm in arms if _is_among(arm, [design.control])]:
            return design.control if design.control in found else found[0]
        if len(design.arms) < 2:
            raise Declined("variants", work.say("experiment_no_control"))
    usual = words_of("experiment")["control_names"]
    named = (arm for name in usual for arm in arms if f" {name} " in f" {value_key(arm)} ")
    others = [arm for arm in arms if len(design.arms) != 1 or not _is_among(arm, design.arms)]
    control = next(named, min(others))
    work.note("experiment_control_taken", control=control)
    return control


def _means(design: Design, row: Sequence[Any]) -> Iterator[Mean | None]:
    count = len(design.outcomes)
    for error, value in zip(row[2:-count], row[-count:], strict=True):
        yield None if value is None else Mean(value, (error or 0) ** 2, row[1])


def _split_chance(work: Work, design: Design, units: dict[str, int]) -> float:
    """Over all the planned variants, since one that has no units is the worst mismatch."""
    if not design.split:
        return split_chance(list(units.values()), [1] * len(units))
    if unplanned := [arm for arm in units if not _is_among(arm, list(design.split))]:
        work.note("experiment_unplanned", variants=work.naming.listed(unplanned))
    counts = [sum(n for arm, n in units.items() if _is_among(arm, [k])) for k in design.split]
    return split_chance(counts, list(design.split.values())) if any(counts) else 0
