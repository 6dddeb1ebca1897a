"""Fills a person's attributes into a row condition."""

import re
from collections.abc import Mapping
from typing import Any

from steward.policy.oracle.reference.tables import literal

# Strings, quoted names, comments and casts come first, so that a colon in them is left alone.
_PARTS = re.compile(
    r"""'(?:[^']|'')*' | "(?:[^"]|"")*" | --[^\n]* | /\*.*?\*/ | ::
      | (?P<member>\bIN\s*) (?: :(?P<list>\w+) | \(\s*:(?P<bracketed>\w+)\s*\) )
      | :(?P<value>[^\W\d]\w*)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def fill(condition: str, attributes: Mapping[str, Any]) -> str | None:
    """None if an attribute is missing or empty: the grant then admits no row."""
    missing = []

    def substitute(part: re.Match[str]) -> str:
        name = part["list"] or part["bracketed"] or part["value"]
        if name is None:
            return part[0]
        given = attributes.get(name)
        values = given if isinstance(given, list | tuple) else [given]
        if all(value in (None, "") for value in values):
            missing.append(name)
        return f"{part['member'] or ''}({', '.join(map(literal, values))})"

    filled = _PARTS.sub(substitute, condition)
    return None if missing else filled
