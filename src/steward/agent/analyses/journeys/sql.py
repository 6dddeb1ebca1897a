"""Builds and runs a statement of several named parts."""

from collections.abc import Iterable, Sequence
from datetime import date

from sqlglot import exp

from steward.agent.answer import Evidence
from steward.agent.asking import AskBack, Declined
from steward.agent.checks import check_access
from steward.agent.compile.scope import Scope
from steward.agent.evidence import evidence_of
from steward.agent.hidden_cells import check_no_hidden_cells
from steward.agent.reply.access_scope import scope_of
from steward.agent.work import Work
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
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._parts: dict[str, exp.Query] = {}

    def add(self, name: str, query: exp.Query) -> str:
        """Returns the name that it got, which hides no table."""
        while self.scope.definitions.view.table(name):
            name += "_"
        self._parts[name] = query
        return name

    def sql(self, last: exp.Query) -> str:
        last = last.copy()
        for name, query in self._parts.items():
            last.with_(name, query.copy(), copy=False)
        return last.sql(self.scope.dialect, pretty=True, copy=False)


class Runs:
    """The queries of one answer."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._results: list[Result] = []

    def run(self, statement: Statement, last: exp.Query, formats: Sequence[str] = ()) -> Evidence:
        work, scope = self._work, statement.scope
        tables = {column.table for column, _ in scope.uses}
        tables |= {table for join in scope.joins for table in (join.many, join.one)}
        for name in sorted(tables):
            access = work.access.table(name)
            if access and access.min_group_size:
                text = work.say("journey_totals_only", table=work.naming.table(name))
                raise Declined("metrics_only", text)
        check_access(work, scope)
        check_no_hidden_cells(work, scope)
        work.notices += scope.notices
        # It follows single entities, so the gateway must not take it for a metric either.
        result = work.run(statement.sql(last), "sql")
        if result.truncated:
            raise AskBack(work.say("journey_too_many", limit=f"{len(result.rows):,}"))
        work.cite(result)
        self._results.append(result)
        return evidence_of(result, formats)

    def scope(self) -> str:
        """The asker's own limits, in words; empty if they see every row."""
        return scope_of(self._work, *self._results)

    def steps(self, method: str) -> tuple[str, ...]:
        ran = (self._work.say("step_ran", record=result.audit_id) for result in self._results)
        return (self._work.say(method), *ran)
