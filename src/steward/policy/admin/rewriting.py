"""Changes a policy's YAML and keeps its comments and layout."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.representer import RoundTripRepresenter

from steward.core.documents import dump_yaml, parse_yaml
from steward.core.errors import ConfigError
from steward.policy.admin.line_edits import LineEdit, apply_edits, edits_between, lines_of

_SOURCE = "The policy"
_LONG_SECTION = 100  # entries
_NEVER_WRAP = 100_000
# A key that opens a block, then the first line in that block which is not a comment.
_BLOCK = r"^([ -]*)[^\s#-].*:[ ]*(?:#.*)?\n(?:[ ]*(?:#.*)?\n)*([ ]*)"


def rewritten(text: str, new: dict[Any, Any]) -> str:
    """Returns YAML that reads as `new`, and differs from `text` as little as it can."""
    old = parse_yaml(text, _SOURCE)
    if old == new:
        return text
    # ruamel.yaml reads YAML 1.2 and Steward has rules of its own, so each draft is read back.
    with suppress(YAMLError, ValueError):
        for draft in _drafts(text, old, new):
            with suppress(ConfigError):
                if parse_yaml(draft, _SOURCE) == new:
                    return draft
    return dump_yaml(new)


def _drafts(text: str, old: Any, new: Any) -> Iterator[str]:
    """Yields the edited text, first in its author's layout and then in ruamel.yaml's."""
    with suppress(ConfigError):  # an excerpt may lack the anchor of one of its aliases
        yield from _drafts_from_excerpt(text, old, new)
    editor = _editor_for(text)
    document = editor.load(text)
    before = _dumped(editor, document)
    after = _dumped(editor, _updated(document, old, new))
    edits = [_sparing_comments(edit, before) for edit in edits_between(before, after)]
    yield apply_edits(before, edits, edits_between(before, lines_of(text)))
    yield apply_edits(before, edits)
    yield "".join(after)


def _drafts_from_excerpt(text: str, old: Any, new: Any) -> Iterator[str]:
    """Edits a long section with most of its entries set aside, since ruamel.yaml is slow."""
    lines = lines_of(text)
    excerpt: list[str] = []
    set_aside: list[LineEdit] = []
    wanted = {name: dict(part) if isinstance(part, dict) else part for name, part in new.items()}
    position = 0
    for section, key, start, end in _entries_far_from_changes(text, old, new):
        excerpt += lines[position:start]
        set_aside.append(LineEdit(len(excerpt), len(excerpt), tuple(lines[start:end])))
        del wanted[section][key]
        position = end
    if set_aside:
        excerpt += lines[position:]
        edited = lines_of(rewritten("".join(excerpt), wanted))
        yield apply_edits(excerpt, edits_between(excerpt, edited), set_aside)


def _entries_far_from_changes(text: str, old: Any, new: Any) -> Iterator[tuple[Any, Any, int, int]]:
    """Yields the section, key, first line and end of each unchanged entry between two others."""
    root: Any = yaml.compose(text, yaml.CSafeLoader)
    for (section, entries), (_, node) in zip(old.items(), root.value, strict=False):
        kept = new.get(section)
        if not (isinstance(entries, dict) and isinstance(kept, dict)) or node.flow_style:
            continue
        if len(entries) < _LONG_SECTION or len(entries) != len(node.value):
            continue
        keys, starts = list(entries), [key.start_mark.line for key, _ in node.value]
        same = [key in kept and kept[key] == entries[key] for key in keys]
        for at in range(1, len(keys) - 1):
            if all(same[at - 1 : at + 2]):
                yield section, keys[at], starts[at], starts[at + 1]


class _Representer(RoundTripRepresenter):
    def ignore_aliases(self, data: Any) -> bool:
        """Only the author's own anchors are written."""
        return not getattr(getattr(data, "anchor", None), "value", None)


def _editor_for(text: str) -> YAML:
    """Returns a round-trip loader and dumper that indents as the text does."""
    editor = YAML()
    editor.Representer = _Representer
    editor.preserve_quotes = True
    editor.brace_single_entry_mapping_in_flow_sequence = True
    editor.width = _NEVER_WRAP
    mapping = max(_indent_of(text, r"[^\s#-]"), 2)
    dash = _indent_of(text, "- ")
    editor.indent(mapping=mapping, sequence=dash + 2, offset=dash)
    return editor


def _indent_of(text: str, opening: str) -> int:
    """How much further than its key the first block that starts like this is indented."""
    found = re.search(_BLOCK + opening, text, re.MULTILINE)
    return max(len(found[2]) - len(found[1]), 0) if found else 2


def _dumped(editor: YAML, document: Any) -> list[str]:
    stream = io.StringIO()
    editor.dump(document, stream)
    return lines_of(stream.getvalue())


def _updated(node: Any, old: Any, new: Any) -> Any:
    """Returns the node for `new`. A changed collection is copied, since an alias may share it."""
    if old == new:
        return node
    if old and new and isinstance(new, dict) and isinstance(node, CommentedMap) and not node.merge:
        return _updated_mapping(node, old, new)
    if old and new and isinstance(new, list) and isinstance(node, CommentedSeq):
        return _updated_list(node, old, new)
    return _node_for(new)


def _updated_mapping(node: CommentedMap, old: dict[Any, Any], new: dict[Any, Any]) -> Any:
    changed = node.copy()
    changed.yaml_set_anchor(None)
    for key, written in zip(old, node, strict=True):  # by position: 007 is text to only one
        if key in new:
            changed[written] = _updated(node[written], old[key], new[key])
        else:
            del changed[written]
    for key, value in new.items():
        if key not in old:
            changed[_node_for(key)] = _node_for(value)
    return changed


def _updated_list(node: CommentedSeq, old: list[Any], new: list[Any]) -> Any:
    changed = node.copy_attributes(CommentedSeq(node))
    changed.yaml_set_anchor(None)
    steps = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new))).get_opcodes()
    for _, start, end, first, last in reversed(steps):  # from the end, so that positions hold
        paired = min(end - start, last - first)
        for position in reversed(range(start + paired, end)):
            del changed[position]
        for value in reversed(new[first + paired : last]):
            changed.insert(start + paired, _node_for(value))
        for position, value in enumerate(new[first : first + paired], start):
            changed[position] = _updated(node[position], old[position], value)
    return changed


def _node_for(value: Any) -> Any:
    """Quoted wherever Steward's own reader needs it."""
    editor = YAML()
    editor.preserve_quotes = True
    # Beside a list it is written in a block, where it needs fewer quotes than between brackets.
    return editor.load(dump_yaml([value, []]))[0]


def _sparing_comments(edit: LineEdit, lines: Sequence[str]) -> LineEdit:
    """Leaves the comments above the next entry where they are.

    ruamel.yaml counts them as part of the entry before. It would remove them with that entry,
    and put whatever is added to that entry below them.
    """
    start, end, new = edit
    if start < end:
        kept = end
        while kept > start and _is_comment(lines[kept - 1]) and lines[kept - 1] not in new:
            kept -= 1
        return LineEdit(start, kept, new)
    while start and _is_comment(lines[start - 1]) and _margin(lines[start - 1]) < _margin(new[0]):
        start -= 1
    return LineEdit(start, start, new)


def _is_comment(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
