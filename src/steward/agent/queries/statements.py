"""Builds and runs a statement of several named parts."""

from collections.abc import Iterable, Sequence
from datetime import date

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.checks import check_access
from steward.agent.queries.evidence import evidence_of
from steward.agent.queries.hidden_cells import check_no_hidden_cells
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Evidence
from steward.agent.tasks.asking import AskBack, Declined
from steward.policy.request import Result


def parsed(sql: str) -> exp.Expr:
    """Only for the analyses' own names and numbers."""
    return exp.maybe_parse(sql)


def day_literal(day: date) -> exp.Expr:
    return exp.cast(exp.convert(day.isoformat()), "date")


def stacked(selects: Iterable[exp.Select]) -> exp.Query:
    first, *others = selects
    return exp.union(first, *others, distinct=False) if others else first


class Statement:
    def __init__(self, compilation: Compilation) -> None:
        self.compilation = compilation
        self._parts: dict[str, exp.Query] = {}

    def add(self, name: str, query: exp.Query) -> str:
        """Returns the name that it got, which hides no table."""
        while self.compilation.definitions.view.table(name):
            name += "_"
        self._parts[name] = query
        return name

    def sql(self, last: exp.Query) -> str:
        last = last.copy()
        for name, query in self._parts.items():
            last.with_(name, query.copy(), copy=False)
        return last.sql(self.compilation.dialect, pretty=True, copy=False)


class Runs:
    """The queries of one answer."""

    def __init__(self, queries: Queries) -> None:
        self._queries = queries
        self._results: list[Result] = []

    def run(self, statement: Statement, last: exp.Query, formats: Sequence[str] = ()) -> Evidence:
        queries, compilation = self._queries, statement.compilation
        wording = queries.wording
        tables = {column.table for column, _ in compilation.uses}
        tables |= {table for join in compilation.joins for table in (join.many, join.one)}
        for name in sorted(tables):
            access = queries.access.table(name)
            if access and access.min_group_size:
                text = wording.say("journey_totals_only", table=wording.table(name))
                raise Declined("metrics_only", text)
        check_access(wording, compilation)
        check_no_hidden_cells(wording, compilation)
        wording.notices += compilation.notices
        # It follows single entities, so the gateway must not take it for a metric either.
        result = queries.run(statement.sql(last), "sql")
        if result.truncated:
            raise AskBack(wording.say("journey_too_many", limit=f"{len(result.rows):,}"))
        queries.cite(result)
        self._results.append(result)
        return evidence_of(result, formats)

    def scope(self) -> str:
        """The asker's own limits, in words; empty if they see every row."""
        return scope_of(self._queries.wording, *self._results)

    def steps(self, method: str) -> tuple[str, ...]:
        ran = (
            self._queries.wording.say("step_ran", record=result.audit_id)
            for result in self._results
        )
        return (self._queries.wording.say(method), *ran)
