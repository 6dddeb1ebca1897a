"""Changes a policy's YAML and leaves the other lines as they were written, comments too."""

import io
import re
from contextlib import suppress
from textwrap import indent
from typing import Any

import yaml

from steward.core.documents import dump_yaml, parse_yaml
from steward.core.errors import ConfigError

_MISSING = object()


def rewritten(text: str, new: dict[Any, Any]) -> str:
    old = parse_yaml(text, "The policy")
    if old == new:
        return text
    root, lines = yaml.compose(text, yaml.CSafeLoader), list(io.StringIO(text.rstrip("\n") + "\n"))
    if root and _is_block(root, old, new):
        spliced = "".join(lines[: root.start_mark.line]) + _block(lines, root, len(lines), old, new)
        with suppress(ConfigError):
            if parse_yaml(spliced, "The policy") == new:
                return spliced
    return dump_yaml(new)  # anchors, or JSON: its lines do not stand for its entries


def merged(base: Any, mine: Any, theirs: Any, place: tuple[str, ...] = ()) -> tuple[Any, list[str]]:
    """Both people's changes, and the entries that both changed, in which mine win."""
    if mine in (base, theirs):
        return theirs, []
    if theirs == base:
        return mine, []
    sides: list[Any] = [{} if side in (None, _MISSING) else side for side in (base, mine, theirs)]
    # Never inside an entry: two sound edits to one role can add up to one that neither meant.
    if len(place) == 2 or not all(isinstance(side, dict) for side in sides):
        return mine, [".".join(place)]
    parts = {}
    for key in sides[2] | sides[1]:
        old, own, other = (side.get(key, _MISSING) for side in sides)
        parts[key] = merged(old, own, other, (*place, str(key)))
    kept = {key: value for key, (value, _) in parts.items() if value is not _MISSING}
    return kept, [clash for _, clashes in parts.values() for clash in clashes]


def _is_block(node: Any, old: Any, new: Any) -> bool:
    is_alike = isinstance(old, dict | list) and type(old) is type(new) and bool(new)
    return is_alike and not node.flow_style and len(node.value) == len(old)


def _block(lines: list[str], node: Any, end: int, old: Any, new: Any) -> str:
    """The lines of a collection, from its first entry up to `end`."""
    is_mapping = isinstance(old, dict)
    starts = [(item[0] if is_mapping else item).start_mark.line for item in node.value]
    ends = [_before_comments(lines, *span) for span in zip(starts, [*starts[1:], end], strict=True)]
    margin = _margin(lines[starts[0]])
    places = {key: at for at, key in enumerate(old)} if is_mapping else {}
    written = []
    for position, key in enumerate(new):
        value = new[key] if is_mapping else key
        if is_mapping:
            at = places.get(key)
        else:
            at = position if len(new) == len(old) else old.index(value) if value in old else None
        entry = {key: value} if is_mapping else [value]
        if at is None:
            written.append(indent(_dumped(entry, None), margin))
            continue
        was, child = (old[key], node.value[at][1]) if is_mapping else (old[at], node.value[at])
        written += lines[ends[at - 1] : starts[at]] if at else []
        if was == value:
            written += lines[starts[at] : ends[at]]
        elif is_mapping and _is_block(child, was, value):
            written += lines[starts[at] : child.start_mark.line]
            written.append(_block(lines, child, ends[at], was, value))
        else:
            written.append(indent(_dumped(entry, child), margin))
    return "".join([*written, *lines[ends[-1] : end]])


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _before_comments(lines: list[str], start: int, end: int) -> int:
    """A line that is indented further may be part of the entry's text."""
    comment = re.compile(rf"\s*$| {{0,{len(_margin(lines[start]))}}}#")
    while end > start + 1 and comment.match(lines[end - 1]):
        end -= 1
    return end


def _dumped(entry: Any, replaced: Any) -> str:
    """On one line, if what it replaces was."""
    node: Any = yaml.compose(dump_yaml(entry), yaml.CSafeLoader)
    node.flow_style = False
    if getattr(replaced, "flow_style", False) and replaced.value:
        (node.value[0][1] if isinstance(entry, dict) else node.value[0]).flow_style = True
    return str(yaml.serialize(node, Dumper=yaml.CSafeDumper, allow_unicode=True, width=200))
