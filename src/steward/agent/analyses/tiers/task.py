"""The tiers task, and the tiers themselves."""

from typing import Literal

from steward.agent.analyses.entity_events.steps import Name
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Task

HIGH = 4  # of 1 to 5: at least three fifths of the others are strictly lower

# Each entity is in the first tier whose rule its scores meet.
RULES = {
    "champions": f"r >= {HIGH} AND f >= {HIGH} AND m >= {HIGH}",
    "loyal": f"r >= 3 AND f >= {HIGH}",
    "big_spenders": f"r >= 3 AND m >= {HIGH}",
    "recent": f"r >= {HIGH}",
    "cooling": "r = 3",
    "at_risk": f"f >= {HIGH} OR m >= {HIGH}",
    "dormant": "r < 3",
}


class Tiers(Task):
    """RFM segmentation: sorts customers or the like into seven tiers, from Champions to Dormant.

    Every field is optional. entity is a catalog entity, or table.column of an id. value is the sum
    or count that stands for their worth, by default the entity's metric. query's period and filters
    pick the rows that are scored. Its measures are given for each tier, by one group or grain if it
    has one. repeat_rate gives no tiers, but the share who came more than once; it takes a split and
    no measures.
    """

    kind: Literal["tiers"] = "tiers"
    entity: Name = ""
    value: Measure | None = None
    repeat_rate: bool = False
    query: Query = Query()

    def main_query(self) -> Query:
        return self.query
