"""Where saved work is kept."""

import sqlalchemy as sa

from steward.agent.saved.dashboard.store import DashboardStore
from steward.agent.saved.recipe.store import RecipeStore
from steward.agent.saved.schedule.store import ScheduleStore
from steward.agent.saved.sentences import ParserFor
from steward.audit.log import AuditLog


class Stores:
    def __init__(self, state: sa.Engine, audit: AuditLog, parser_for: ParserFor) -> None:
        self.dashboards = DashboardStore(state, audit, parser_for)
        self.schedules = ScheduleStore(state, audit, parser_for)
        self.recipes = RecipeStore(state, audit, parser_for)
