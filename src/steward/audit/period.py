"""Dates as an operator types them. Without an offset they are in UTC, like the log."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from steward.core.errors import ConfigError


def parse_period(since: str | None, until: str | None) -> tuple[datetime | None, datetime | None]:
    """A filter's `since` and `before`. Both ends are included: a date means its whole day."""
    start = None if since is None else _moment(since, "The start")
    end = None if until is None else _moment(until, "The end", after=True)
    if start and end and start >= end:
        raise ConfigError(f"The start, {since}, is later than the end, {until}. Swap them.")
    return start, end


def _moment(text: str, which: str, *, after: bool = False) -> datetime:
    text = text.strip()
    step = timedelta(microseconds=1)
    with suppress(ValueError):
        date.fromisoformat(text)
        step = timedelta(days=1)
    try:
        moment = datetime.fromisoformat(text)
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        return moment + step if after else moment
    except (ValueError, OverflowError) as error:
        raise ConfigError(
            f"{which}, {text[:40]!r}, is not a date. "
            "Write it as 2030-01-31 or 2030-01-31T09:30+08:00."
        ) from error
