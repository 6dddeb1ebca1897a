"""Differences between texts as edits to their lines, and a three-way merge of such edits."""

import io
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple


class LineEdit(NamedTuple):
    """Replaces the lines from `start` up to `end`. An insertion has `start == end`."""

    start: int
    end: int
    lines: tuple[str, ...]

    def overlaps(self, other: "LineEdit") -> bool:
        return self.start < other.end and other.start < self.end


def lines_of(text: str) -> list[str]:
    """Splits at newlines only, and ends every line in one."""
    return [line.removesuffix("\n") + "\n" for line in io.StringIO(text)]


def edits_between(old: Sequence[str], new: Sequence[str]) -> list[LineEdit]:
    edits = []
    for action, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if action == "replace" and end - start == last - first:
            # Line by line, so that changes to neighbouring lines do not count as a conflict.
            for offset, line in enumerate(new[first:last]):
                edits.append(LineEdit(start + offset, start + offset + 1, (line,)))
        elif action != "equal":
            edits.append(LineEdit(start, end, tuple(new[first:last])))
    return edits


def apply_edits(
    lines: Sequence[str], edits: Sequence[LineEdit], others: Iterable[LineEdit] = ()
) -> str:
    """Applies all of `edits`, and those of `others` that overlap none of them."""
    fitting = [
        other
        for other in others
        if other not in edits and not any(other.overlaps(edit) for edit in edits)
    ]
    result: list[str] = []
    position = 0
    for edit in sorted([*edits, *fitting], key=lambda edit: (edit.start, edit.end)):
        result += [*lines[position : edit.start], *edit.lines]
        position = max(position, edit.end)
    return "".join([*result, *lines[position:]])
