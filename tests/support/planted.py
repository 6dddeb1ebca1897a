"""Seeded visits to a site, in which a known segment does, or does not, cause a change."""

from dataclasses import dataclass
from datetime import date, timedelta

import duckdb
import numpy as np

from steward.bot.service.setup import init_project

SIZES = {"area": 6, "source": 4, "device": 3, "plan": 5, "page": 40, "partner": 300}
HISTORY = 56  # days of each case
WEEK = np.array([1.1, 1.1, 1.05, 1.0, 0.95, 0.75, 0.8])
CATALOG = """
metrics:
  traffic: {table: visits, sql: count(*), time: visits.seen_on}
  spend: {table: visits, sql: sum(visits.paid), time: visits.seen_on}
  signup_rate: {table: visits, sql: avg(visits.signed), time: visits.seen_on, format: percent}
dimensions:
""" + "".join(f"  {name}: {{sql: visits.{name}}}\n" for name in SIZES)


@dataclass(frozen=True)
class Case:
    metric: str
    days: int
    today: date
    cause: dict[str, str]  # empty when none is planted

    @property
    def question(self):
        return f"why did {self.metric} change in the last {self.days} days"


def build(root, count, seed, planted):
    """A project in which each case has dates of its own."""
    chance = np.random.default_rng(seed)
    source, cases = root.with_suffix(".duckdb"), []
    labels = ", ".join(f"'{name}_' || {name} AS {name}" for name in SIZES)
    with duckdb.connect(source) as database:
        for number in range(count):
            start = date(1960, 1, 4) + timedelta(days=number * 2 * HISTORY)
            metric = ("traffic", "spend", "signup_rate")[number % 3]
            days = int(chance.choice([7, 14, 28]))
            rows, cause = _rows(chance, metric, days, planted)
            database.register("made", rows)
            select = (
                f"SELECT DATE '{start}' + day::INT AS seen_on, {labels}, paid, signed FROM made"
            )
            database.execute(
                f"{'INSERT INTO visits' if cases else 'CREATE TABLE visits AS'} {select}"
            )
            cases.append(Case(metric, days, start + timedelta(days=HISTORY - 1), cause))
    init_project(root, source)
    (root / "catalog" / "visits.yaml").write_text(CATALOG)
    return cases


def _rows(chance, metric, days, planted):
    """Every case has a weekly season, noisy days, shares that wobble, and a shift shared by all."""
    shares = {n: (z := 1 / np.arange(1, size + 1)) / z.sum() for n, size in SIZES.items()}
    shift = chance.uniform(0.9, 1.1)
    level = 1000 * np.resize(WEEK, HISTORY) * chance.lognormal(0, 0.05, HISTORY)
    counts = chance.poisson(level * np.where(np.arange(HISTORY) >= HISTORY - days, shift, 1))
    rows = {"day": np.repeat(np.arange(HISTORY), counts)}
    for name, size in SIZES.items():
        wobbled = shares[name] * chance.lognormal(0, 0.08, (HISTORY, size))
        by_day = zip(counts, wobbled, strict=True)
        rows[name] = np.concatenate([chance.choice(size, n, p=p / p.sum()) for n, p in by_day])
    total = counts.sum()
    rows["paid"] = chance.lognormal(3, 0.8, total) * chance.lognormal(0, 0.4, 40)[rows["page"]]
    rate = 0.3 * chance.uniform(0.7, 1.3, 4)[rows["source"]]
    cause = _segment(chance, shares) if planted else {}
    hit = np.all([rows["day"] >= HISTORY - days, *(rows[n] == v for n, v in cause.items())], 0)
    # The planted move has the direction of the shared one, so that it does explain the total.
    size = chance.uniform(0.4, 0.7) if planted else 0
    factor = np.where(hit, 1 + size if shift > 1 else 1 - size, 1)
    rows["signed"] = (chance.random(total) < rate * (factor if metric == "signup_rate" else 1)) * 1
    if metric != "signup_rate":
        copies = np.floor(factor + chance.random(total)).astype(int)
        rows = {name: np.repeat(column, copies) for name, column in rows.items()}
    return rows, {name: f"{name}_{value}" for name, value in cause.items()}


def _segment(chance, shares):
    """One value or, one time in three, a pair, with 8% to 40% of the rows."""
    depth = 1 + (chance.random() < 1 / 3)
    while True:
        names = [str(name) for name in chance.choice(list(SIZES), depth, replace=False)]
        values = {name: int(chance.integers(SIZES[name])) for name in names}
        if 0.08 <= np.prod([shares[name][value] for name, value in values.items()]) <= 0.4:
            return values
