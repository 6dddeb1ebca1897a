"""Prophet, from the `prophet` extra. It keeps no state, so it is fitted anew for each stretch."""

import logging

import numpy as np

from steward.agent.analyses.forecast.candidates import Predict
from steward.agent.analyses.series.baseline import Values


def learn(values: Values, cycle: int, horizon: int) -> Predict | None:
    for name in ("cmdstanpy", "prophet.plot"):  # they write plain text among the JSON logs
        logging.getLogger(name).disabled = True
    import pandas
    from prophet import Prophet

    def predict(past: Values, count: int) -> Values:
        # Only the spacing matters, so each period is given to it as one day.
        days = pandas.date_range("2001-01-01", periods=len(past) + count)
        model = Prophet(
            yearly_seasonality=cycle == 7 and len(past) >= 730,
            weekly_seasonality=False,
            daily_seasonality=False,
            uncertainty_samples=0,
        )
        if 2 <= cycle <= len(past) / 2:
            model.add_seasonality("cycle", period=cycle, fourier_order=min(cycle // 2, 4))
        model.fit(pandas.DataFrame({"ds": days[: len(past)], "y": past}))
        ahead = model.predict(pandas.DataFrame({"ds": days[len(past) :]}))
        return np.asarray(ahead["yhat"], dtype=float)

    return predict if len(values) >= 14 else None
