"""What an agent gets back. Each field is chosen, since an answer also holds the policy's SQL."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from steward.agent.tasks.answer import Status


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Reply(_Part):
    id: str | None = Field(None, description="For ask's follows, and for feedback.")
    status: Status = Field(description="clarify: Steward asks back, or the call needs a repair.")
    text: str
    next_step: str = Field("", description="What to call next, if this is not all.")
    receipt: str | None = Field(None, description="Pins this answer in the audit log.")
    retry_after_seconds: int | None = Field(None, description="Set when a limit refused it.")


class CatalogEntry(_Part):
    kind: str
    name: str
    about: str


class CatalogReply(Reply):
    entries: list[CatalogEntry] = []


class Page(_Part):
    sql: str = Field(description="The query behind it. Empty if it is left for next_page.")
    columns: tuple[str, ...]
    rows: list[Any] = Field(description="Each is a list of cells. Dates are ISO 8601.")
    row_count: int = Field(description="Of all its pages.")
    next_page: str | None = Field(description="For the tool rows. null once all are given.")
    truncated: bool = Field(description="The query had more rows than row_count, which are lost.")
    audit_id: int


class DataReply(Reply):
    headline: str = ""
    reading: str = Field("", description="How the question or the task was understood.")
    certified: bool = Field(False, description="A person wrote every definition behind it.")
    warnings: tuple[str, ...] = Field((), description="Report these with the figures.")
    notices: tuple[str, ...] = Field((), description="Masks, filters, assumptions and warnings.")
    options: tuple[str, ...] = Field((), description="The choices, when Steward asks back.")
    analysis: dict[str, Any] | None = Field(None, description="The figures of an analysis.")
    computed: Page | None = Field(None, description="In place of an analysis that did not fit.")
    evidence: list[Page] = Field([], description="The queries and their rows, the main one first.")
    chart: dict[str, Any] | None = Field(None, description="A Vega-Lite spec.")
    task: dict[str, Any] | None = Field(None, description="What run takes to give this again.")
    rows_left_today: int | None = None

    @property
    def pages(self) -> list[Page]:
        return [*self.evidence, *filter(None, [self.computed])]
