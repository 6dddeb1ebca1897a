"""Results that a model refers to by name, in one question and across a thread."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from sqlglot import exp

from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Answer, Evidence
from steward.agent.tasks.thread import Earlier
from steward.policy.request import Result


@dataclass
class Found:
    """What a query or a recipe gave."""

    plan: str
    sql: str  # whole, and with placeholders for personal data
    evidence: Evidence
    findings: list[Finding]
    result: Result | None = None
    recipe: Answer | None = None
    quoted: Answer | None = None  # from documents, with no SQL
    notices: list[str] = field(default_factory=list)


class Results:
    def __init__(self, scope: Scope, earlier: Sequence[Earlier]) -> None:
        self._scope = scope
        self._sql = {result.name: result.sql for result in earlier}
        self._last = earlier[-1].number if earlier else 0
        self.found: dict[str, Found] = {}
        self.known = list(self._sql.values())  # texts whose numbers later SQL may use

    def add(self, found: Found) -> str:
        self._last += 1
        name = Earlier(number=self._last).name
        self.found[name], self._sql[name] = found, found.sql
        if all(finding.is_doubt for finding in found.findings):
            self.known += [found.sql, " ".join(map(str, chain(*found.evidence.rows)))]
        return name

    def named(self, name: str) -> Found | None:
        """Also by its number alone. With only one result, a value in place of its name will do."""
        full = "result_" + name.strip().lower().removeprefix("result").strip(" _")
        is_sole = len(self.found) == 1 and full not in self._sql and "result_" not in name
        return next(iter(self.found.values())) if is_sole else self.found.get(full)

    def expanded(self, sql: str) -> str:
        """With each result that it names as a CTE, which the gateway then checks again."""
        view = self._scope.view
        statement = Statement.parsed(sql, view) if "result_" in sql.lower() else None
        if statement is None or not isinstance(tree := statement.tree, exp.Query):
            return sql
        named = {node.name.lower() for node in tree.find_all(exp.Table) if not node.db}
        named -= {cte.alias.lower() for cte in tree.ctes}
        added = [
            exp.CTE(this=inner.tree, alias=exp.TableAlias(this=exp.to_identifier(name)))
            for name, text in self._sql.items()
            if name in named and not view.table(name) and (inner := Statement.parsed(text, view))
        ]
        if not added:
            return sql
        clause = tree.args.get("with_") or exp.With()
        clause.set("expressions", [*added, *clause.expressions])
        tree.set("with_", clause)
        return tree.sql(view.dialect)


def personal_values(queries: Queries) -> dict[str, str]:
    return {
        name.strip("'"): value[1:-1] if name.startswith("'") else value
        for name, value in queries.request.placeholders.items()
    }


def with_personal_values(queries: Queries, sql: str) -> str:
    """Each placeholder goes back in as part of a literal, never as SQL text."""
    values = personal_values(queries)
    is_needed = any(name in sql for name in values)
    statement = Statement.parsed(sql, queries.view) if is_needed else None
    if statement is None:
        return sql
    names = re.compile("|".join(map(re.escape, values)))
    for literal in statement.tree.find_all(exp.Literal):
        if literal.is_string:
            literal.set("this", names.sub(lambda found: values[found[0]], literal.name))
    return statement.tree.sql(queries.view.dialect)
