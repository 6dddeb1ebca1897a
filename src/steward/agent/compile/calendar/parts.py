"""The SQL for a date's weekday, hour, week, month and so on, in each dialect."""

from collections.abc import Sequence

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.spelling import grouped
from steward.agent.scope.calendar_fields import VALUES, number_of
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Filter, Intent
from steward.agent.tasks.periods import weekday_number
from steward.agent.wording.wording import Wording
from steward.catalog.entries import Weekday

_UNITS = {
    "day_of_week": "ISODOW",
    "hour_of_day": "HOUR",
    "day_of_month": "DAY",
    "week_of_year": "WEEK",
    "month_of_year": "MONTH",
    "quarter_of_year": "QUARTER",
}
# Snowflake's plain forms follow the account's settings.
_SNOWFLAKE = {"ISODOW": "DAYOFWEEKISO", "WEEK": "WEEKISO"}


def part_number(name: str, local: exp.Expr, dialect: str) -> exp.Expr:
    """Returns a part of a local time as a number. Monday is 1, and weeks are those of ISO 8601."""
    if name == "day_type":
        is_weekend = grouped(part_number("day_of_week", local, dialect)) >= 6
        is_weekday = grouped(part_number("day_of_week", local.copy(), dialect)) < 6
        return exp.case().when(is_weekday, exp.convert(1)).when(is_weekend, exp.convert(2))
    unit = _UNITS[name]
    if dialect == "snowflake":
        return exp.Anonymous(this=_SNOWFLAKE.get(unit, unit), expressions=[local])
    if dialect == "duckdb" and unit == "ISODOW":  # a fifth faster there than EXTRACT
        return exp.DayOfWeekIso(this=local)
    if dialect not in ("hive", "spark"):
        return exp.Extract(this=exp.var(unit), expression=local)
    if unit != "ISODOW":
        return exp.Anonymous(this="WEEKOFYEAR" if unit == "WEEK" else unit, expressions=[local])
    a_monday = exp.cast(exp.convert("1970-01-05"), "date")
    days = exp.Anonymous(this="DATEDIFF", expressions=[exp.cast(local, "date"), a_monday])
    return exp.Anonymous(this="PMOD", expressions=[days, exp.convert(7)]) + 1


def part_label(name: str, number: exp.Expr) -> exp.Expr:
    """Returns the value that people know a part by, such as Monday for 1."""
    if isinstance(VALUES[name][0], int):
        return number
    label = exp.case(number)
    for position, value in enumerate(VALUES[name], 1):
        label.when(exp.convert(position), exp.convert(value), copy=False)
    return label


def part_order(name: str, number: exp.Expr, week_start: Weekday) -> exp.Expr:
    """Returns what sorts a part in its natural order, with weeks from their first day."""
    if name != "day_of_week" or week_start == "monday":
        return number
    shift = 6 - weekday_number(week_start)
    return (grouped(number) + shift if shift else grouped(number)) % 7


def alike_days(
    compilation: Compilation, intent: Intent, filters: Sequence[Filter], day: exp.Expr
) -> list[exp.Expr]:
    """Returns what tells apart the days that an average per day counts together.

    The average of Mondays is over the number of Mondays, and that of weekends over theirs.
    """
    definitions, dialect = compilation.definitions, compilation.dialect

    def is_of_days(field: Field) -> bool:
        return definitions.is_calendar(field) and field.name != "hour_of_day"

    keys = [part_number(f.name, day.copy(), dialect) for f in intent.groups if is_of_days(f)]
    return [*keys, *(day_passes(compilation, f, day) for f in filters if is_of_days(f.field))]


def day_passes(compilation: Compilation, condition: Filter, day: exp.Expr) -> exp.Expr:
    """Returns whether a day passes a filter on its weekday, its month or the like."""
    name = condition.field.name
    passing = _passing(by_numbers(compilation.wording, condition), len(VALUES[name]))
    test = grouped(part_number(name, day.copy(), compilation.dialect)).isin(*passing or [0])
    return exp.not_(test) if condition.negated else test


def _passing(condition: Filter, count: int) -> list[int]:
    """Returns the numbers from 1 to `count` that pass a filter's test."""
    values = [int(value) for value in condition.values] or [0]
    ends = {
        "gt": (values[0] + 1, count),
        "gte": (values[0], count),
        "lt": (1, values[0] - 1),
        "lte": (1, values[0]),
        "between": (values[0], values[-1]),
    }.get(condition.test)
    return list(range(ends[0], ends[1] + 1)) if ends else values


def by_numbers(wording: Wording, condition: Filter) -> Filter:
    """Returns a filter on a part of the date with its values as numbers."""
    field = condition.field
    numbers = tuple(number_of(field.name, value) for value in condition.values)
    if None in numbers:
        first, *_, last = VALUES[field.name]
        name = wording.field(field)
        raise AskBack(wording.say("calendar_values", name=name, first=first, last=last))
    return condition.model_copy(update={"values": numbers})
