"""Checks a metric's `converts`: which later rows count as following its own."""

from steward.catalog.entries import ConversionEntry
from steward.catalog.model import Metric
from steward.catalog.names import Fragments
from steward.catalog.timing import Conversion, Length, Timing
from steward.core.errors import ConfigError


def with_conversion(
    timing: Timing, base: Metric, later: Metric, entry: ConversionEntry, fragments: Fragments
) -> Timing:
    """Returns the timing with the conversion. What both sides read is added to `fragments`."""
    place = fragments.place
    is_plain = base.timing.is_plain and later.timing.is_plain and not later.among
    if not (is_plain and base.time and later.table and later.sql and later.time):
        raise ConfigError(
            f"{place}.converts: '{base.name}' and '{later.name}' must each be a plain metric with "
            "a `table`, `sql` and `time`."
        )
    others = Fragments(fragments.names, later.table, place)
    matches = []
    for written in (entry.by, *entry.same):
        ours, _, theirs = written.partition(" = ")
        pair = fragments.resolve("converts", ours), others.resolve("converts", theirs or ours)
        matches.append(pair)
    fragments.reads += others.reads
    conversion = Conversion(
        metric=later.name,
        table=later.table,
        sql=later.sql,
        time=later.time,
        filter=later.filter,
        matches=tuple(matches),
        within=Length.read(entry.within) if entry.within else None,
    )
    return timing.model_copy(update={"conversion": conversion})
