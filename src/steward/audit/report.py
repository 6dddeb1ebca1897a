"""What a verification found."""

from dataclasses import dataclass, field

MAX_PROBLEMS_KEPT = 20


@dataclass(frozen=True)
class Problem:
    record: int  # the first one affected
    message: str


@dataclass
class Report:
    records: int = 0
    erased: int = 0
    countersigned: int = 0  # vouched for only since their key was lost
    removed_through: int = 0  # by retention
    last_id: int = 0
    problem_count: int = 0
    problems: list[Problem] = field(default_factory=list)  # the first few found
    confirmed: list[str] = field(default_factory=list)  # about receipts, checkpoints and keys

    @property
    def intact(self) -> bool:
        return self.problem_count == 0

    def flag(self, record: int, message: str) -> None:
        self.problem_count += 1
        if len(self.problems) < MAX_PROBLEMS_KEPT:
            self.problems.append(Problem(record, message))
