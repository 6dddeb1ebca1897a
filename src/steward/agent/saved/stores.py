"""Where analyses keep what outlives a thread."""

import sqlalchemy as sa

from steward.agent.saved.dashboard.store import DashboardStore
from steward.agent.saved.recipe.store import RecipeStore
from steward.agent.saved.schedule.store import ScheduleStore
from steward.agent.saved.sentences import ParserFor
from steward.audit.log import AuditLog


class Stores:
    def __init__(
        self, state: sa.Engine, audit: AuditLog, parser_for: ParserFor | None = None
    ) -> None:
        self.dashboards = DashboardStore(state, audit)
        self.schedules = ScheduleStore(state, audit)
        self.recipes = RecipeStore(state, audit)
