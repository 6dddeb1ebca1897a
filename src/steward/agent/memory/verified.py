"""Answers from what a person has confirmed, with no model."""

import re

from pydantic import TypeAdapter
from sqlglot import exp

from steward.agent.analyses.registry import CATALOG_TASK_TYPES, CatalogTask
from steward.agent.analyses.runner import Runner
from steward.agent.memory.lessons import Lesson, Memory
from steward.agent.memory.recall import Recall
from steward.agent.memory.templates import filled, parts_of, template_of
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.validation import InvalidTask, validated
from steward.agent.present.table_answer import answer_sql
from steward.agent.queries.queries import Queries
from steward.agent.review.hidden_rows import check_hidden_rows
from steward.agent.review.metrics import check_corrections
from steward.agent.review.statement import Statement
from steward.agent.review.values import check_masked
from steward.agent.tasks import task as tasks
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Field, Filter
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Task
from steward.agent.tasks.thread import Context
from steward.catalog.words import fold
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure

_TASKS: TypeAdapter[Task] = TypeAdapter(CatalogTask)
_YEAR_OF_DAY = re.compile(r"(\d{4})-\d\d-\d\d")


def example_of(parser: Parser, before: Context, about: Answer, task: Task | None) -> Lesson:
    """Returns the example that a thumbs-up makes of the answer to the last question in `before`."""
    sql, text = about.evidence[0].sql, before.asked.text if before.asked else ""
    tokens = Message(parser, before.logged).tokens()
    named = (measure for token in tokens for measure in parser.meanings.metrics(token))
    metrics = {part.name for m in named for part in parser.queries.definitions.aggregates(m)}
    # What the parser reads needs no example, and a follow-up means nothing alone.
    is_reusable = about.basis in ("model_sql", "model_intent") and before.is_opening
    is_one_query = is_reusable and not about.analysis and len(about.evidence) == 1
    is_whole = is_one_query or (is_reusable and bool(about.analysis))
    return Lesson(
        kind="example",
        phrase=before.logged,
        sql=sql,
        template=template_of(parser, text, sql) if is_one_query else None,
        task=task.to_json() if task and is_whole and _is_timeless(task, text) else None,
        sources=about.sources,
        metrics=tuple(sorted(metrics)),
    )


def _is_timeless(task: Task, question: str) -> bool:
    """Whether the task will still be what the question means: it has no date that was not typed."""
    years = _YEAR_OF_DAY.findall(task.model_dump_json())
    return isinstance(task, CATALOG_TASK_TYPES) and all(year in question for year in years)


def verified_answer(parser: Parser, recall: Recall, analyses: Runner, text: str) -> Answer | None:
    """Returns the answer from the newest example that fits the question, if there is one."""
    memories = recall.reusable()
    parts = parts_of(parser, text) if memories else None
    for memory in reversed(memories):
        lesson, answer = memory.lesson, None
        if lesson.task and _as_compared(lesson.phrase) == _as_compared(text):
            answer = _from_task(parser, analyses, memory)
        elif lesson.template and parts and (sql := filled(parser, lesson.template, parts)):
            answer = _from_sql(parser, analyses, memory, sql)
        if answer:
            return answer
    return None


def _as_compared(question: str) -> str:
    return fold(question).rstrip("?!.。 ")


def _from_task(parser: Parser, analyses: Runner, memory: Memory) -> Answer | None:
    try:
        task = validated(_TASKS.validate_python(memory.lesson.task), parser)
    except InvalidTask:  # it names something that this person may not see
        return None
    # Validation leaves the values of a masked column as they are, and the answer would show them.
    if not all(parser.finder.is_clear(each.field) for each in tasks.parts_of(task, Filter)):
        return None
    answer = analyses.run(task)
    _cite(parser.queries, memory, "verified_task")
    return answer.model_copy(update={"basis": "verified"})


def _from_sql(parser: Parser, analyses: Runner, memory: Memory, sql: str) -> Answer | None:
    queries = parser.queries
    statement = Statement.parsed(sql, queries.view)
    if statement is None or not is_open(parser, statement):
        return None
    # The asker's own correction of a metric outranks anyone's example.
    if any(check_corrections(queries, statement)):
        return None
    try:
        result = queries.run(sql, "sql")
    except (Refused, QueryFailed) as error:
        if isinstance(error, QueryFailed) and error.failure is not Failure.INVALID:
            raise
        return None
    if any(check_masked(statement, result)) or any(check_hidden_rows(queries.scope, statement)):
        return None
    _cite(queries, memory, "verified")
    task = Sql(sql=sql)
    done = {"task": task.to_json(), "reading": analyses.describe(task)}
    return answer_sql(queries, result, "verified").model_copy(update=done)


def _cite(queries: Queries, memory: Memory, notice: str) -> None:
    queries.tracer.lessons_used.append(memory.id)
    queries.tracer.add("intent", "verified", memory=memory.id)
    queries.wording.note(f"{notice}_{'shared' if memory.approved_by else 'own'}", id=memory.id)


def is_open(parser: Parser, statement: Statement) -> bool:
    """The SQL is shown, so each value that it tests for must be one that this person can see."""
    access = parser.queries.access
    for test in statement.conditions():
        texts = [node.name for node in test.find_all(exp.Literal) if node.is_string]
        for table, column in statement.origins(test) if texts else ():
            field = Field(table=table.name, name=column.name)
            if not access.sees_clear(table.name, column.name):
                return False
            is_limited = column.kind == "text" and not access.sees_all_rows(table.name)
            if is_limited and not all(parser.finder.holds(field, text) for text in texts):
                return False
    return True
