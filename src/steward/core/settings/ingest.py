from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt

from steward.core.documents import Document


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_source(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else value


class Source(Document):
    """A file or folder to ingest, with the options that the command takes as flags."""

    path: Annotated[str, Field(min_length=1)]  # in steward.yaml, it starts at the project folder
    kind: str | None = None  # default: told from each file's name and content
    access: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = ()  # who may read a document
    dialect: str | None = None  # of its SQL; default: the warehouse's
    dates: Literal["day-first", "month-first", "year-first"] | None = None
    decimal: Literal["point", "comma"] | None = None
    years_from: Annotated[int, Field(ge=1000, le=9900)] | None = None  # for two-digit years
    table: Annotated[str, Field(min_length=1)] | None = None  # of one data file; default: its stem
    separate: bool = False  # a data file is its own table, even if it looks like another's copy


class IngestSettings(Document):
    sources: tuple[Annotated[Source, BeforeValidator(_as_source)], ...] = ()
    budget_minutes: PositiveFloat = 60  # for queries that read rows; the next ingest goes on
    full_scan_rows: PositiveInt = 100_000_000  # a larger table is sampled
    history_days: NonNegativeInt = 30  # 0 leaves the warehouse's query history unread
    max_queries: PositiveInt = 5_000  # different statements read from one history
    trusted_users: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = ()  # `*` is a wildcard
    max_summaries: NonNegativeInt = 100  # that the model writes in one ingest
