"""The log as JSON, in order and with a cursor, for a SIEM to poll."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from steward.audit.checkpoint import Checkpoint, sign_checkpoint
from steward.audit.export import as_json
from steward.audit.finder import searching
from steward.audit.search import MAX_RECORD_ID
from steward.bot.console.audit.asking import Filters, by_viewer
from steward.bot.console.gates import AuditReadToken
from steward.bot.service.compliance.reading import for_reviewer
from steward.core.errors import ConfigError

MAX_RECORDS_A_CALL = 1000

router = APIRouter(prefix="/api/v1/audit", tags=["audit"])


class Poll(Filters, extra="forbid"):  # a misspelt filter must not widen the feed
    cursor: int = Field(0, ge=0, lt=MAX_RECORD_ID - 1, description="The last `next_cursor`.")
    limit: int = Field(100, ge=1, le=MAX_RECORDS_A_CALL)


class Feed(BaseModel):
    records: list[dict[str, Any]] = Field(description="As `steward audit export` writes them.")
    next_cursor: int = Field(description="Store it, and send it with the next call.")
    has_more: bool = Field(description="If false, wait before the next call.")


@router.get("/records")
def records(visit: AuditReadToken, asked: Annotated[Poll, Query()]) -> Feed:
    """Records after the cursor, oldest first. None is skipped or repeated between calls."""
    wanted = asked.wanted(visit)
    reader = by_viewer(visit, cursor=asked.cursor, limit=asked.limit)
    with searching(visit.project.audit, reader, wanted) as finder:
        if asked.cursor > finder.last_id:
            raise ConfigError(
                f"The cursor is past the log's end, record {finder.last_id}. It is from another "
                "log, or this one was rolled back."
            )
        found = finder.matches(wanted)
        found.remove_range(0, asked.cursor + 1)
        page = finder.records(found[: asked.limit] if found else ())
    has_more = len(found) > asked.limit
    return Feed(
        records=[as_json(for_reviewer(record)) for record in page],
        next_cursor=found[asked.limit - 1] if has_more else finder.last_id,
        has_more=has_more,
    )


@router.get("/checkpoint")
def checkpoint(visit: AuditReadToken) -> Checkpoint:
    """A signed statement of where the log ends, to keep for `steward audit verify`."""
    visit.project.audit.append(by_viewer(visit, "export", of="checkpoint"))
    return sign_checkpoint(visit.project.audit)
