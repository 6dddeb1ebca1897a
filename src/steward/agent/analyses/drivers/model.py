"""Fits boosted trees, scores them on held-out rows, and shares their work out by SHAP values."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from steward.agent.analyses.series.baseline import Values
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.intent import Field, Intent
from steward.policy.request import Result

SETTINGS = {"max_depth": 3, "eta": 0.08, "lambda": 20, "min_child_weight": 8, "nthread": 1}
ROUNDS = 100
LEAST_GAIN = 0.002  # of the variation, below which an association is of no use
BY_CHANCE = 4  # over the number of held-out rows: about what noise alone can gain
LEAST_IN_LEVEL = 5


class Binned(NamedTuple):
    key: str  # for the analysis document
    name: str
    levels: list[str]  # in words, by their codes
    is_named: bool = False  # the question asks about it
    has_empty: bool = False  # it is a number, and its last level is for having none


@dataclass(frozen=True)
class Cells:
    """What the model learns from: groups of rows that are alike in every feature."""

    features: list[Binned]
    codes: NDArray[np.int64]  # a row for each cell and a column for each feature
    is_held_out: NDArray[np.bool_]
    rows: Values
    weights: Values  # a ratio's denominator, else the rows
    means: Values
    scatter: Values  # the weighted squares around the cell's mean, which no model here can explain
    passed_over: list[str]  # the features that were screened and not modelled
    results: tuple[Result, ...]
    evidence: tuple[Evidence, ...]
    sources: tuple[Field | Intent, ...]  # what the modelled features are made of


class Level(NamedTuple):
    name: str
    shap: float  # its mean SHAP value
    mean: float  # of the metric itself
    rows: int


class Driver(NamedTuple):
    feature: Binned
    importance: float  # the mean size of its SHAP values
    gain: float  # how much less of the held-out variation is explained without them
    holds: bool  # that is more than chance
    levels: list[Level]  # the lowest SHAP value first


class Fit(NamedTuple):
    explained: float  # R² on the held-out rows
    held_out: int
    drivers: list[Driver]  # the most important first

    @property
    def confirmed(self) -> list[Driver]:
        return [driver for driver in self.drivers if driver.holds]

    def share(self, driver: Driver) -> float:
        return driver.importance / (sum(each.importance for each in self.drivers) or 1)


def fit(cells: Cells) -> Fit:
    """A cell's mean, weighted by its size, gives the same trees as its rows would."""
    import xgboost

    test, train = cells.is_held_out, ~cells.is_held_out
    weights = cells.weights * cells.rows.sum() / cells.weights.sum()
    centre = np.average(cells.means[train], weights=weights[train])
    gaps = cells.means - centre
    unit = float(np.sqrt(np.average(gaps**2, weights=weights))) or 1.0
    examples = xgboost.DMatrix(cells.codes[train], gaps[train] / unit, weight=weights[train])
    trees = xgboost.train(SETTINGS | {"base_score": 0}, examples, ROUNDS)
    parts = unit * trees.predict(xgboost.DMatrix(cells.codes), pred_contribs=True).astype(float)
    guess = parts.sum(axis=1)

    def misses(guessed: Values | float) -> float:
        return float((cells.scatter + cells.weights * (gaps - guessed) ** 2)[test].sum())

    whole = misses(np.average(gaps[test], weights=weights[test])) or np.inf
    explained, held_out = 1 - misses(guess) / whole if whole < np.inf else 0, cells.rows[test].sum()
    least = LEAST_GAIN + BY_CHANCE / held_out
    drivers = []
    for place, feature in enumerate(cells.features):
        shap = parts[:, place]
        gain = (misses(guess - shap) - misses(guess)) / whole
        importance = float(np.average(np.abs(shap[test]), weights=weights[test]))
        levels = _levels(cells, place, shap)
        holds = bool(min(gain, explained) > least) and len(levels) > 1
        drivers.append(Driver(feature, importance, gain, holds, levels))
    return Fit(explained, int(held_out), sorted(drivers, key=lambda driver: -driver.importance))


def _levels(cells: Cells, place: int, shap: Values) -> list[Level]:
    levels = []
    for code, name in enumerate(cells.features[place].levels):
        inside = cells.codes[:, place] == code
        if (rows := int(cells.rows[inside].sum())) >= LEAST_IN_LEVEL:
            means = (
                np.average(v[inside], weights=cells.weights[inside]) for v in (shap, cells.means)
            )
            own, mean = map(float, means)
            levels.append(Level(name, own, mean, rows))
    return sorted(levels, key=lambda level: level.shap)
