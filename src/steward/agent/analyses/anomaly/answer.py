"""The answer for an alert, until alerts hold a task."""

from steward.agent.analyses.anomaly.analysis import Anomalies
from steward.agent.analyses.anomaly.present import present_anomalies
from steward.agent.analyses.anomaly.run import report_on
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.query import Query


def anomaly_answer(queries: Queries, intent: Intent) -> Answer:
    report = report_on(queries, Anomalies(series=Query.of(intent)), intent)
    return present_anomalies(report, queries.wording).model_copy(update={"task": None})
