"""What one person may ask about at one moment."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from steward.agent.scope.currencies import MIXED, Currencies
from steward.agent.scope.definitions import Definitions
from steward.agent.scope.spellings import Spellings
from steward.agent.tasks.answer import Question
from steward.agent.tasks.intent import Measure
from steward.catalog.search import Search
from steward.catalog.units import unit_named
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

    @cached_property
    def currencies(self) -> Currencies:
        return Currencies(self.access, self.definitions)

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.access)

    def format_of(self, measure: Measure) -> str:
        """Returns how the measure's figures are written, such as currency:USD or unit:days."""
        metric = self.definitions.metric(measure)
        unit, code = unit_named(metric.unit), self.currencies.code_of(measure)
        is_amount = self.definitions.function(metric) or self.definitions.is_additive(metric)
        if metric.format == "currency" or (metric.format == "number" and is_amount and code):
            if code is None:
                code = (unit and unit.currency) or self.view.conventions.currency
            return MIXED if code == MIXED else f"currency:{code or ''}"
        is_named = unit and (unit.is_physical or unit.kind == "ratio")
        return (
            f"unit:{unit.name}"
            if unit and is_named and metric.format == "number"
            else metric.format
        )

    def is_totals_only(self, table: str) -> bool:
        """Whether the asker may see the table only through metrics, without its small groups."""
        access = self.access.table(table)
        return bool(access and access.min_group_size)

    def today(self, zone: str | None = None) -> date:
        """Returns the day that dates count from."""
        return self.question.today or self.catalog_today() or self.clock_day(zone)

    def clock_day(self, zone: str | None = None) -> date:
        return datetime.now(zone_info(zone or self.view.conventions.timezone)).date()
