"""The tools that fetch something. Each returns what the model is told."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from steward.agent.llm.briefing.builder import Briefing
from steward.agent.llm.loop.results import Found, Results, personal_values, with_personal_values
from steward.agent.parse.parser import Parser
from steward.agent.queries.evidence import evidence_of
from steward.agent.queries.queries import Queries
from steward.agent.review.demands import Demands, check_literals
from steward.agent.review.diagnosis import diagnose
from steward.agent.review.finding import Finding
from steward.agent.review.reviewer import review
from steward.agent.review.statement import Statement
from steward.agent.review.window import check_window
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Declined
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure

ROWS_SHOWN = 10
LONGEST_CELL = 100
LONGEST_WORDS = 300
_FINAL_REFUSALS = ("read_only", "metrics_only", "unknown_subject")
_QUERY = re.compile(r"[\s(]*(select|with)\b", re.IGNORECASE)


@dataclass
class Tools:
    queries: Queries
    parser: Parser
    briefing: Briefing
    demands: Demands
    run_recipe: Callable[[str], Answer]
    failures: int = 0  # queries that did not run

    def schema(self, words: str) -> str:
        words = words[:LONGEST_WORDS]
        return (
            self.briefing.found(words, self.parser.tokens(words, search=False))
            or "Nothing matches those words."
        )

    def sql(self, plan: str, sql: str, results: Results) -> str:
        queries = self.queries
        whole = results.expanded(sql)
        runnable = with_personal_values(queries, whole)
        try:
            result = queries.run(runnable, "sql")
        except (Refused, QueryFailed) as error:
            self.failures += 1
            return self._failure(whole, error)
        statement = Statement.parsed(runnable, queries.view)
        findings = [Finding("unreadable", "It could not be checked. Write it more simply.")]
        if statement:
            known = [*self.briefing.texts(), *results.known]
            findings = review(self.parser, self.demands, statement, result, known)
        queries.wording.cite_all(result.reads)
        found = Found(plan, whole, evidence_of(result), findings, result)
        return self._told(results.add(found), found, statement)

    def recipe(self, plan: str, question: str, results: Results) -> str:
        queries = self.queries
        wording = queries.wording
        for placeholder, value in personal_values(queries).items():
            question = question.replace(placeholder, value)
        before, wording.notices = wording.notices, []
        try:
            answer = self.run_recipe(question[:LONGEST_WORDS])
        except (AskBack, Declined) as stop:
            queries.tracer.add("check", "recipe_unread", ok=False)
            why = queries.protected(str(stop)) if queries.scope.settings.model.share_rows else ""
            return f"No recipe ran. {why} Reword it, or use sql."
        finally:
            notices, wording.notices = wording.notices, before
        if not answer.evidence:
            return "The recipe gave no result."
        evidence = answer.evidence[0]
        statement = Statement.parsed(evidence.sql, queries.view)
        findings: list[Finding] = []
        if statement and not answer.analysis:
            findings += check_window(statement, self.demands.period, wording.today())
            findings += check_literals(queries, statement, self.demands)
        sql = queries.protected(evidence.sql)
        found = Found(plan, sql, evidence, findings, recipe=answer, notices=notices)
        return self._told(results.add(found), found, statement)

    def _failure(self, sql: str, error: Refused | QueryFailed) -> str:
        if isinstance(error, Refused) and _is_final(error, sql):
            raise error
        if isinstance(error, QueryFailed) and error.failure not in (Failure.INVALID, Failure.DATA):
            raise error
        statement = Statement.parsed(sql, self.queries.view)
        general = self.queries.protected(str(error)).partition(" An operator")[0]
        check = getattr(error, "rule", "invalid")
        message = " ".join(diagnose(statement, check)) if statement else ""
        message = f"{general} {message}".strip() if check == "syntax" else message
        self.queries.tracer.add("check", check, ok=False, message=message or general)
        return f"That query did not run. {message or general}"

    def _told(self, name: str, found: Found, statement: Statement | None) -> str:
        queries, evidence = self.queries, found.evidence
        count = f"{'over ' * evidence.truncated}{len(evidence.rows)}"
        size = "is the row" if count == "1" else f"has {count} rows"  # "1" reads as the figure
        lines = [f"{name} {size} of {json.dumps(evidence.columns, ensure_ascii=False)}:"]
        if queries.scope.settings.model.share_rows and statement and not statement.shows_personal():
            lines += map(_row, evidence.rows[:ROWS_SHOWN])
        else:
            lines.append("You may not see its rows, so leave an answer's text empty.")
        for finding in found.findings:
            queries.tracer.add(
                "check", finding.check, ok=False, message=queries.protected(finding.message)
            )
            lines.append(f"{'Doubt' if finding.is_doubt else 'Problem'}: {finding.message}")
        if not found.findings:
            lines.append("Its checks passed. If it answers the question, call write_answer.")
        return queries.protected("\n".join(lines))


def _is_final(refusal: Refused, sql: str) -> bool:
    """Several queries in one call are the model's slip, which it may correct. A write is not."""
    parts = [part for part in sql.split(";") if part.strip()]
    is_slip = refusal.rule == "read_only" and len(parts) > 1 and all(map(_QUERY.match, parts))
    return refusal.rule in _FINAL_REFUSALS and not is_slip


def _row(row: Sequence[object]) -> str:
    """As JSON, so that no cell can pass for a line of Steward's own."""
    cells = [c if isinstance(c, int | float | None) else str(c)[:LONGEST_CELL] for c in row]
    return json.dumps(cells, ensure_ascii=False)
