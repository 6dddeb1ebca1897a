"""Finds the header in the first rows of a sheet that was laid out for people."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from steward.knowledge_ingest.files.cells import MISSING
from steward.knowledge_ingest.files.stage import NATIVE, Stage, shown

HEAD_ROWS = 100
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([T ].*)?")
_NUMBER = re.compile(rf"{NATIVE}.*|[-+($€£¥]?\d[\d.,' ]*[%)]?")
_COLUMN_NUMBER = re.compile(rf"{NATIVE}?(19|20)\d\d")  # a year may well name a column

Cells = Sequence[str]


class Layout(NamedTuple):
    names: list[str]  # empty where the header has none
    body: int  # the index of the first row of data


def find_layout(stage: Stage, head: Sequence[Cells]) -> Layout:
    rows = {place: [cell.strip() for cell in row] for place, row in enumerate(head)}
    rows = {place: row for place, row in rows.items() if any(row)}
    if not rows:
        raise stage.error("is empty. Export it again, or remove it.")
    places, filled = list(rows), list(rows.values())
    at = _header_index(filled, places)
    header, below = filled[at], filled[at + 1 :]
    if _is_data(header, below):
        raise stage.error(
            f"row {places[at] + 1} holds values such as {shown(next(filter(_kind, header)))} "
            "where column names belong. Add a header row."
        )
    if at:
        first = next(filter(None, filled[0]))
        stage.note(f"skipped {at} row(s) above the header, starting with {shown(first)}.")
    body = places[at] + 1
    if below and _is_units(below[0], below[1:]):
        stage.note(f"skipped row {places[at + 1] + 1}, which holds units and no values.")
        body = places[at + 1] + 1
    names = [cell.removeprefix(NATIVE) for cell in header]
    return Layout(_with_groups(names, filled[at - 1]) if at else names, body)


def _header_index(rows: Sequence[Cells], places: Sequence[int]) -> int:
    widths = [sum(map(bool, row)) for row in rows]
    # The widest row that recurs, so that one stray cell does not move the header.
    full = max([w for w in widths if widths.count(w) > 1 and w > 2] or widths)
    at = next(index for index, width in enumerate(widths) if width >= full)
    if at and not any(map(_kind, rows[at - 1])):
        # A header may leave some columns unnamed.
        mostly = widths[at - 1] > full / 2 or not rows[at - 1][0]
        if (mostly and any(map(_kind, rows[at]))) or widths[at - 1] >= max(full - 1, 3):
            return (
                at - 1 if _is_data(rows[at], rows[at + 1 :]) or not _has_values(rows[at:]) else at
            )
    for index in range(at + 1, min(len(rows) - 1, at + 12)):
        if widths[index] < full or any(map(_kind, rows[index])):
            continue
        # Details of an export are as wide as a table of two columns; a gap sets them apart.
        after_details = full == 2 and places[index] > places[index - 1] + 1
        under_groups = index == at + 1 and len(set(rows[at])) < len(set(rows[index]))
        if (after_details or under_groups) and _heads_values(rows[index], rows[index + 1 :]):
            return index
    return at


def _kind(cell: str) -> str:
    return "date" if _DATE.fullmatch(cell) else "number" if _NUMBER.fullmatch(cell) else ""


def _has_values(rows: Sequence[Cells]) -> bool:
    return any(_kind(cell) for row in rows for cell in row)


def _column_kinds(rows: Sequence[Cells]) -> dict[int, str]:
    """For the columns that hold only numbers or only dates."""
    kinds = {}
    for place, cells in enumerate(zip_longest(*rows, fillvalue="")):
        found = {_kind(cell) for cell in cells if cell and cell.lower() not in MISSING}
        if len(found) == 1 and "" not in found:
            kinds[place] = found.pop()
    return kinds


def _over_values(row: Cells, below: Sequence[Cells]) -> list[tuple[str, str]]:
    """The row's cells that stand over a column of numbers or dates, with that column's kind."""
    kinds = _column_kinds(below)
    return [(cell, kinds[place]) for place, cell in enumerate(row) if place in kinds and cell]


def _heads_values(row: Cells, below: Sequence[Cells]) -> bool:
    return any(cell.lower() not in MISSING for cell, _ in _over_values(row, below))


def _is_data(row: Cells, below: Sequence[Cells]) -> bool:
    cells = [(c, kind) for c, kind in _over_values(row, below) if c.lower() not in MISSING]
    years = all(_COLUMN_NUMBER.fullmatch(cell) for cell, _ in cells)
    return not years and all(_kind(cell) == kind for cell, kind in cells)


def _is_units(row: Cells, below: Sequence[Cells]) -> bool:
    kinds = _column_kinds(below)
    beside = [cell for place, cell in enumerate(row) if place not in kinds]
    return (
        _heads_values(row, below)
        and not any(re.search(r"\d\d|^\W*\d", cell) for cell in row)
        and all(cell[:1] in ("", "-", "(", "[") for cell in beside)
    )


def _with_groups(names: list[str], above: Cells) -> list[str]:
    """Tell repeated names apart by the group that each stands under."""
    group, grouped = "", []
    for name, over in zip_longest(names, above[: len(names)], fillvalue=""):
        group = over.removeprefix(NATIVE) or group
        grouped.append(f"{group} {name}" if name and names.count(name) > 1 else name)
    return grouped
