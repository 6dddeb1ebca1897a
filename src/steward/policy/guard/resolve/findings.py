"""What resolving one statement has found."""

from dataclasses import dataclass, field

from sqlglot import exp

from steward.policy.guard.denial import too_complex
from steward.policy.guard.names import written_key
from steward.policy.guard.resolve.scope import Field, Reference, Source
from steward.policy.guard.resolve.tables import Tables
from steward.policy.guard.syntax.functions import Functions
from steward.policy.guard.syntax.limits import MAX_COLUMNS


@dataclass
class Findings:
    tables: Tables
    functions: Functions
    references: list[Reference] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)  # of every FROM clause
    placed: set[int] = field(default_factory=set)  # the ids of their nodes
    function_sources: list[Source] = field(default_factory=list)
    ctes: list[tuple[exp.Expr, str]] = field(default_factory=list)  # with the names they run under
    cte_mentions: list[tuple[exp.Table, str]] = field(default_factory=list)
    bound: dict[int, Field] = field(default_factory=dict)  # by the id of a column's node
    unqualified: set[str] = field(default_factory=set)
    qualified: list[tuple[str, str]] = field(default_factory=list)  # source and column
    dialect: str = field(init=False)
    _columns: int = 0

    def __post_init__(self) -> None:
        self.dialect = self.functions.dialect

    def count_columns(self, number: int) -> None:
        """A short statement can double its columns in every CTE."""
        self._columns += number
        if self._columns > MAX_COLUMNS:
            raise too_complex(f"has more than {MAX_COLUMNS:,} columns in its tables and stars")

    def key(self, identifier: exp.Expr) -> str:
        return written_key(identifier, self.dialect)
