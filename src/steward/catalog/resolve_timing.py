"""Checks the keys by which a metric says how it behaves over time."""

from collections.abc import Callable

from steward.catalog.entries import Grain, MetricEntry
from steward.catalog.timing import Length, Level, Offset, Timing, Window
from steward.core.errors import ConfigError

Fragment = Callable[[str, str], str]  # from a key and its SQL as written to the resolved SQL


def own_timing(entry: MetricEntry, place: str, fragment: Fragment) -> Timing:
    """Returns the timing of a metric that has its own `table` and `sql`."""
    first_per = tuple(fragment("first_per", sql) for sql in entry.first_per)
    if entry.over_time == "first_in_series":
        raise ConfigError(f"{place}.over_time: `first_in_series` is for a window.")
    if entry.per and (entry.active or entry.over_time not in ("last", "first")):
        raise ConfigError(f"{place}.per: it needs `over_time: last` or `first`, and no `active`.")
    if entry.carry and not entry.per:
        raise ConfigError(f"{place}.carry: it needs `per`, to say whose rows carry forward.")
    if entry.active and entry.over_time == "sum":
        raise ConfigError(f"{place}.over_time: rows that are `active` do not add up over time.")
    if not (entry.active or entry.over_time) or entry.over_time == "sum":
        among = fragment("filter", entry.filter) if first_per and entry.filter else None
        return Timing(first_per=first_per, first_among=among)
    if first_per:
        raise ConfigError(f"{place}.first_per: it counts events, and this metric is a level.")
    active = None
    if entry.active:
        active = (fragment("active", entry.active[0]), fragment("active", entry.active[1]))
    per = tuple(fragment("per", sql) for sql in entry.per)
    take = entry.over_time or "last"
    # Rows that stand for whole periods are complete: an entity that is missing from one has gone.
    carries = take == "last" and not entry.grain if entry.carry is None else entry.carry
    return Timing(level=Level(take=take, per=per, carries=bool(per) and carries, active=active))


def derived_timing(base: Timing, grain: Grain | None, entry: MetricEntry, place: str) -> Timing:
    """Returns the timing of a metric that is made `of` another."""
    timing = base
    spans = [key for key in ("window", "to_date", "average_per") if getattr(entry, key)]
    if spans[1:]:
        raise ConfigError(f"{place}: give only one of `{'` and `'.join(spans)}`.")
    if entry.over_time == "sum":
        raise ConfigError(f"{place}.over_time: with `of`, it is last, first or average.")
    if entry.over_time == "first_in_series" and not (entry.window or entry.to_date or base.window):
        raise ConfigError(f"{place}.over_time: `first_in_series` is for a window.")
    if spans and (base.spans_periods or base.offsets):
        raise ConfigError(
            f"{place}.{spans[0]}: '{entry.of}' is a level, a window, an average or an offset "
            "already. Start from the plain metric."
        )
    if entry.window or entry.to_date:
        length = Length.read(entry.window) if entry.window not in (None, "all") else None
        window = Window(
            length=length,
            to_date=entry.to_date,
            take=entry.over_time or "last",
            from_last_day=entry.from_last_day,
        )
        timing = timing.model_copy(update={"window": window})
    elif entry.average_per and not entry.over_time:
        timing = timing.model_copy(update={"average_per": entry.average_per})
    elif entry.over_time == "first" and base.level:
        timing = base.taking("first", grain)
    elif entry.over_time:
        timing = _taking(base, entry, place)
    offsets = [Offset(length=Length.read(entry.offset))] if entry.offset else []
    offsets += [Offset(to_start_of=entry.offset_to)] if entry.offset_to else []
    return timing.model_copy(update={"offsets": (*timing.offsets, *offsets)})


def _taking(base: Timing, entry: MetricEntry, place: str) -> Timing:
    """Returns a level or a window that takes another of each period's values."""
    key, part = ("level", base.level) if base.level else ("window", base.window)
    if part is None:
        raise ConfigError(f"{place}.over_time: '{entry.of}' is neither a level nor a window.")
    return base.model_copy(update={key: part.model_copy(update={"take": entry.over_time})})
