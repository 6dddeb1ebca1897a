"""Errors whose message is written for a person: it names the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class StewardError(Exception):
    """Work that could not be done."""

    exit_status = 1


class ConfigError(StewardError):
    """Bad usage, or a bad setting, catalog, policy or input file."""

    exit_status = 2


def did_you_mean(name: str, valid: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest valid name; empty if none."""
    spellings = {candidate.lower(): candidate for candidate in valid}
    nearest = get_close_matches(name.lower(), spellings, n=1, cutoff=0.3)
    return f" Did you mean '{spellings[nearest[0]]}'?" if nearest else ""
