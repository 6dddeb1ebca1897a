"""A directory's records as text, whatever they came from."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Cell = str | tuple[str, ...]  # a tuple is a list that the source had already split

# What names a group or an address in the exports of Entra ID, SCIM, Okta and Google.
_LABELS = ("displayName", "display", "name", "value", "address", "email")


@dataclass(frozen=True)
class Listing:
    source: str
    headings: list[str]
    records: list[tuple[str, dict[str, Cell]]]  # each with its place, such as "line 7"


def cell_of(value: Any) -> Cell:
    if isinstance(value, list | tuple):
        return tuple(text for item in value if (text := _text(item)))
    return _text(value)


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        labelled = value.get("profile") or value
        fields = labelled if isinstance(labelled, Mapping) else {}
        return _text(next((fields[key] for key in _LABELS if fields.get(key)), None))
    if isinstance(value, float) and not math.isfinite(value):
        return ""
    if isinstance(value, float) and value.is_integer():  # data frames write 7 as 7.0
        value = int(value)
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return text.replace("\xa0", " ").replace("\0", "").strip().strip("\u200b\ufeff")
