"""Time zones: the names of the tz database, and fixed offsets such as UTC+5:30."""

import re
from datetime import timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

_OFFSET = re.compile(r"(?:UTC|GMT) ?([+−-])(1[0-4]|0?\d)(?::?([0-5]\d))?", re.IGNORECASE)


def fixed_offset(name: str) -> timedelta | None:
    """Returns how far a zone such as UTC-8 is ahead of UTC, or None for any other name."""
    found = _OFFSET.fullmatch(name)
    if found is None:
        return None
    offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    return offset if found[1] == "+" else -offset


def offset_name(name: str) -> str:
    """Returns the one spelling of an offset: UTC+5:30 for GMT+0530."""
    minutes = (fixed_offset(name) or timedelta()) // timedelta(minutes=1)
    hours, rest = divmod(abs(minutes), 60)
    sign = "-" if minutes < 0 else "+"
    return f"UTC{sign}{hours}:{rest:02}".removesuffix(":00") if minutes else "UTC"


def zone_info(name: str) -> tzinfo:
    """Returns the zone, or raises as `ZoneInfo` does."""
    offset = fixed_offset(name)
    return ZoneInfo(name) if offset is None else timezone(offset)


def is_zone(name: str) -> bool:
    return fixed_offset(name) is not None or name in _named_zones()


@cache
def _named_zones() -> frozenset[str]:
    return frozenset(available_timezones())
