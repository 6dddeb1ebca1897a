"""Whether the log verified when it was last checked, and checking it again."""

from datetime import UTC, datetime, timedelta

from fastapi import APIRouter, Response

from steward.audit.checkpoint import sign_checkpoint
from steward.audit.review import review
from steward.audit.search import Filter
from steward.bot.console.audit.asking import by_viewer
from steward.bot.console.gates import Reviewer
from steward.bot.service.compliance.chain import start_verifying

SECONDS_WAITED = 5
GIVEN_UP_AFTER = timedelta(hours=1)  # its process may have stopped

router = APIRouter(prefix="/audit/chain")


@router.get("")
def status(visit: Reviewer) -> Response:
    log, wanted = visit.project.audit, Filter(kind="verification")
    records = list(review(log, wanted, by_viewer(visit), newest_first=True, limit=20))
    done = [record for record in records if record.outcome != "started"]
    running = next((record for record in records[:1] if record.outcome == "started"), None)
    is_running = running and datetime.now(UTC) - running.recorded_at < GIVEN_UP_AFTER
    return visit.page(
        "audit/chain.html",
        done=done,
        running=running if is_running else None,
        forged=bool(done) and log.holds(done[0].id) is False,
        newest=log.records(newest_first=True, limit=1)[0].id,
    )


@router.post("")
def verify(visit: Reviewer) -> Response:
    start_verifying(visit.project, by_viewer(visit), SECONDS_WAITED)
    return visit.redirect("/audit/chain")


@router.get("/checkpoint")
def checkpoint(visit: Reviewer) -> Response:
    visit.project.audit.append(by_viewer(visit, "export", of="checkpoint"))
    line = f"{sign_checkpoint(visit.project.audit).model_dump_json()}\n"
    return visit.download(line.encode(), "checkpoint.jsonl", "application/x-ndjson")
