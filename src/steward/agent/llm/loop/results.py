"""Results that a model refers to by name, in one question and across a thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from sqlglot import exp

from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.thread import Earlier


@dataclass(frozen=True, eq=False)
class Found:
    """What a task, a model's SQL or a document gave."""

    plan: str  # what it is, in a few words
    answer: Answer  # in Steward's own words
    notices: Sequence[str] = ()  # shown only if this result is
    findings: Sequence[Finding] = ()
    # What of Steward's words must stay under a model's text, such as the asker's scope.
    caveat: str = ""
    sql: str = ""  # that gives its table, with placeholders for personal data
    reads: Mapping[str, frozenset[str]] | None = None  # only for a model's SQL
    is_quoted: bool = False  # a model wrote it from documents, and code checked its quotes

    @property
    def problems(self) -> list[Finding]:
        """Returns the findings that keep it from being shown."""
        return [finding for finding in self.findings if not finding.is_doubt]


class Results:
    def __init__(self, scope: Scope, earlier: Sequence[Earlier]) -> None:
        self._scope = scope
        self._sql = {result.name: result.sql for result in earlier}
        self._last = earlier[-1].number if earlier else 0
        self.found: dict[str, Found] = {}
        self.known = list(self._sql.values())  # texts whose numbers later SQL may use

    @property
    def next_name(self) -> str:
        return Earlier(number=self._last + 1).name

    def add(self, found: Found) -> str:
        name = self.next_name
        self._last += 1
        self.found[name] = found
        if found.sql:
            self._sql[name] = found.sql
        if (table := found.answer.table) and not found.problems:
            self.known += [found.sql, " ".join(map(str, chain(*table.rows)))]
        return name

    def named(self, name: str) -> Found | None:
        """Also by its number alone."""
        return self.found.get("result_" + name.strip().lower().removeprefix("result").strip(" _"))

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
