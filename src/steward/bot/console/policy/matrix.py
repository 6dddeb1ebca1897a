"""Who sees what, one window of people and tables at a time, and the reason for any cell."""

from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Response

from steward.bot.console.gates import AdminOrReviewer
from steward.bot.console.policy.roster import matches, roles_of, roster_of
from steward.bot.console.rendering import paged
from steward.policy.access import TableAccess, Treatment
from steward.policy.admin.explain import explain
from steward.policy.admin.slips import is_channel_id
from steward.policy.conditions.bind import NO_ROWS
from steward.policy.resolver import Resolver
from steward.policy.treatments import rank

router = APIRouter(prefix="/policy")

PEOPLE_SHOWN = 20
TABLES_SHOWN = 8


class Cell(NamedTuple):
    text: str
    tone: str = ""
    detail: str = ""


@router.get("")
def matrix(
    visit: AdminOrReviewer,
    who: str = "",
    what: str = "",
    table: str = "",
    page: int = 1,
    across: int = 1,
) -> Response:
    """Of tables, or with `table`, of its columns."""
    catalog, subjects = visit.project.catalogs.current(), roster_of(visit.project).subjects
    opened = catalog.table(table) if table else None
    if table and opened is None:
        raise HTTPException(404, f"The catalog has no table '{table}'.")
    names = [column.name for column in opened.columns] if opened else catalog.table_names()
    heads = paged([n for n in names if matches(what, n)] if what else names, across, TABLES_SHOWN)
    found = [s for s in subjects if not s.left and matches(who, s.id, *roles_of(s))]
    found = [s for s in found if s.kind != "channel" or is_channel_id(s.id)]
    people = paged(found, page, PEOPLE_SHOWN)

    def cells(now: Resolver) -> list[list[Cell | None]]:
        current = ((now.person if s.kind == "user" else now.channel)(s.id) for s in people.items)
        return [
            [
                _cell(access.table(opened.name if opened else name), name if opened else None)
                for name in heads.items
                if access
            ]
            for access in (subject and now.access(subject) for subject in current)
        ]

    return visit.page(
        "policy/matrix.html",
        who=who,
        what=what,
        table=opened,
        heads=heads,
        people=people,
        cells=visit.project.policies.resolve(cells),
        roles_of=roles_of,
    )


@router.get("/why")
def why(visit: AdminOrReviewer, who: str, table: str, column: str = "") -> Response:
    target = f"{table}.{column}" if column else table
    if not table:
        raise HTTPException(400, "Name a table.")
    explanation = visit.project.policies.resolve(lambda now: explain(now, who, target))
    kind = "channels" if who in roster_of(visit.project).policy.channels else "users"
    context = {"explanation": explanation, "target": target, "table": table, "kind": kind}
    return visit.page("policy/why.html", **context)


def _cell(access: TableAccess | None, column: str | None) -> Cell | None:
    if access is None:
        return None
    admitting = [g for g in access.grants if not g.condition or g.condition.sql != NO_ROWS]
    if not admitting:
        return Cell("No rows", "bad")
    clearest = {
        name: min((grant.treatments[name] for grant in admitting), key=rank)
        for name in admitting[0].treatments
    }
    has_all_rows = any(grant.condition is None for grant in admitting)
    if column is not None:
        how = clearest.get(column, Treatment.HIDDEN)
        everywhere = any(g.condition is None and g.treatments.get(column) == how for g in admitting)
        reach = "metrics only" if access.min_group_size else "" if everywhere else "some rows"
        tone = "good" if how == Treatment.CLEAR else "warn"
        return None if how == Treatment.HIDDEN else Cell(how.capitalize(), tone, reach)
    hidden = sum(how == Treatment.HIDDEN for how in clearest.values())
    masked = sum(how != Treatment.CLEAR for how in clearest.values()) - hidden
    detail = ", ".join(f"{n} {word}" for n, word in ((masked, "masked"), (hidden, "hidden")) if n)
    if access.min_group_size:
        return Cell("Metrics only", "info", detail)
    return Cell("All rows", "good", detail) if has_all_rows else Cell("Some rows", "warn", detail)
