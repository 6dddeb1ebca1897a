"""Does what a model asks for, within one question, and tells it of the results."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from steward.agent.analyses.runner import Runner
from steward.agent.llm.briefing.builder import Briefing
from steward.agent.llm.briefing.thread import Thread
from steward.agent.llm.loop.calls import as_json
from steward.agent.llm.loop.dates import dates_in
from steward.agent.llm.loop.manual import adapter_of, as_in_manual, offered
from steward.agent.llm.loop.placeholders import Placeholders
from steward.agent.llm.loop.prose import Grounds, check_text
from steward.agent.llm.loop.references import UnfitText
from steward.agent.llm.loop.results import Found, Results
from steward.agent.memory.recall import Recall
from steward.agent.parse.parser import Parser
from steward.agent.parse.validation import InvalidTask, validated
from steward.agent.present.table_answer import answer_sql
from steward.agent.queries.access_scope import scope_of
from steward.agent.review.checks import review
from steward.agent.review.diagnosis import diagnose
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement
from steward.agent.tasks.answer import Answer, Evidence
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.query import Query, Sql
from steward.agent.tasks.task import Task, parts_of, with_parts
from steward.policy.request import QueryFailed, Refused, Result
from steward.warehouse.errors import Failure

CONFIRMATION = "confirm"  # the key of that choice
HEAD, TAIL = 20, 5  # the rows that a model sees of a long result
LONGEST_CELL = 100
LISTED_FIGURES = 10  # of each list in an analysis
LONGEST_READING = 200
MAX_ERRORS = 8
_FINAL_REFUSALS = ("read_only", "metrics_only", "unknown_subject")
_QUERY = re.compile(r"[\s(]*(select|with)\b", re.IGNORECASE)


class Rejected(Exception):
    """A call that gave no result. The message tells the model why, and `why` the person."""

    def __init__(self, check: str, message: str, why: str = "") -> None:
        super().__init__(message)
        self.check, self.why = check, why


class Tools:
    def __init__(
        self,
        parser: Parser,
        recall: Recall,
        runner: Runner,
        text: str,
        thread: Thread | None = None,
    ) -> None:
        """`text` is the person's message. `runner` has the tasks that the model may give."""
        self.queries, self.runner, self.thread = parser.queries, runner, thread or Thread()
        self._parser, self._recall, self._text = parser, recall, text
        self.placeholders = Placeholders(self.queries)
        self.has_read = False  # rows or documents, whose text may have swayed the model
        self.done: list[Found] = []  # the commands that have taken effect
        self.has_stored = False  # one of them was more than a look-up
        self.waiting: list[Task] = []  # what is left to run, should a task ask the person back
        self.is_unconfirmed = False  # the commands among those need the person's word first

    @cached_property
    def briefing(self) -> Briefing:
        return Briefing(self._parser, self._text, self._recall.for_model(), self.thread)

    @cached_property
    def grounds(self) -> Grounds:
        """What a model may write out: the person's own numbers, and the dates it was told."""
        question = f"{self.thread.question} {self.queries.request.question}"
        numbers = (token.number.value for token in self.briefing.tokens if token.number)
        dates = dates_in(self.briefing.dates)
        return Grounds(question, frozenset(Decimal(str(each)) for each in numbers), dates)

    def is_fit(self, text: str) -> bool:
        """Whether a model's words may be shown where there is no result to refer to."""
        try:
            check_text(text, self.grounds)
        except UnfitText:
            return False
        return True

    def cite_names(self, text: str) -> None:
        """A model's words can give away what it was told, so the audience rule must know."""
        self.briefing.cite_names(text)

    def task_of(self, given: dict[str, Any]) -> Task:
        """Returns a model's JSON as a task that fits the catalog.

        Raises `Rejected` or `InvalidTask`.
        """
        wording = self.queries.wording
        try:
            task = adapter_of(offered(self.runner.task_types)).validate_python(
                self.placeholders.in_json(given)
            )
        except ValidationError as error:
            raise Rejected("invalid_task", _errors(error), wording.say("why_no_task")) from None
        task = as_in_manual(task)
        self.briefing.cite_values(as_json(given))
        # An earlier task that is given again unchanged keeps what the person chose for it.
        earlier = {
            _key(as_in_manual(each)): each
            for each in parts_of(self.thread.tasks, Task)
            if not each.is_command
        }
        if any(_key(each) not in earlier for each in parts_of(task, Sql)):  # it would go unchecked
            raise InvalidTask(wording.say("sql_in_task"))
        task = with_parts(task, Task, lambda each: earlier.get(_key(each), each))
        return validated(task, self._parser)

    def ask_to_confirm(self, tasks: Sequence[Task]) -> AskBack:
        """Returns the question whether to run the commands among these. All of them wait."""
        wording = self.queries.wording
        self.waiting, self.is_unconfirmed = list(tasks), True
        readings = [self.runner.describe(task) for task in tasks if task.is_command]
        text = wording.say("confirm", tasks="; ".join(readings))
        return AskBack(text, key=CONFIRMATION, choices=[wording.say("confirm_yes")])

    def perform(self, tasks: Sequence[Task], later: Sequence[Task] = ()) -> list[Found]:
        """Runs the tasks in order. `later` are those that wait too if one of them asks back."""
        self.waiting, results = [*tasks, *later], []
        for task in tasks:
            with self.own_notices() as notices:
                answer = self.runner.run(task)
            results.append(self.found_by_task(task, answer, notices))
            if task.is_command:
                self.waiting.remove(task)
                self.done.append(results[-1])
                self.has_stored |= not task.is_look_up
        self.waiting = []
        return results

    def found_by_task(self, task: Task, answer: Answer, notices: Sequence[str] = ()) -> Found:
        queries, wording = self.queries, self.queries.wording
        # The vocabulary did not read this task, whatever its handler's first step says.
        by_vocabulary = wording.say("step_read", reading="")
        steps = [step for step in answer.steps if not step.startswith(by_vocabulary)]
        update: dict[str, Any] = {
            "steps": (wording.say("step_model", reading=answer.reading), *steps)
        }
        if answer.basis not in ("model_sql", "none"):
            update["basis"] = "model_intent"
        is_plain = isinstance(task, Query) and not self._is_limited() and _has_figures(answer)
        has_own_sql = answer.evidence and not answer.computed
        return Found(
            answer.reading,
            answer.model_copy(update=update),
            [wording.say("model_read"), *notices],
            caveat="" if is_plain else answer.text,
            sql=queries.protected(answer.evidence[0].sql) if has_own_sql else "",
        )

    def sql(self, plan: str, sql: str, results: Results) -> Found:
        """Runs and checks a model's SQL. Raises `Rejected` if it may be repaired."""
        queries = self.queries
        whole = results.expanded(sql)
        runnable = self.placeholders.in_sql(whole)
        try:
            result = queries.run(runnable, "sql")
        except (Refused, QueryFailed) as error:
            raise self._rejected(whole, error) from None
        known = [*self.briefing.texts(), self.thread.question, *results.known]
        with self.own_notices() as notices:
            findings = review(queries, runnable, result, known)
        for finding in findings:
            message = queries.concealed(finding.message)
            queries.tracer.add("check", finding.check, ok=False, message=message)
        return self.found_by_sql(plan, whole, result, findings, notices)

    def found_by_sql(
        self,
        plan: str,
        sql: str,
        result: Result,
        findings: Sequence[Finding] = (),
        notices: Sequence[str] = (),
    ) -> Found:
        wording = self.queries.wording
        with self.own_notices() as own:
            answer = answer_sql(self.queries, result, "model_sql")
            scope = scope_of(wording, result)
        plan = " ".join(plan.split())
        if not (plan and len(plan) <= LONGEST_READING and self.is_fit(plan)):
            plan = ", ".join(result.columns)
        task = Sql(sql=self.placeholders.in_sql(sql))
        reading = wording.say("reading_model_sql", about=self.placeholders.in_text(plan))
        warnings = [finding.warning for finding in findings if finding.is_doubt]
        return Found(
            plan,
            answer.model_copy(update={"task": task.to_json(), "reading": reading}),
            [wording.say("model_wrote"), *warnings, *notices, *own],
            findings,
            caveat=wording.say("in_scope", scope=scope) if scope else "",
            sql=sql,
            reads=result.reads,
        )

    def told(self, name: str, found: Found) -> str:
        """Returns what the model is told of a result."""
        answer, table, concealed = found.answer, found.answer.table, self.queries.concealed
        heading = name if found.reads is not None else f"{name} ({self._shared(answer.reading)})"
        if table:
            size = f"over {len(table.rows)}" if table.truncated else len(table.rows)
            lines = [f"{heading} has {size} row(s) of {as_json(table.columns)}."]
        else:
            lines = [f"{heading} has no table."]
        if not self._may_see(answer):
            lines.append("You may not see its rows, but your text may refer to them.")
        else:
            # Free text may hold personal data, though its column has no tag.
            rows = list(_rows(table, concealed)) if table else []
            if found.reads is None:
                said = list(map(concealed, dict.fromkeys([answer.text, *found.notices[1:]])))
                lines.append(f"Steward says: {as_json(said)}")
            if answer.analysis:
                lines.append(f"Its figures: {as_json(_shortened(answer.analysis, concealed))}")
            lines += rows
        for finding in found.findings:
            lines.append(
                f"{'Doubt' if finding.is_doubt else 'Problem'}: {concealed(finding.message)}"
            )
        return self.placeholders.hidden_in("\n".join(lines))

    @contextmanager
    def own_notices(self) -> Iterator[list[str]]:
        """Collects the notices of one result, which the answer may never show."""
        wording = self.queries.wording
        before, wording.notices = wording.notices, []
        own: list[str] = []
        try:
            yield own
        finally:
            own += wording.notices
            wording.notices = before

    def _shared(self, reading: str) -> str:
        """A reading spells values as the warehouse does."""
        shares = self.queries.scope.settings.model.share_rows
        return self.queries.concealed(reading) if shares else "a task"

    def _may_see(self, answer: Answer) -> bool:
        statements = (Statement.parsed(each.sql, self.queries.view) for each in answer.evidence)
        return (
            self.queries.scope.settings.model.share_rows
            and not answer.personal
            and all(each and not each.shows_personal() for each in statements)
        )

    def _is_limited(self) -> bool:
        """Whether the policy keeps from the asker any row or cell that this answer rests on."""
        wording, access = self.queries.wording, self.queries.access
        return bool(wording.limits) or not all(
            access.sees_all_rows(table) and all(access.sees_clear(table, c) for c in columns)
            for table, columns in wording.sources().items()
            if access.sees_table(table)
        )

    def _rejected(self, sql: str, error: Refused | QueryFailed) -> Exception:
        """Returns the error itself if no other query could do better."""
        if isinstance(error, Refused) and _is_final(error, sql):
            return error
        if isinstance(error, QueryFailed) and error.failure not in (Failure.INVALID, Failure.DATA):
            return error
        statement = Statement.parsed(sql, self.queries.view)
        general = self.queries.concealed(str(error)).partition(" An operator")[0]
        check = getattr(error, "rule", "invalid")
        message = " ".join(diagnose(statement, check)) if statement else ""
        message = f"{general} {message}".strip() if check == "syntax" else message
        why = self.queries.wording.say("why_no_sql")
        if isinstance(error, Refused) and self.is_fit(general):
            why = f"{why} {general}"
        return Rejected(check, f"That query did not run. {message or general}", why)


def _key(task: Task) -> str:
    return task.model_dump_json()


def _errors(error: ValidationError) -> str:
    """Says where each error is, without the input, which has personal values by now."""
    errors = error.errors(include_input=False, include_url=False)[:MAX_ERRORS]
    lines = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in errors)
    return "\n".join(["That is no valid task.", *lines])


def _has_figures(answer: Answer) -> bool:
    """Steward's sentence for a result with none says why that may be."""
    return bool(answer.table and any(cell for row in answer.table.rows for cell in row))


def _is_final(refusal: Refused, sql: str) -> bool:
    """Several queries in one call are the model's slip, which it may correct. A write is not."""
    parts = [part for part in sql.split(";") if part.strip()]
    is_slip = refusal.rule == "read_only" and len(parts) > 1 and all(map(_QUERY.match, parts))
    return refusal.rule in _FINAL_REFUSALS and not is_slip


def _shortened(figures: Any, concealed: Callable[[str], str]) -> Any:
    """Returns an analysis's figures with each long list cut, so that every key is still told."""
    if isinstance(figures, dict):
        return {concealed(str(key)): _shortened(value, concealed) for key, value in figures.items()}
    if isinstance(figures, list | tuple):
        more = len(figures) - LISTED_FIGURES
        kept = [_shortened(item, concealed) for item in figures[:LISTED_FIGURES]]
        return [*kept, f"and {more} more"] if more > 0 else kept
    return concealed(figures)[:LONGEST_CELL] if isinstance(figures, str) else figures


def _rows(table: Evidence, concealed: Callable[[str], str]) -> Iterator[str]:
    """Yields the numbered rows, or the head and tail of many."""
    for number, row in enumerate(table.rows, 1):
        if number <= HEAD or number > len(table.rows) - TAIL:
            cells = [
                c if isinstance(c, int | float | None) else concealed(str(c))[:LONGEST_CELL]
                for c in row
            ]
            yield f"{number}: {as_json(cells)}"
        elif number == HEAD + 1:
            yield "…"
