"""The task of running a statement that a person wrote, or that an earlier answer cited."""

from steward.agent.parse.message import Message
from steward.agent.present.table_answer import answer_sql
from steward.agent.queries.queries import Queries
from steward.agent.review.checks import run_kept_sql
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.wording import Wording


class SqlHandler:
    task_types = (Sql,)

    def read(self, message: Message, last: Last) -> Task | None:
        """Returns None: a statement is told from words before they are looked up."""
        return None

    def describe(self, task: Sql, wording: Wording) -> str:
        return wording.say("reading_sql")

    def answer(self, task: Sql, queries: Queries) -> Answer:
        if task.as_written:
            result = queries.run(task.sql, "sql", as_written=True)
            queries.drift.warn(task.sql)
        else:
            result = run_kept_sql(queries, task.sql)
        return answer_sql(queries, result, "own_sql")


SQL = SqlHandler()
