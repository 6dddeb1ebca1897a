"""From a request's parameters to a filter, and to the record of who read."""

from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from steward.audit.entry import Entry
from steward.audit.search import MAX_RECORD_ID, Filter
from steward.bot.console.visit import Visit
from steward.bot.service.compliance.quarter import Quarter
from steward.bot.service.compliance.reading import filter_of
from steward.core.errors import ConfigError

Text = Annotated[str, Field(max_length=500)]
RecordId = Annotated[int, Field(ge=1, lt=MAX_RECORD_ID - 1)]

PERIODS = {
    "": "Any time",
    "week": "Last 7 days",
    "month": "Last 30 days",
    "this_quarter": "This quarter",
    "last_quarter": "Last quarter",
}


class Filters(BaseModel, str_strip_whitespace=True):
    user: Text = Field("", description="A person's id, or any alias.")
    table: Text = ""
    column: Text = Field("", description="COLUMN or TABLE.COLUMN.")
    decision: Literal["", "allow", "deny"] = ""
    channel: Text = ""
    client: Text = Field("", description="The outside program, as its records name it.")
    kind: Text = ""
    answer: Text = ""
    since: Text = Field("", description="ISO 8601, in UTC unless it has an offset.")
    until: Text = Field("", description="Included: a date means its whole day.")

    def wanted(self, visit: Visit) -> Filter:
        since, until = self.dates()
        named = {name: getattr(self, name) for name in ("table", "column", "channel", "kind")}
        named |= {"client": self.client, "decision": self.decision, "answer_id": self.answer}
        given = {name: value for name, value in named.items() if value}
        return filter_of(visit.project, self.user or None, since or None, until or None, **given)

    def dates(self) -> tuple[str, str]:
        return self.since, self.until


class Search(Filters):
    period: Literal["", "week", "month", "this_quarter", "last_quarter"] = ""
    before: RecordId | None = None

    def dates(self) -> tuple[str, str]:
        """Dates that were typed win over the period."""
        if self.since or self.until or not self.period:
            return self.since, self.until
        if self.period in ("week", "month"):
            return str(today() - timedelta(6 if self.period == "week" else 29)), ""
        quarter = Quarter.current().earlier(self.period == "last_quarter")
        return str(quarter.start.date()), str(quarter.end.date() - timedelta(1))

    def link(self, **changes: Any) -> dict[str, Any]:
        """The parameters of a related search."""
        return self.model_dump(exclude={"before"}) | changes


Searched = Annotated[Search, Query()]


def today() -> date:
    return datetime.now(UTC).date()


def past_day(text: str) -> date:
    """Today, if it is empty."""
    try:
        day = date.fromisoformat(text) if text else today()
    except ValueError as error:
        raise ConfigError(f"{text[:40]!r} is not a date. Write it as {today()}.") from error
    if not date(2000, 1, 1) <= day <= today():
        raise ConfigError(f"Choose a day between 2000-01-01 and today, not {day}.")
    return day


def by_viewer(visit: Visit, kind: str = "audit_read", **details: Any) -> Entry:
    return visit.entry(kind, **details)
