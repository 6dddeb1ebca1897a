"""Steward's answers on a project: made from its manifest and seeds, and asked as an admin."""

from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from questions import TODAY, Question

from steward.agent.tasks.query import Query
from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project


class Steward:
    def __init__(self, dbt_project: Path, root: Path) -> None:
        self.warnings = init_project(root, dbt_project).warnings
        self.project = Project(root)
        self._conversations = Conversations(self.project)

    def result_of(self, question: Question) -> dict[str, Any]:
        """Returns the rows, or else the reply as an `error`."""
        asked = question.saved_query or Query.model_validate(question.for_steward())
        answer = self._conversations.ask(asked, "admin", thread=str(question), today=TODAY)
        if answer.status != "answered":
            return {"error": answer.text}
        rows = answer.evidence[0].rows if answer.evidence else ()
        return {"rows": [[_cell(value) for value in row] for row in rows]}

    def close(self) -> None:
        self.project.__exit__()


def _cell(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()[:10]
    return float(value) if isinstance(value, Decimal) else value
