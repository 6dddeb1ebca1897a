"""The few small queries with which one review looks at the data."""

from collections.abc import Iterable
from typing import Any, Literal

from sqlglot import exp

from steward.agent.compile.spelling import column, table_node
from steward.agent.queries.queries import Queries
from steward.agent.review.statement import Origin
from steward.agent.tasks.asking import AskBack, Declined
from steward.policy.request import QueryFailed, Refused

MAX_PROBES = 12
Rows = tuple[tuple[Any, ...], ...]


class Probes:
    """They run as the asker and are audited, so they see only what the asker may see."""

    def __init__(self, queries: Queries) -> None:
        self.queries = queries
        self._made: dict[str, Rows | None] = {}

    def rows(
        self,
        query: exp.Expr | str,
        origin: Literal["metrics", "sql"] = "sql",
        hiding: Iterable[str] = (),
    ) -> Rows | None:
        """Returns None if the probe fails, is too large a scan, or is one too many."""
        sql = query if isinstance(query, str) else query.sql(self.queries.view.dialect)
        if sql not in self._made and len(self._made) < MAX_PROBES:
            try:
                self._made[sql] = self.queries.run(sql, origin, hiding).rows
            except (Refused, QueryFailed, AskBack, Declined):
                self._made[sql] = None
        return self._made.get(sql)

    def column(self, origin: Origin) -> exp.Column:
        return column(origin.column.name, None, self.queries.view.dialect)

    def select(self, origin: Origin, *parts: exp.Expr) -> exp.Select:
        """Starts a query on the column's table."""
        table = table_node(origin.table, origin.table.path[-1], self.queries.view.dialect)
        return exp.select(*parts).from_(table)

    def any_row(self, origin: Origin, condition: exp.Expr) -> bool | None:
        """Whether a row of the column's table meets the condition; None if that is not known."""
        texts = [node.name for node in condition.find_all(exp.Literal) if node.is_string]
        query = self.select(origin, exp.convert(1)).where(condition).limit(1)
        rows = self.rows(query, hiding=texts if origin.column.pii else ())
        return None if rows is None else bool(rows)
