"""The cohort task."""

from typing import Annotated, Literal

from pydantic import Field

from steward.agent.analyses.entity_events.steps import Name, Step
from steward.agent.tasks.periods import Unit
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Task

MAX_AGE = 90


class Cohort(Task):
    """Retention: of those who started in each period, how many were active in each later one.

    It counts heads, never money. Every field is optional. entity is a catalog entity, or
    table.column of an id. activity is by default the rows of its metric, and start their first
    activity. The reply leads with the period that is age units after the start. query has no
    measures: its period picks cohorts, its filters apply to start or else to all activity, and one
    group splits. Its grain is the unit if none is given, and otherwise a split.
    """

    kind: Literal["cohort"] = "cohort"
    entity: Name = ""
    start: Step | None = None
    activity: Step | None = None
    age: Annotated[int, Field(ge=1, le=MAX_AGE)] = 1
    unit: Unit | None = None
    query: Query = Query()

    def main_query(self) -> Query:
        return self.query
