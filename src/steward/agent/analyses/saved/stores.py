"""Where analyses keep what outlives a thread."""

import sqlalchemy as sa

from steward.agent.analyses.dashboard.store import DashboardStore
from steward.agent.analyses.recipe.store import RecipeStore
from steward.agent.analyses.schedule.store import ScheduleStore
from steward.audit.log import AuditLog


class Stores:
    def __init__(self, state: sa.Engine, audit: AuditLog) -> None:
        self.dashboards = DashboardStore(state, audit)
        self.schedules = ScheduleStore(state, audit)
        self.recipes = RecipeStore(state, audit)
