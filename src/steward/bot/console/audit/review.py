"""Unusual activity, past access, and the quarterly review."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import islice
from tempfile import TemporaryFile

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from steward.audit.finder import searching
from steward.bot.console.audit.asking import Text, by_viewer, past_day, today
from steward.bot.console.gates import Reviewer
from steward.bot.console.rendering import link, paged
from steward.bot.console.visit import Visit
from steward.bot.service.compliance.evidence import public_keys, write_pack
from steward.bot.service.compliance.past_access import PastAccess
from steward.bot.service.compliance.quarter import Quarter
from steward.bot.service.compliance.quarterly import BrokenChain, Review
from steward.bot.service.compliance.reading import known_as, unusual
from steward.core.errors import did_you_mean

QUARTERS_OFFERED = 8
SUBJECTS_A_PAGE = 15
TABLES_A_SUBJECT = 50

router = APIRouter(prefix="/audit")


@router.get("/flags")
def flags(visit: Reviewer, until: Text = "", page: int = 1) -> Response:
    last = past_day(until)
    first = last - timedelta(6)
    with searching(visit.project.audit, by_viewer(visit, of="flags", until=last)) as finder:
        found = unusual(visit.project, finder, first, last)
    weeks = {"Week before": first - timedelta(1), "Week after": min(last + timedelta(7), today())}
    weeks = {label: day for label, day in weeks.items() if day != last}
    shown = {"flags": paged(found, page), "first": first, "last": last, "weeks": weeks}
    return visit.page("audit/flags.html", **shown)


@router.get("/review")
def review(visit: Reviewer, quarter: Text = "", page: int = 1, idle: int = 1) -> Response:
    chosen = Quarter.parse(quarter) if quarter else Quarter.current()
    return _review_page(visit, chosen, page, idle)


def _review_page(
    visit: Visit, chosen: Quarter, page: int = 1, idle: int = 1, error: str = ""
) -> Response:
    """`error` says why a sign-off was not recorded. The form then keeps its note."""
    with searching(visit.project.audit, by_viewer(visit, of="review", quarter=chosen)) as finder:
        summary = Review(visit.project, finder, chosen).summary()
    offered = {chosen, *map(Quarter.current().earlier, range(QUARTERS_OFFERED))}
    return visit.page(
        "audit/review.html",
        409 if error else 200,
        error=error,
        note=visit.field("note") if error else "",
        is_broken=bool(error) or summary["chain_broken"],
        review=summary,
        dates={"since": chosen.start.date(), "until": chosen.last_moment.date()},
        is_over=chosen < Quarter.current(),
        quarters=[str(each) for each in sorted(offered, reverse=True)],
        unused=paged(summary["unused_grants"], page, 25),
        idle=paged(summary["idle"], idle, 60),
        public_key=public_keys(visit.project)[0],
    )


@router.post("/review/sign-off")
def sign_off(visit: Reviewer) -> Response:
    quarter, by = Quarter.parse(visit.field("quarter")), by_viewer(visit, of="review")
    with searching(visit.project.audit, by) as finder:
        review = Review(visit.project, finder, quarter)
        despite_broken_chain = bool(visit.field("despite_broken_chain"))
        try:
            review.sign_off(by, visit.field("note"), visit.field("digest"), despite_broken_chain)
        except BrokenChain as error:
            return _review_page(visit, quarter, error=str(error))
    return visit.redirect(link("/audit/review", quarter=quarter), f"You signed off {quarter}.")


@router.post("/review/pack")
def pack(visit: Reviewer) -> Response:
    quarter = Quarter.parse(visit.field("quarter"))
    file = TemporaryFile()  # noqa: SIM115 (it outlives this call)
    write_pack(visit.project, quarter, by_viewer(visit), file)

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(2**20), b"")

    disposition = {"Content-Disposition": f"attachment; filename=evidence-{quarter}.zip"}
    return StreamingResponse(chunks(), headers=disposition, media_type="application/zip")


@router.get("/review/access")
def access(
    visit: Reviewer, on: Text = "", user: Text = "", table: Text = "", page: int = 1
) -> Response:
    day, user, table = past_day(on), user.strip(), table.strip()
    visit.project.audit.append(by_viewer(visit, of="access", on=day))
    past = PastAccess(visit.project, min(datetime.combine(day, time.max, UTC), datetime.now(UTC)))
    named = (known_as(visit.project, user) or user).lower()
    subjects = [subject for subject in past.subjects if named in subject.id.lower()]
    catalog, problem = past.state.catalog, ""
    if table and not catalog.table(table):
        problem = f"There was no table '{table}' then.{did_you_mean(table, catalog.table_names())}"
    if table:
        subjects = [s for s in subjects if past.state.resolver.access(s).sees_table(table)]
    shown = paged(subjects, page, SUBJECTS_A_PAGE)
    return visit.page(
        "audit/access.html",
        error=problem,
        past=past,
        form={"on": day, "user": user, "table": table},
        subjects=shown,
        sights=[list(islice(past.sights(s, table), TABLES_A_SUBJECT + 1)) for s in shown.items],
        most=TABLES_A_SUBJECT,
    )
