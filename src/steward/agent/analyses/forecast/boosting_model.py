"""Gradient boosting, which learns how later values compare with the recent level."""

import numpy as np

from steward.agent.analyses.forecast.candidates import Predict
from steward.agent.analyses.series.baseline import Values

MOST_EXAMPLES = 6_000
SETTINGS = {
    "objective": "reg:squarederror",
    "max_depth": 3,
    "eta": 0.08,
    "subsample": 0.7,
    "seed": 0,
    "nthread": 1,
}
YEAR = {7: 364, 12: 12}  # by cycle; for days, a whole number of weeks


def learn(values: Values, cycle: int, horizon: int) -> Predict | None:
    import xgboost

    window = 14 if cycle == 7 else max(cycle, 4)
    origins = np.arange(window, len(values))
    if len(origins) < max(2 * window, horizon + window):
        return None
    origins = origins[:: -(len(origins) * horizon // MOST_EXAMPLES + 1)]
    tables, targets = [], []
    for origin in origins:
        actual = values[origin : origin + horizon]
        table, level, unit = _features(values[:origin], len(actual), cycle, window)
        tables.append(table)
        targets.append(np.clip((actual - level) / unit, -3, 3))
    examples = xgboost.DMatrix(np.vstack(tables), np.concatenate(targets), nthread=1)
    # Examples from one stretch of time are much alike, so a leaf needs many of them.
    trees = xgboost.train(SETTINGS | {"min_child_weight": examples.num_row() / 40}, examples, 60)

    def predict(past: Values, count: int) -> Values:
        table, level, unit = _features(past, count, cycle, window)
        return np.asarray(level + unit * trees.inplace_predict(table), dtype=float)

    return predict


def _features(past: Values, count: int, cycle: int, window: int) -> tuple[Values, float, float]:
    """A row for each period ahead, relative to the recent level, since trees cannot extrapolate."""
    size, ahead = len(past), np.arange(count)
    level, unit = float(past[-window:].mean()), float(np.abs(past[-4 * window :]).mean()) or 1.0
    cycles = min(size // cycle, 6)
    recent = past[-cycles * cycle :].reshape(cycles, cycle)
    season = (recent.mean(axis=0) - recent.mean())[ahead % cycle]
    year, yearly = YEAR.get(cycle, 52), np.full(count, np.nan)
    if size >= year + window and count <= year:
        then = past[size - year - window : size - year].mean()
        yearly = past[size - year : size - year + count] / then if then > 0 else yearly
    columns = [
        ahead,
        season / unit,
        np.full(count, (past[-window // 2 :].mean() - level) / unit),
        np.full(count, (past[-4 * window :].mean() - level) / unit),
        yearly,
    ]
    return np.column_stack(columns).astype(float), level, unit
