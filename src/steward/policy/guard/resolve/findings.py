"""What resolving one statement has found."""

from dataclasses import dataclass, field

from sqlglot import exp

from steward.policy.guard.names import written_key
from steward.policy.guard.resolve.scope import Field, Reference, Source
from steward.policy.guard.resolve.tables import Tables
from steward.policy.guard.syntax.functions import Functions


@dataclass
class Findings:
    tables: Tables
    functions: Functions
    references: list[Reference] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)  # of every FROM clause
    function_sources: list[Source] = field(default_factory=list)
    ctes: list[tuple[exp.Expr, str]] = field(default_factory=list)  # with the names they run under
    cte_mentions: list[tuple[exp.Table, str]] = field(default_factory=list)
    bound: dict[int, Field] = field(default_factory=dict)  # by the id of a column's node
    unqualified: set[str] = field(default_factory=set)
    qualified: list[tuple[str, str]] = field(default_factory=list)  # source and column

    @property
    def dialect(self) -> str:
        return self.functions.dialect

    def key(self, identifier: exp.Expr) -> str:
        return written_key(identifier, self.dialect)
