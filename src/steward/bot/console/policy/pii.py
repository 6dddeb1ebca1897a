"""Columns tagged as personal data, to confirm or to clear."""

import json
from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any, Literal, get_args

import sqlalchemy as sa
from fastapi import APIRouter, Response

from steward.bot.console.gates import Admin, AdminOrReviewer
from steward.bot.console.policy.editing import preview_edit
from steward.bot.console.policy.roster import matches, policy_at
from steward.bot.console.policy.saving import may_edit
from steward.bot.console.rendering import paged
from steward.bot.console.visit import Visit
from steward.bot.service.catalog import annotate
from steward.bot.service.project import Project
from steward.catalog import tables
from steward.catalog.entries import PiiType
from steward.catalog.merge import Rank, rank_of
from steward.policy.treatments import default_mask

router = APIRouter(prefix="/policy/pii")

Standing = Literal["found", "confirmed", "cleared"]


@router.get("")
def tags(visit: AdminOrReviewer, show: Standing = "found", q: str = "", page: int = 1) -> Response:
    project, catalog = visit.project, visit.project.catalogs.current()
    base = project.policies.head().version
    cleared = {name.lower() for name in policy_at(project, base).not_pii}
    standings = {
        name: "cleared" if name in cleared else "confirmed" if is_confirmed else "found"
        for name, is_confirmed in _tagged(project, catalog.version).items()
    }
    found = paged([n for n, at in standings.items() if at == show and matches(q, n)], page)
    places = (name.rpartition(".") for name in found.items)
    columns = [
        (f"{table.name}.{column.name}", table, column, default_mask(column))
        for owner, _, last in places
        if (table := catalog.table(owner)) and (column := table.column(last))
    ]
    return visit.page(
        "policy/pii.html",
        show=show,
        q=q,
        found=found,
        columns=columns,
        counts=Counter(standings.values()),
        base=base,
        kinds=get_args(PiiType),
        may_edit=may_edit(visit),
    )


@router.post("/confirm")
def confirm(visit: Admin) -> Response:
    """A tag only ever masks more, so it needs neither a preview nor a second admin."""
    name, who = visit.field("column"), visit.entry()
    annotate(visit.project, who, "column", name, {"pii": visit.field("pii") or "none given"})
    return visit.redirect("/policy/pii", f"{name} is tagged as {visit.field('pii')}.")


@router.post("/clear")
def preview_clearing(visit: Admin) -> Response:
    return _preview(visit, cleared=not visit.field("undo"))


def _preview(visit: Visit, *, cleared: bool) -> Response:
    name = visit.field("column")

    def edit(data: dict[Any, Any]) -> None:
        listed = policy_at(visit.project, visit.number("base")).not_pii
        data["not_pii"] = [n for n in listed if n.lower() != name.lower()] + [name] * cleared

    return preview_edit(visit, edit, f"{name} is {'not ' * cleared}personal data")


@lru_cache(maxsize=1)
def _tagged(project: Project, version: int) -> dict[str, bool]:
    """Each tagged `table.column` in lower case, and whether a person wrote its tag."""
    written, by_people = tables.written.c, defaultdict[str, bool](bool)
    with_tags = sa.select(written.file, written.name, written.body).where(
        tables.in_version(tables.written, version),
        written.section == "tables",
        written.body.contains('"pii"'),
    )
    existing = {name.lower() for name in project.catalogs.version(version).table_names()}
    with project.state.connect() as connection:
        for file, table, body in connection.execute(with_tags):
            for column, entry in (json.loads(body).get("columns") or {}).items():
                if rank_of(file) > Rank.SCOUTED and (entry or {}).get("pii"):
                    by_people[f"{table}.{column}".lower()] = True
        every = connection.execute(sa.select(tables.pii_tags)).all()
    names = sorted({f"{table}.{column}" for table, column, _ in every if table in existing})
    return {name: by_people[name] for name in names}
