"""Levels against figures that are worked out day by day in plain Python."""

import random
from collections import defaultdict
from datetime import date, timedelta
from statistics import mean

import pytest

from tests.support.metrics import business

TODAY = date(2024, 4, 10)
DAYS = [date(2024, 1, 1) + timedelta(days=n) for n in range(115)]  # some lie after today
_random = random.Random(7)
# Each row is (day, thing, zone, amount, the day it ends).
COUNTS = [
    (day, crate, _random.choice("NS"), _random.randint(1, 50), None)
    for day in DAYS[2::6]
    for crate in range(5)
    if crate or day < date(2024, 2, 20)
]
POSTINGS = [
    (day, purse, _random.choice("NS"), _random.randint(1, 500), None)
    for purse in range(6)
    for day in _random.sample(DAYS, 4)
]
LOANS = [
    (day, n % 7, _random.choice("NS"), _random.randint(1, 90), end if n % 3 else None)
    for n, day in enumerate(_random.sample(DAYS, 30))
    for end in [day + timedelta(days=_random.randint(-2, 45))]
]
TABLES = {"counts": COUNTS, "postings": POSTINGS, "loans": LOANS}
SETUP = "".join(
    f"CREATE TABLE {name} (day DATE, thing INT, zone TEXT, amount INT, ends DATE);"
    + "".join(
        f"INSERT INTO {name} VALUES ('{day}', {thing}, '{zone}', {amount}, "
        f"{repr(str(end)) if end else 'NULL'});"
        for day, thing, zone, amount, end in rows
    )
    for name, rows in TABLES.items()
)
KINDS = {
    "counted": "table: counts, time: day, over_time: last",
    "posted": "table: postings, time: day, over_time: last, per: thing",
    "lapsing": "table: postings, time: day, over_time: last, per: thing, carry: false",
    "lent": "table: loans, active: [day, ends]",
}
FUNCTIONS = {
    "sum": ("sum(amount)", lambda rows: sum(row[3] for row in rows)),
    "things": ("count(distinct thing)", lambda rows: len({row[1] for row in rows})),
}
CATALOG = "metrics:\n" + "".join(
    f"  {kind}_{name}_last: {{{keys}, sql: {sql}}}\n"
    f"  {kind}_{name}_first: {{of: {kind}_{name}_last, over_time: first}}\n"
    f"  {kind}_{name}_average: {{of: {kind}_{name}_last, over_time: average}}\n"
    for kind, keys in KINDS.items()
    for name, (sql, _) in FUNCTIONS.items()
)


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("levels"), SETUP, CATALOG, str(TODAY)) as chat:
        yield chat


def latest_of_each(rows, pick=max):
    things = {row[1] for row in rows}
    return [pick(row for row in rows if row[1] == thing) for thing in things]


def readings(kind, take, days):
    """The rows that count on each date that a period's figure rests on."""
    if kind in ("counted", "lapsing"):
        rows = [row for row in (COUNTS if kind == "counted" else POSTINGS) if row[0] in days]
        if kind == "lapsing" and take != "average":
            return [latest_of_each(rows, max if take == "last" else min)]
        days = sorted({row[0] for row in rows})
    days = {"last": days[-1:], "first": days[:1], "average": days}[take]
    if kind == "posted":
        return [latest_of_each([row for row in POSTINGS if row[0] <= day]) for day in days]
    if kind == "lent":
        return [[row for row in LOANS if row[0] <= day < (row[4] or date.max)] for day in days]
    return [[row for row in rows if row[0] == day] for day in days]


@pytest.mark.parametrize("take", ["last", "first", "average"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_level_is_read_on_the_right_dates(ask, kind, take):
    zone = {"table": {"counted": "counts", "lent": "loans"}.get(kind, "postings"), "name": "zone"}
    for name, grain, end in [
        ("sum", None, "2024-03-15"),
        ("sum", "month", "2024-12-31"),
        ("things", "week", "2024-02-27"),
        ("sum", "day", "2024-02-03"),
    ]:
        periods = defaultdict(list)
        for day in DAYS[DAYS.index(date(2024, 1, 24)) :]:
            starts = {"month": day.replace(day=1), "week": day - timedelta(day.weekday())}
            if day <= min(TODAY, date.fromisoformat(end)):
                periods[(str(starts.get(grain, day)),) if grain else ()].append(day)
        expected = {}
        for period, days in periods.items():
            for side in "NS":
                found = [
                    [row for row in rows if row[2] == side] for rows in readings(kind, take, days)
                ]
                if any(found):
                    expected[*period, side] = mean(map(FUNCTIONS[name][1], found))
        query = {
            "measures": [{"metric": f"{kind}_{name}_{take}"}],
            "groups": [zone],
            "grain": grain,
            "period": {"start": "2024-01-24", "end": end},
        }
        found = {row[:-1]: row[-1] for row in ask.rows(query) if row[-1]}
        assert found == pytest.approx(expected, abs=1e-3), query
