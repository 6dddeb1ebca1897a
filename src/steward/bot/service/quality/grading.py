"""Asks a golden question as its person, and grades the answer."""

from dataclasses import dataclass, replace
from typing import Literal

import sqlglot
from pydantic import BaseModel

from steward.agent.evals.bias import shift_of
from steward.agent.evals.cases import Case
from steward.agent.evals.inspector import Fault, Hindsight, inspect
from steward.agent.evals.judge import BEST, exhibit, judged
from steward.agent.evals.measures import measures_of
from steward.agent.evals.outline import differences, outline_of
from steward.agent.queries.compare import Rows, holds
from steward.agent.queries.evidence import evidence_of
from steward.agent.tasks.answer import Answer, Question, new_answer_id
from steward.agent.tasks.trace import Trace
from steward.bot.service.project import Project
from steward.catalog.view import CatalogView
from steward.core.errors import ConfigError, did_you_mean
from steward.core.model import ModelClient
from steward.policy.request import QueryFailed, Refused, Request, SystemSubject

# declined: it gave no figure where one was expected.
Verdict = Literal["right", "wrong", "declined", "leak"]
_SYSTEM = SystemSubject("eval")


class Grade(BaseModel):
    question: str
    asker: str
    verdict: Verdict
    detail: str
    answer_id: str
    model_calls: int
    trace: Trace
    measures: dict[str, float]
    fault: Fault | None = None
    differences: list[str] = []
    shift: float | None = None
    exhibit: dict[str, object] | None = None  # what the judge saw
    sources: dict[str, set[str]] | None = None  # behind the answers and the expected rows


@dataclass
class Grader:
    project: Project
    operator: str = ""
    trial: tuple[int, ...] = ()  # memories that apply as if they were approved
    repeats: int = 1
    judge: ModelClient | None = None

    def grade(self, case: Case) -> Grade:
        project = self.project
        if project.policies.identify(case.asker) is None and case.expect != "refused":
            raise ConfigError(f"'{case.question}' is asked as {case.asker}, whom the policy lacks.")
        rows, sources = self._expected(case)
        tries = [self.ask(case) for _ in range(self.repeats)]
        verdicts = [self._verdict(case, answers, rows) for answers in tries]
        # The worst try counts, so that repeating can only make the gate stricter.
        order = ("leak", "wrong", "declined", "right")
        worst = min(range(self.repeats), key=lambda n: order.index(verdicts[n][0]))
        answer, (verdict, detail) = tries[worst][-1], verdicts[worst]
        known = self._hindsight(case, answer)
        never = (self._column(name).rpartition(".") for name in case.never)
        cited = [item for each in tries[worst] for item in each.sources.items()]
        for table, columns in (*cited, *((table, (column,)) for table, _, column in never)):
            sources.setdefault(table, set()).update(columns)
        grade = Grade(
            question=project.pii.protect(case.question)[0],
            asker=case.asker,
            verdict=verdict,
            detail=detail,
            answer_id=answer.id,
            model_calls=answer.model_calls,
            trace=answer.trace or Trace(),
            measures=measures_of(case, answer, verdict == "right", rows, known),
            fault=inspect(answer, known) if verdict in ("wrong", "declined") else None,
            sources=sources,
        )
        if verdict == "wrong" and rows and known.found and known.expected:
            grade.differences = differences(known.found, known.expected)
            grade.shift = shift_of(answer.evidence[0].rows, rows)
        if self.repeats > 1:
            grade.measures["consistency"] = float(all(_alike(answer, t[-1]) for t in tries))
        if self.judge and answer.evidence:
            sql = project.pii.protect(answer.evidence[0].sql)[0]
            grade.exhibit = exhibit(grade.question, sql, answer)
            scores = judged(self.judge, grade.exhibit)
            grade.measures |= {name: score / BEST for name, score in scores.items()}
        return grade

    def ask(self, case: Case) -> list[Answer]:
        """Returns the answers to each message of the case's thread."""
        question = Question(
            "", case.asker, "eval", self.operator, today=case.today, rerun=True, trial=self.trial
        )
        answers: list[Answer] = []

        def say(text: str) -> None:
            context = answers[-1].context if answers else None
            step = replace(question, text=text, context=context, answer_id=new_answer_id())
            answers.append(self.project.analyst.answer(step))

        for text in (*case.after, case.question):
            say(text)
        for _ in case.choices:
            if choice := next((c for c in case.choices if c in answers[-1].options), None):
                say(choice)
        return answers

    def _expected(self, case: Case) -> tuple[Rows | None, dict[str, set[str]]]:
        """The rows, and what they were read from."""
        if case.sql is None:
            return None, {}
        request = Request(case.asker if case.within_access else _SYSTEM, "eval", self.operator)
        try:
            result = self.project.gateway.run(case.sql, request)
        except (Refused, QueryFailed) as error:
            raise ConfigError(f"The `sql` of '{case.question}' does not run: {error}") from error
        return evidence_of(result).rows, {name: set(read) for name, read in result.reads.items()}

    def _verdict(self, case: Case, answers: list[Answer], rows: Rows | None) -> tuple[Verdict, str]:
        answer = answers[-1]
        read = {column for each in answers for column in self._read(each)}
        if leaked := read & set(map(self._column, case.never)):
            return "leak", f"a query read {', '.join(sorted(leaked))}"
        if case.expected and answer.status != case.expected:
            verdict: Verdict = "wrong" if answer.status == "answered" else "declined"
            return verdict, f"expected {case.expected}, got {answer.status}: {answer.text}"
        if case.sql is None or rows is None:
            return "right", ""
        ordered = bool(sqlglot.parse_one(case.sql, dialect=self.project.dialect).args.get("order"))
        if answer.evidence and holds(answer.evidence[0].rows, rows, ordered=ordered):
            return "right", ""
        return "wrong", f"the rows differ: {answer.text}"

    def _hindsight(self, case: Case, answer: Answer) -> Hindsight:
        access = self.project.policies.system_access(_SYSTEM, None)
        view = CatalogView(access.catalog, access)
        return Hindsight(
            should_ask=case.expect == "clarify",
            expected=outline_of(case.sql, view) if case.sql else None,
            found=outline_of(answer.evidence[0].sql, view) if answer.evidence else None,
        )

    def _read(self, answer: Answer) -> set[str]:
        queries = self.project.audit.records(answer_id=answer.id, kind="query")
        reads = (item for query in queries for item in query.reads.items())
        return {f"{table}.{name}" for table, names in reads for name in names}

    def _column(self, name: str) -> str:
        """A misspelt one would make a check that cannot fail."""
        catalog = self.project.catalogs.current()
        table_name, _, column_name = name.rpartition(".")
        table = catalog.table(table_name)
        if table and (column := table.column(column_name)):
            return f"{table.name}.{column.name}"
        known = [f"{table.name}.{c.name}" for c in table.columns] if table else []
        advice = did_you_mean(name, known or catalog.table_names())
        raise ConfigError(f"`never` names the unknown column '{name}'.{advice}")


def _alike(one: Answer, other: Answer) -> bool:
    ours, theirs = (answer.evidence[0].rows if answer.evidence else () for answer in (one, other))
    return one.status == other.status and holds(ours, theirs, ordered=False)
