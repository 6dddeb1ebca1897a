"""Periods as rows, so that a period with no rows of its own still has a figure."""

from datetime import date

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.tasks import periods
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.periods import Unit

MAX_PERIODS = 40_000  # a century of days

# For each dialect: a source of the numbers from 0 to :last as `n`, and a date so many units on.
_NUMBERS = {
    "duckdb": "SELECT n FROM generate_series(0, :last) AS numbers (n)",
    "postgres": "SELECT n FROM generate_series(0, :last) AS numbers (n)",
    "snowflake": "SELECT index AS n FROM TABLE(FLATTEN(ARRAY_GENERATE_RANGE(0, :last + 1)))",
    "spark": "SELECT id AS n FROM range(:last + 1)",
    "hive": "SELECT n FROM (SELECT 1 AS one) AS seed "
    "LATERAL VIEW posexplode(split(space(:last), ' ')) numbers AS n, blank",
}
_LATER = {
    "day": {
        "duckdb": ":start + CAST(:count AS INTEGER)",
        "postgres": ":start + :count",
        "snowflake": "DATEADD(DAY, :count, :start)",
        "spark": "DATE_ADD(:start, CAST(:count AS INT))",
        "hive": "DATE_ADD(:start, :count)",
    },
    "month": {
        "duckdb": "CAST(:start + :count * INTERVAL '1 MONTH' AS DATE)",
        "postgres": "CAST(:start + :count * INTERVAL '1 MONTH' AS DATE)",
        "snowflake": "DATEADD(MONTH, :count, :start)",
        "spark": "ADD_MONTHS(:start, CAST(:count AS INT))",
        "hive": "CAST(ADD_MONTHS(:start, :count) AS DATE)",
    },
}


def period_starts(compilation: Compilation, first: date, last: date, unit: Unit) -> exp.Select:
    """Returns a query with one row for each period from the one that starts on `first` to the one
    that holds `last`. Its columns are `period_start` and `next_start`, both dates.
    """
    step = periods.step(unit)
    base, size = ("day", step.days) if step.days else ("month", step.years * 12 + step.months)
    months = (last.year - first.year) * 12 + last.month - first.month
    steps = ((last - first).days if base == "day" else months) // size
    if steps >= MAX_PERIODS:
        raise AskBack(compilation.wording.say("series_too_long", limit=f"{MAX_PERIODS:,}"))
    dialect = compilation.dialect
    query = _filled(_NUMBERS[dialect], dialect, last=exp.convert(max(steps, 0)))
    assert isinstance(query, exp.Select)
    number = query.selects[0].unalias()

    def start_after(count: exp.Expr, alias: str) -> exp.Expr:
        count = exp.paren(count * size) if size > 1 else count
        start = exp.cast(exp.convert(first.isoformat()), "date")
        return exp.alias_(_filled(_LATER[base][dialect], dialect, start=start, count=count), alias)

    starts = start_after(number, "period_start"), start_after(exp.paren(number + 1), "next_start")
    query.select(*starts, append=False, copy=False)
    return query.where(exp.false(), copy=False) if last < first else query


def _filled(template: str, dialect: str, **parts: exp.Expr) -> exp.Expr:
    return exp.replace_placeholders(exp.maybe_parse(template, dialect=dialect), **parts)
