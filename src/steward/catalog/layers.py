"""How an edit lies over what was written before it, in the form that a file gives an entry."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from steward.catalog.written import Written

Entries = dict[str, Any]  # part of a catalog file
Key = tuple[str, str]  # a section, and a name in lower case
Place = tuple[str, ...]  # the keys that lead to a value inside an entry

REMOVED = "removed"
# These say nothing of how a figure is worked out.
WORDS = frozenset({"description", "synonyms", "pitfalls", "owner", "purpose", "avoid", "values"})
_ADDED_UP = ("synonyms", "pitfalls", "lineage", "copies", "reveals")
_DEFINING = {"metrics": ("sql", "formula", "of", REMOVED), "dimensions": ("sql", REMOVED)}


def key_of(entry: Written) -> Key:
    return entry.section, entry.name.lower()


def is_whole(section: str, body: Any) -> bool:
    """Whether it replaces the entry beneath it. Otherwise it sets some of that entry's keys."""
    if section in _DEFINING:
        return any(key in body for key in _DEFINING[section])
    return section != "tables"


def is_removal(body: Any) -> bool:
    return isinstance(body, dict) and bool(body.get(REMOVED))


def laid(section: str, old: Any, new: Any) -> Any:
    """Returns the entry that results from writing `new` over `old`, which may be None."""
    return new if is_whole(section, new) else _with_keys(old or {}, new, ())


def in_effect(entries: Iterable[Written]) -> Any:
    """Returns what several writings of one entry say together, lowest rank first; else None."""
    body = None
    for entry in entries:
        new = json.loads(entry.body)
        is_note = entry.section in _DEFINING
        if body is not None or not is_note or is_whole(entry.section, new):
            body = laid(entry.section, body, new)
        if is_removal(body):
            body = None
    return body


def leaves(body: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Yields each value in the entry that is no mapping, with its place."""
    if not isinstance(body, dict):
        yield place, body
        return
    for key, value in body.items():
        yield from leaves(value, (*place, key))


def value_at(body: Any, place: Place) -> Any:
    """Returns None if it has none. A column's name may be in any letter case."""
    for key in place:
        body = body.get(spelling_in(body, key)) if isinstance(body, dict) else None
    return body


def nested(values: Iterable[tuple[Place, Any]]) -> Entries:
    """Undoes `leaves`."""
    body: Entries = {}
    for (*outer, last), value in values:
        holder = body
        for key in outer:
            holder = holder.setdefault(key, {})
        holder[last] = value
    return body


def spelling_in(body: Entries, key: str) -> str:
    return key if key in body else next((k for k in body if str(k).lower() == key.lower()), key)


def adds_up(place: Place) -> bool:
    """Whether a list here is added to the one beneath it."""
    return place[-1] in _ADDED_UP or place[0] == "values"


def _with_keys(old: Entries, new: Entries, place: Place) -> Entries:
    body = dict(old)
    for name, value in new.items():
        here = (*place, name)
        key = spelling_in(body, name) if place == ("columns",) else name
        if isinstance(value, dict):
            body[key] = _with_keys(body.get(key) or {}, value, here)
        elif value and adds_up(here):
            body[key] = list(dict.fromkeys([*_listed(body.get(key)), *_listed(value)]))
        else:
            body[key] = value
    return body


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]
