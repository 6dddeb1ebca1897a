"""Only for alerts and drivers, until they use the task."""

from steward.agent.analyses.attribution.analysis import ANALYSIS, Explain
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.query import Query


def answer(*unread: object) -> Answer | None:
    return None


def attribution_answer(queries: Queries, intent: Intent) -> Answer:
    return ANALYSIS.answer(Explain(query=Query.of(intent)), queries)
