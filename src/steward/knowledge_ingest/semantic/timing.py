"""Snowflake's non-additive dimensions as levels, and its window functions as windows or offsets."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from steward.knowledge_ingest.imported import Entry, Untranslatable
from steward.knowledge_ingest.semantic.dates import UNITS, Dates, number_of, truncation, underlying
from steward.knowledge_ingest.semantic.expressions import EXCLUDING

MAX_LENGTH = 9_999  # units of a window or an offset
_PARTS_OF_A_DAY = ["year", "month", "day"]


@dataclass(frozen=True)
class Frame:
    """Which days a window function reads."""

    time: exp.Expr
    unit: str  # each of its rows stands for one of these
    keys: Entry  # those of a metric that is `of` the function's argument


def level_date(dates: Dates, keys: Sequence[exp.Expr]) -> exp.Expr:
    """Returns the one date that sorts rows as these expressions do, one after the other."""
    if [_unit_named(key) for key in keys] == _PARTS_OF_A_DAY:
        year, month, day = keys
        stored = {underlying(key) for key in keys}
        if len(stored) == 1:
            return stored.pop()
        return exp.DateFromParts(year=year.copy(), month=month.copy(), day=day.copy())
    days = [key for key in keys if dates.is_date(key)]
    if days:
        finest = min(days, key=lambda day: UNITS.index(truncation(day) or "day"))
        # Its year, or its year and month, sort rows as the date does. Its month alone does not.
        before, after = keys[: keys.index(finest)], keys[keys.index(finest) + 1 :]
        is_sorted = all(_period(dates, before[: n + 1], finest) for n in range(len(before)))
        if is_sorted and all(dates.part(key, finest) for key in after):
            return finest
    raise Untranslatable("it takes the last rows by something other than one date")


def frame_of(dates: Dates, window: exp.Window) -> Frame:
    """Returns the frame of a window function, whose clauses are written out."""
    order = window.args["order"].expressions if window.args.get("order") else []
    if not order or any(key.args.get("desc") for key in order):
        raise Untranslatable("its window does not run forwards in time")
    try:
        time = level_date(dates, [key.this for key in order])
    except Untranslatable:
        raise Untranslatable("its window is ordered by something other than one date") from None
    restart = _restart(dates, window.args.get("partition_by") or [], time)
    start, end = _ends(window)
    if start is None and end is None:
        keys = {"to_date": restart} if restart else {"window": "all"}
        return Frame(time, truncation(time) or "day", keys)
    if restart or start is None:
        raise Untranslatable("its window is neither a trailing one, to date, nor of all time")
    unit, count = _length(dates, time, start)
    if end is not None and end != start:
        raise Untranslatable("its window ends before the current row")
    if not 0 < count < MAX_LENGTH:
        raise Untranslatable(f"its window does not reach between 1 and {MAX_LENGTH:,} {unit}s back")
    keys = {"window": f"{count + 1} {unit}s"} if end is None else {"offset": f"{count} {unit}s"}
    return Frame(time, unit, keys)


def _ends(window: exp.Window) -> tuple[exp.Expr | None, exp.Expr | None]:
    """Returns how far back the frame starts and ends. None is the first row, and the current."""
    call, spec = window.this, window.args.get("spec")
    if isinstance(call, exp.Lag):
        if call.args.get("default") or spec:
            raise Untranslatable("its LAG has a default or a frame")
        back = call.args.get("offset") or exp.Literal.number(1)
        return back, back
    if spec is None:
        return None, None
    start, end = spec.args.get("start"), spec.args.get("end")
    sides = {spec.text("start_side").upper(), spec.text("end_side").upper() or "PRECEDING"}
    if sides != {"PRECEDING"}:
        raise Untranslatable("its window does not lie before the current row")
    if isinstance(start, exp.Literal) and spec.text("kind").upper() != "ROWS":
        raise Untranslatable("its range is no interval of time")
    return (
        start if isinstance(start, exp.Expr) else None,
        end if isinstance(end, exp.Expr) else None,
    )


def _length(dates: Dates, time: exp.Expr, back: exp.Expr) -> tuple[str, int]:
    """Returns a number of rows or an interval, in the unit that each row stands for."""
    if not back.name.strip().isdecimal():
        raise Untranslatable("its window has no constant length")
    count = int(back.name)
    if not isinstance(back, exp.Interval):
        return dates.step(time), count
    given = back.text("unit").lower().removesuffix("s")
    is_days = given in ("day", "week") and not truncation(time) and dates.kind(time) == "date"
    unit = "day" if is_days else dates.step(time)
    factors = {("week", "day"): 7, ("quarter", "month"): 3, ("year", "month"): 12}
    factors |= {("year", "quarter"): 4, (unit, unit): 1}
    if (given, unit) not in factors:
        raise Untranslatable(f"its interval is in {given}s, and its rows are {unit}s")
    return unit, count * factors[given, unit]


def _restart(dates: Dates, partitions: Sequence[exp.Expr], time: exp.Expr) -> str:
    """Returns the unit with which the window starts anew, if any."""
    if partitions and partitions[0].name == EXCLUDING:
        stored = underlying(time)
        read = {column for each in partitions[1:] for column in each.find_all(exp.Column)}
        others = read - set(stored.find_all(exp.Column))
        if not any(underlying(each) == stored for each in partitions[1:]):
            raise Untranslatable("its window does not exclude its date from the partition")
        if not all(dates.part(column, time) for column in others):
            raise Untranslatable("its window also runs across a dimension that is not of time")
        return ""
    unit = _period(dates, partitions, time)
    if partitions and not unit:
        raise Untranslatable("its window is partitioned by something other than a period")
    return unit


def _period(dates: Dates, trees: Sequence[exp.Expr], time: exp.Expr) -> str:
    """Returns the unit of which the expressions together name one, such as a year and a month."""
    parts = [part for tree in trees if (part := dates.part(tree, time))]
    if not parts or len(parts) < len(trees):
        return ""
    finest = min((unit for unit, _ in parts), key=UNITS.index)
    has_year = any(unit == "year" for unit, _ in parts) and finest not in ("day", "week")
    return finest if (finest, False) in parts or has_year else ""


def _unit_named(key: exp.Expr) -> str:
    return key.name.lower() if isinstance(key, exp.Column) else number_of(key)
