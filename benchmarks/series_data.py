"""The daily series behind the anomaly and forecast benchmarks, and which of them were tuned on.

The split was fixed before any of them was looked at.
"""

import json
from datetime import date, timedelta
from typing import NamedTuple

import duckdb
import numpy as np

NAB = {
    "tuning": ("Twitter_volume_AMZN", "exchange-2_cpc_results"),
    "held-out": ("nyc_taxi", "Twitter_volume_CRM", "exchange-2_cpm_results"),
}
# Olist's history starts on the first date. The days after the last are incomplete.
OLIST_START = date(2017, 1, 9)
OLIST = {
    "tuning": (date(2017, 4, 1), date(2017, 12, 31)),
    "held-out": (date(2018, 1, 1), date(2018, 8, 19)),
}
OLIST_SERIES = {
    "orders": ("count(DISTINCT order_id)", "true"),
    "gmv": ("sum(price + freight_value)", "true"),
    "aov": ("sum(price + freight_value) / count(DISTINCT order_id)", "true"),
    "orders in SP": ("count(DISTINCT order_id)", "customer_state = 'SP'"),
    "gmv in RJ": ("sum(price + freight_value)", "customer_state = 'RJ'"),
    "orders in MG": ("count(DISTINCT order_id)", "customer_state = 'MG'"),
}


class Daily(NamedTuple):
    name: str
    days: list[date]
    values: np.ndarray
    rows: np.ndarray
    is_amount: bool
    first: int  # the position of the first day that is scored
    windows: tuple[tuple[date, date], ...] = ()  # labelled as unusual


def _daily(name, found, start, end, is_amount, first, windows=()):
    days = [start + timedelta(days=offset) for offset in range((end - start).days + 1)]
    by_day = {day: (value, rows) for day, value, rows in found}
    empty = (0 if is_amount else np.nan, 0)
    values, rows = np.array([by_day.get(day, empty) for day in days], dtype=float).T
    return Daily(name, days, values, rows, is_amount, (first - start).days, windows)


def nab(folder, part):
    """Counts are summed and prices averaged by day. A first or last day that is cut is dropped."""
    labels = json.loads((folder / "nab/labels.json").read_text())
    for name in NAB[part]:
        is_amount = "exchange" not in name
        found = duckdb.execute(
            f"SELECT timestamp::DATE, {'sum' if is_amount else 'avg'}(value), count(*) "
            "FROM read_csv(?) GROUP BY 1 ORDER BY 1",
            [str(folder / f"nab/{name}.csv")],
        ).fetchall()
        whole = [day for day, _, rows in found if rows >= 0.9 * found[1][2]]
        windows = tuple(
            (date.fromisoformat(start[:10]), date.fromisoformat(end[:10]))
            for start, end in labels[f"{name}.csv"]["windows"]
        )
        yield _daily(name, found, whole[0], whole[-1], is_amount, whole[0], windows)


def olist(folder, part):
    first, end = OLIST[part]
    with duckdb.connect() as database:
        for table in ("order_items", "orders", "customers"):
            [file] = (folder / "olist").glob(f"olist_{table}_dataset.*")
            database.sql(f"FROM '{file}'").create_view(table)
        for name, (figure, condition) in OLIST_SERIES.items():
            found = database.execute(
                f"SELECT order_purchase_timestamp::DATE, {figure}, count(*) FROM order_items "
                "JOIN orders USING (order_id) JOIN customers USING (customer_id) "
                "WHERE order_status IN ('delivered', 'shipped', 'approved', 'invoiced') "
                f"AND {condition} GROUP BY 1"
            ).fetchall()
            yield _daily(name, found, OLIST_START, end, name != "aov", first)
