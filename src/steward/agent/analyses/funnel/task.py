"""The funnel task."""

from typing import Annotated, Literal

from pydantic import Field

from steward.agent.analyses.entity_events.steps import Name, Step
from steward.agent.tasks.frozen import Frozen
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Task

MAX_STEPS = 8
MAX_WINDOW = 9_999


class Window(Frozen):
    """How long after its first step an entity has to finish."""

    size: Annotated[int, Field(ge=1, le=MAX_WINDOW)]
    unit: Literal["minute", "hour", "day", "week"]


class Funnel(Task):
    """How many reached each step in turn, and where most dropped out. Every field is optional.

    No steps means the catalog's funnel, or with table that table's dates in their usual order.
    One event picks the catalog's funnel that has it. fill adds the usual steps between two.
    entity is who goes through the steps: a catalog entity, or table.column of an id. window is by
    default the catalog's. query has no measures: its period, filters and one group or grain apply
    to the first step.
    """

    kind: Literal["funnel"] = "funnel"
    steps: Annotated[tuple[Step, ...], Field(max_length=MAX_STEPS)] = ()
    fill: bool = False
    table: Name = ""
    entity: Name = ""
    window: Window | Literal["none"] | None = None
    any_order: bool = False
    query: Query = Query()

    def main_query(self) -> Query:
        return self.query
