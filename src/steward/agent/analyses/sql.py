"""The task of running a statement that a person wrote, or that an earlier answer cited."""

from steward.agent.parse.message import Message
from steward.agent.present.table_answer import answer_sql
from steward.agent.queries.queries import Queries
from steward.agent.review.checks import review, run_kept_sql
from steward.agent.review.diagnosis import diagnose
from steward.agent.review.mandatory import check_mandatory_columns
from steward.agent.review.statement import Statement
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.wording import Wording
from steward.core.errors import StewardError
from steward.policy.request import QueryFailed, Refused, Result
from steward.warehouse.errors import Failure


class SqlHandler:
    task_types = (Sql,)

    def read(self, message: Message, last: Last) -> Task | None:
        """Returns None: a statement is told from words before they are looked up."""
        return None

    def describe(self, task: Sql, wording: Wording) -> str:
        return wording.say("reading_sql")

    def answer(self, task: Sql, queries: Queries) -> Answer:
        if task.by_agent:
            return _for_agent(task, queries)
        if task.as_written:
            result = queries.run(task.sql, "sql", as_written=True)
            queries.drift.warn(task.sql)
        else:
            result = run_kept_sql(queries, task.sql)
        return answer_sql(queries, result, "own_sql")


def _for_agent(task: Sql, queries: Queries) -> Answer:
    """Runs it with the advice and the checks that the SQL of Steward's own model gets."""
    try:
        result = queries.run(task.sql, "sql")
    except Refused as refusal:
        # Not under its own rule, since an unknown name would get the words meant for a person.
        rule = "invalid_sql" if refusal.rule == "unknown_name" else refusal.rule
        raise Refused(rule, _with_advice(queries, task.sql, refusal, refusal.rule)) from None
    except QueryFailed as error:
        if error.failure not in (Failure.INVALID, Failure.DATA):
            raise
        raise StewardError(_with_advice(queries, task.sql, error, "invalid")) from None
    answer = answer_sql(queries, result, "own_sql")
    findings = review(queries, result.sql, result, known=[task.sql])
    about_dropped_rows = list(check_mandatory_columns(queries, task.sql))
    for finding in (*findings, *about_dropped_rows):
        queries.wording.notices.append(finding.message)
        queries.wording.warnings.add(finding.message)
    if about_dropped_rows and _says_there_are_none(result):
        return queries.wording.answer(queries.wording.say("agent_sql_false_zero"), "refused")
    if all(finding.is_doubt for finding in findings):
        return answer
    unsound = {"text": queries.wording.say("agent_sql_unsound"), "headline": "", "chart": None}
    return answer.model_copy(update=unsound)


def _says_there_are_none(result: Result) -> bool:
    """Whether it has no rows, or is one row of totals of which one is zero or empty."""
    return not result.rows or (len(result.rows) == 1 and not all(result.rows[0]))


def _with_advice(queries: Queries, sql: str, error: StewardError, rule: str) -> str:
    is_repairable = rule in ("unknown_name", "invalid", "syntax")
    statement = Statement.parsed(sql, queries.view) if is_repairable else None
    advice = diagnose(statement, rule) if statement else []
    # For an unknown name, the advice repeats what the error says.
    return " ".join(advice if advice and rule == "unknown_name" else [str(error), *advice])


SQL = SqlHandler()
