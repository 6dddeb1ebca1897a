"""Answers from SQL that a person has confirmed, with no model."""

from sqlglot import exp

from steward.agent.memory.recall import Recall
from steward.agent.memory.templates import filled, parts_of
from steward.agent.parse.parser import Parser
from steward.agent.present.table_answer import answer_sql
from steward.agent.review.demands import check_definitions, demands_of
from steward.agent.review.statement import Statement
from steward.agent.review.values import check_masked
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Field
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure


def verified_answer(parser: Parser, recall: Recall, text: str) -> Answer | None:
    queries, memories = parser.queries, recall.templates()
    parts = parts_of(parser, text) if memories else None
    for memory in reversed(memories):
        template = memory.lesson.template
        sql = filled(parser, template, parts) if template and parts else None
        statement = Statement.parsed(sql, queries.view) if sql else None
        if sql is None or statement is None or not is_open(parser, statement):
            continue
        # The asker's own correction of a metric outranks anyone's example.
        demands = demands_of(parser, recall, text)
        corrected = demands._replace(measures=[m for m in demands.measures if m.filters])
        if any(check_definitions(queries.wording, statement, corrected)):
            continue
        try:
            result = queries.run(sql, "sql")
        except (Refused, QueryFailed) as error:
            if isinstance(error, QueryFailed) and error.failure is not Failure.INVALID:
                raise
            continue
        if any(check_masked(statement, result)):
            continue
        queries.tracer.lessons_used.append(memory.id)
        queries.tracer.add("intent", "verified", memory=memory.id)
        queries.wording.note(
            "verified_shared" if memory.approved_by else "verified_own", id=memory.id
        )
        return answer_sql(queries, result, "verified")
    return None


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
