"""Says when a result needs a second opinion, and when enough attempts agree."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from steward.agent.queries.compare import Rows, holds, is_empty
from steward.agent.review.finding import Finding

WINNING_LEAD = 2
T = TypeVar("T")


def needs_vote(findings: Iterable[Finding]) -> bool:
    """Whether a doubt remains about the results that an answer shows.

    A fault that the model repaired on the way is no doubt about the repaired query.
    """
    return any(finding.is_doubt for finding in findings)


class Ballot(NamedTuple):
    """The main result of one attempt."""

    rows: Rows
    findings: Sequence[Finding] = ()
    reads: Mapping[str, frozenset[str]] | None = None

    def agrees_with(self, other: "Ballot") -> bool:
        """A further column, such as the count behind a ranking, is no disagreement."""
        ours, theirs = self.rows, other.rows
        if is_empty(ours) and is_empty(theirs):  # any two wrong queries may find nothing
            return self.reads == other.reads
        return holds(ours, theirs, ordered=False) or holds(theirs, ours, ordered=False)


class Vote(Generic[T]):
    """Groups the attempts at one question by the values of their results."""

    def __init__(self, allowed: int) -> None:
        self._allowed = allowed
        self._groups: list[list[tuple[Ballot, T]]] = []
        self.attempts = 0

    def add(self, attempt: T, ballot: Ballot | None) -> None:
        """An attempt that ended without a result has no ballot, and still counts as made."""
        self.attempts += 1
        if ballot is None:
            return
        for group in self._groups:
            if group[0][0].agrees_with(ballot):
                group.append((ballot, attempt))
                return
        self._groups.append([(ballot, attempt)])

    def groups(self) -> list[list[T]]:
        """The largest group first. In each, the attempt with the fewest doubts is first."""
        return [
            [attempt for _, attempt in sorted(group, key=lambda cast: len(cast[0].findings))]
            for group in sorted(self._groups, key=len, reverse=True)
        ]

    def is_settled(self) -> bool:
        """Whether no attempt is left, or another is not worth its cost."""
        first, second = self._two_largest()
        left = self._allowed - self.attempts
        is_hopeless = first + left <= self._allowed / 2
        is_barren = self.attempts >= WINNING_LEAD and not first
        return left <= 0 or first - second >= WINNING_LEAD or is_hopeless or is_barren

    def winner(self) -> T | None:
        """It needs at least two votes, and half of all attempts, with no rival as large."""
        first, second = self._two_largest()
        is_clear = first >= max(WINNING_LEAD, self.attempts / 2) and first > second
        return self.groups()[0][0] if is_clear else None

    def _two_largest(self) -> tuple[int, int]:
        first, second, *_ = [*sorted(map(len, self._groups), reverse=True), 0, 0]
        return first, second
