"""What the model learns from: groups of rows that are alike in every feature."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from steward.agent.analyses.series.baseline import Values
from steward.agent.tasks.answer import Evidence
from steward.policy.request import Result


class Binned(NamedTuple):
    key: str  # for the analysis document
    name: str
    levels: list[str]  # in words, by their codes
    is_named: bool = False  # the question asks about it
    has_empty: bool = False  # it is a number, and its last level is for having none


@dataclass(frozen=True)
class Cells:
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
