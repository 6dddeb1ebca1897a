"""A step's own checks, on its result."""

from collections.abc import Iterator, Sequence
from math import isclose

from steward.agent.saved.recipe.spec import Check
from steward.agent.tasks.answer import Answer, Evidence
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording


def failures(wording: Wording, check: Check, answers: Sequence[Answer]) -> Iterator[str]:
    """Of the last answer. A check that cannot be made has failed."""
    if check == Check():
        return
    table = answers[-1].table
    other = answers[check.adds_up_to - 1].table if check.adds_up_to else table
    if table is None or other is None or table.truncated or other.truncated:
        yield wording.say("recipe_unchecked")
        return
    figures, count = _figures(table), len(table.rows)

    def said(key: str, found: float, bound: float) -> str:
        numbers = (format_cell(each, "number", wording.language) for each in (found, bound))
        return wording.say(key, found=next(numbers), bound=next(numbers), step=check.adds_up_to)

    if check.min_rows is not None and count < check.min_rows:
        yield said("recipe_few_rows", count, check.min_rows)
    if check.max_rows is not None and count > check.max_rows:
        yield said("recipe_many_rows", count, check.max_rows)
    if check.no_empty and any(cell is None for row in table.rows for cell in row):
        yield wording.say("recipe_empty_cell")
    if not figures:
        if (check.min, check.max, check.adds_up_to) != (None, None, None):
            yield wording.say("recipe_unchecked")
        return
    if check.min is not None and min(figures) < check.min:
        yield said("recipe_below", min(figures), check.min)
    if check.max is not None and max(figures) > check.max:
        yield said("recipe_above", max(figures), check.max)
    if not isclose(sum(figures), sum(_figures(other)), abs_tol=1e-9):
        yield said("recipe_other_sum", sum(figures), sum(_figures(other)))


def _figures(table: Evidence) -> list[float]:
    return [row[-1] for row in table.rows if type(row[-1]) in (int, float)]
