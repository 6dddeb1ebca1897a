"""What one person may ask about at one moment."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.answer import Question
from steward.agent.tasks.intent import Measure
from steward.catalog.search import Search
from steward.catalog.view import CatalogView
from steward.core.settings import Settings
from steward.core.zones import zone_info
from steward.policy.access import Access


@dataclass(frozen=True)
class Scope:
    """The asker's access, their view of the catalog, and today. It says and runs nothing."""

    question: Question
    access: Access
    settings: Settings
    search: Search
    # The catalog's own today. It is a call, since it may cost a query that few answers need.
    catalog_today: Callable[[], date | None] = lambda: None

    @cached_property
    def view(self) -> CatalogView:
        return CatalogView(self.access.catalog, self.access, self.search)

    @cached_property
    def definitions(self) -> Definitions:
        return Definitions(self.view)

    def format_of(self, measure: Measure) -> str:
        """Returns how the measure's figures are written, such as percent or currency:USD."""
        form = self.definitions.metric(measure).format
        return f"currency:{self.view.conventions.currency or ''}" if form == "currency" else form

    def today(self, zone: str | None = None) -> date:
        """Returns the day that dates count from."""
        return self.question.today or self.catalog_today() or self.clock_day(zone)

    def clock_day(self, zone: str | None = None) -> date:
        return datetime.now(zone_info(zone or self.view.conventions.timezone)).date()
