"""Removes the staged rows that are not data: blanks, repeated headers, footnotes and totals."""

import math
import re
from collections.abc import Sequence

from steward.knowledge_ingest.files.cells import matches
from steward.knowledge_ingest.files.numbers import plain_number
from steward.knowledge_ingest.files.spelling import DecimalMark
from steward.knowledge_ingest.files.stage import Stage, literal, shown

MAX_FOOTER_ROWS = 10
_WORDS = r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totale|totaal|итого|合计|总计|小计|合計"
_TOTAL = rf"(?i)(?:{_WORDS})[:：]?"
_ENDS_IN_TOTAL = rf"(?i)(?:.* )?(?:{_WORDS})[:：]?"
_HAS_TOTAL = re.compile(rf"(?i)\b(?:{_WORDS})\b")


def remove_extra_rows(stage: Stage, header: Sequence[str]) -> bool:
    """Returns whether the table had closing rows, such as totals or notes."""
    has_footer = False
    cells = [f"c{place}" for place in range(len(header))]
    _delete(stage, " AND ".join(f"coalesce({cell}, '-') = '-'" for cell in cells))
    same = [f"c{place} = {literal(name)}" for place, name in enumerate(header) if name]
    if len(same) > 1 and (repeats := _delete(stage, " AND ".join(same))):
        stage.note(f"skipped {repeats} row(s) that repeat the header.")
    last = f"SELECT rowid, * FROM staged ORDER BY rowid DESC LIMIT {MAX_FOOTER_ROWS}"
    for place, *row in stage.database.execute(last).fetchall():
        kind = "a note" if _is_footnote(stage, row) else _is_total(stage, place, row) and "totals"
        if not kind:
            break
        _delete(stage, f"rowid = {place}")
        has_footer = True
        stage.note(f"skipped the closing row of {kind}, {shown(next(filter(None, row)))}.")
    for cell in cells[:3]:
        labelled = matches(cell, _ENDS_IN_TOTAL)
        if stage.one(f"FROM staged WHERE {labelled} LIMIT 1"):
            stage.note(
                f"kept {stage.first(cell, labelled)} as data. If such rows are totals, every sum "
                "counts them twice: delete them and load the file again."
            )
            break
    return has_footer


def _delete(stage: Stage, condition: str) -> int:
    return int(stage.one(f"DELETE FROM staged WHERE {condition}")[0])


def _is_footnote(stage: Stage, row: Sequence[str | None]) -> bool:
    """A remark alone in the first column, of a table whose other rows are not like that."""
    first, *others = row
    if not first or not others or any(others) or not re.search(r"[:：*]|(\S+ ){3}|```", first):
        return False
    rest = ", ".join(f"c{place}" for place in range(1, len(row)))
    return not first[0].isdigit() and stage.one(
        f"SELECT count(coalesce({rest})) > count(*) / 2 FROM staged"
    ) == (True,)


def _is_total(stage: Stage, place: int, row: Sequence[str | None]) -> bool:
    """Judged by its numbers too: a company may be called Total, and a total may have no label."""
    texts = [cell for cell in row if cell and not re.search(r"\d", cell)]
    labelled = any(_HAS_TOTAL.search(text) for text in texts)
    if not labelled and (texts or row[0]):
        return False
    sums = [_is_sum(stage, place, f"c{at}") for at, c in enumerate(row) if c and c not in texts]
    if labelled:
        only_label = len(texts) == 1 and re.fullmatch(_TOTAL, texts[0]) and None in row
        return any(sums) or bool(only_label and _always_filled(stage, place, row))
    return place > 1 and all(sums)


def _always_filled(stage: Stage, place: int, row: Sequence[str | None]) -> bool:
    """The row leaves empty a column that every other row fills."""
    full = " OR ".join(f"count(c{at}) = count(*)" for at, cell in enumerate(row) if cell is None)
    return bool(stage.one(f"SELECT {full} FROM staged WHERE rowid < {place}")[0])


def _is_sum(stage: Stage, place: int, cell: str) -> bool:
    for mark in DecimalMark:
        above, claimed = stage.one(
            f"SELECT sum(n) FILTER (rowid < {place}), sum(n) FILTER (rowid = {place}) FROM "
            f"(SELECT rowid, CAST({plain_number(cell, mark)} AS DOUBLE) AS n FROM staged)"
        )
        if above and claimed and math.isclose(above, claimed, rel_tol=1e-6, abs_tol=0.011):
            return True
    return False
