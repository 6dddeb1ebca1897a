"""Tags a column as PII, looking inside structs, lists and JSON text too."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from steward.catalog.entries import PiiType
from steward.policy.pii import PiiScanner

MAX_FIELDS = 200
MAX_DEPTH = 20


def pii_tag(pii: PiiScanner, table: str, column: str, sample: Sequence[Any]) -> PiiType | None:
    fields: dict[str, list[Any]] = defaultdict(list)
    for value in map(_parsed, sample):
        if isinstance(value, dict | list | tuple):
            for name, leaf in _leaves(column, value, 0):
                if name in fields or len(fields) < MAX_FIELDS:
                    fields[name].append(leaf)
    # `other` redacts the whole cell, where a mask such as `domain` would show the rest of it.
    if any(pii.tag_column(table, name, values) for name, values in fields.items()):
        return "other"
    return pii.tag_column(table, column, sample)


def _parsed(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _leaves(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and depth < MAX_DEPTH:
        for key, item in value.items():
            yield from _leaves(f"{name}_{key}", item, depth + 1)
    elif isinstance(value, list | tuple) and depth < MAX_DEPTH:
        for item in value:
            yield from _leaves(name, item, depth + 1)
    else:
        yield name, value
