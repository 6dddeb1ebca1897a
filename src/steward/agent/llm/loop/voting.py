"""Groups attempts by their results' values, and says when enough of them agree."""

from collections.abc import Sequence

from steward.agent.llm.loop.attempt import Outcome
from steward.agent.llm.loop.results import Found
from steward.agent.queries.compare import holds, is_empty

WINNING_LEAD = 2


def grouped(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    """The largest group first. In each, the attempt with the fewest doubts is first."""
    groups: list[list[Outcome]] = []
    for outcome in (outcome for outcome in outcomes if outcome.found):
        group = next((group for group in groups if _agree(group[0], outcome)), None)
        if group is None:
            groups.append(group := [])
        group.append(outcome)
    for group in groups:
        group.sort(key=lambda outcome: len(outcome.found.findings) if outcome.found else 0)
    return sorted(groups, key=len, reverse=True)


def is_settled(outcomes: Sequence[Outcome], allowed: int) -> bool:
    """Whether more attempts are not worth their cost."""
    first, second, *_ = [*map(len, grouped(outcomes)), 0, 0]
    is_hopeless = first + allowed - len(outcomes) <= allowed / 2
    is_barren = len(outcomes) >= WINNING_LEAD and not first
    return first - second >= WINNING_LEAD or is_hopeless or is_barren


def winner(outcomes: Sequence[Outcome]) -> Outcome | None:
    """It needs at least two votes, and half of all attempts, with no rival as large."""
    groups = grouped(outcomes)
    first, second, *_ = [*map(len, groups), 0, 0]
    is_clear = first >= max(WINNING_LEAD, len(outcomes) / 2) and first > second
    return groups[0][0] if is_clear else None


def _agree(one: Outcome, other: Outcome) -> bool:
    """A further column, such as the count behind a ranking, is no disagreement."""
    if not (one.found and other.found):
        return False
    ours, theirs = one.found.evidence.rows, other.found.evidence.rows
    if is_empty(ours) and is_empty(theirs):  # any two wrong queries may find nothing
        return _reads(one.found) == _reads(other.found)
    return holds(ours, theirs, ordered=False) or holds(theirs, ours, ordered=False)


def _reads(found: Found) -> dict[str, set[str]]:
    return (
        {table: set(names) for table, names in found.result.reads.items()} if found.result else {}
    )
