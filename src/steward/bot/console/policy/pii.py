"""Columns tagged as personal data, to confirm or to clear, and adding a tag."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, get_args

import sqlalchemy as sa
from fastapi import APIRouter, HTTPException, Response

from steward.bot.console.gates import Admin, AdminOrReviewer
from steward.bot.console.policy import saving
from steward.bot.console.policy.editing import preview
from steward.bot.console.policy.effects import diff_of, effects_between
from steward.bot.console.policy.roster import matches, policy_at
from steward.bot.console.policy.saving import DRAFT, may_edit
from steward.bot.console.rendering import link, paged
from steward.bot.console.visit import Visit
from steward.bot.service.catalog import annotate
from steward.bot.service.project import Project
from steward.catalog import tables
from steward.catalog.entries import PiiType
from steward.catalog.merge import Rank, rank_of
from steward.catalog.model import ColumnRef
from steward.core.documents import parse_yaml
from steward.core.errors import ConfigError
from steward.policy.access import Treatment
from steward.policy.admin.rewriting import rewritten
from steward.policy.admin.state import PolicyState
from steward.policy.admin.tagging import (
    TaggedDraft,
    column_at,
    columns_with_tag,
    find_column,
    masked_by_annotation,
)
from steward.policy.file import parse_policy
from steward.policy.treatments import default_mask, grant_treatments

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
        can_undo=lambda table, column: masked_by_annotation(
            project.catalogs, ColumnRef(table.name, column.name)
        ),
        counts=Counter(standings.values()),
        base=base,
        kinds=get_args(PiiType),
        may_edit=may_edit(visit),
    )


@router.post("/preview")
def preview_tag(visit: Admin) -> Response:
    project = visit.project
    place, tag = _asked(visit)
    tagged = columns_with_tag(project.catalogs, place, tag)
    text = project.policies.text()
    uncleared = _with_not_pii(text, remove=[str(place)])
    is_cleared = uncleared != text
    draft = uncleared if may_edit(visit) else text
    before = project.policies.state_of(parse_policy(text, DRAFT))
    after = project.policies.state_of(
        parse_policy(draft, DRAFT), catalog=TaggedDraft(project.catalogs, tagged)
    )
    retagged = {heir.table for heir in tagged}
    current = column_at(before.catalog, place)
    return visit.page(
        "policy/tag.html",
        name=str(place),
        tag=tag,
        mask=default_mask(tagged[place]),
        earlier=current.pii if current else (),
        heirs=[str(heir) for heir in tagged if heir != place],
        is_cleared=is_cleared,
        in_clear=list(_roles_in_clear(after, place)),
        effects=effects_between(before, after, diff_of(text, draft), [], retagged),
        may_edit=may_edit(visit),
    )


@router.post("/confirm")
def confirm(visit: Admin) -> Response:
    """A tag never shows more, so it needs no second admin. Taking it off `not_pii` may."""
    project = visit.project
    place, tag = _asked(visit)
    annotate(project, visit.entry(), "column", str(place), {"pii": tag})
    told, page = f"{place} is tagged as {tag}", link("/policy/pii", show="confirmed", q=place)
    base = project.policies.head().version
    text = project.policies.text(base)
    uncleared = _with_not_pii(text, remove=[str(place)])
    if uncleared == text:
        return visit.redirect(page, f"{told}.")
    unmasked = f"{told}, but is not masked: the policy lists it under not_pii."
    if not may_edit(visit):
        raise HTTPException(409, f"{unmasked} The policy is managed in git. Remove it there.")
    try:
        saved = saving.save(visit, uncleared, base, f"{place} is personal data", "console")
    except saving.Outdated as error:
        raise HTTPException(409, f"{unmasked} Someone just changed it. Tag it again.") from error
    if saved.proposal:
        waits = "Taking it off that list now waits for another admin."
        return visit.redirect("/policy/requests", f"{unmasked} {waits}")
    return visit.redirect(page, f"{told}, and is off the not_pii list. {saved.warning}".strip())


@router.post("/clear")
def preview_clearing(visit: Admin) -> Response:
    name = visit.field("column")
    if visit.field("undo"):
        return _preview_not_pii(visit, f"{name} is personal data", remove=[name])
    return _preview_not_pii(visit, f"{name} is not personal data", add=[name])


@router.post("/undo")
def preview_undo(visit: Admin) -> Response:
    """Removing a tag is a change to the policy, so this clears every column that it masked."""
    catalogs = visit.project.catalogs
    place = find_column(catalogs.current(), visit.field("column"))
    masked = [str(column) for column in masked_by_annotation(catalogs, place)]
    if not masked:
        raise ConfigError(f"{place} has a tag that was not added here. Clear the column instead.")
    return _preview_not_pii(visit, f"Undo the tag on {place}", add=masked)


def _asked(visit: Visit) -> tuple[ColumnRef, PiiType]:
    place = find_column(visit.project.catalogs.current(), visit.field("column"))
    for tag in get_args(PiiType):
        if tag == visit.field("pii"):
            return place, tag
    raise ConfigError(f"Choose a tag: one of {', '.join(get_args(PiiType))}.")


def _preview_not_pii(
    visit: Visit, reason: str, add: Sequence[str] = (), remove: Sequence[str] = ()
) -> Response:
    base = visit.number("base")
    text = _with_not_pii(visit.project.policies.text(base), add, remove)
    return preview(visit, text, base, reason)


def _with_not_pii(text: str, add: Sequence[str] = (), remove: Sequence[str] = ()) -> str:
    """Returns the policy with these columns put on its `not_pii` list, or taken off it."""
    listed = list(parse_policy(text, DRAFT).not_pii)
    known, unwanted = ({name.lower() for name in names} for names in (listed, remove))
    names = [name for name in listed if name.lower() not in unwanted]
    names += [name for name in add if name.lower() not in known]
    if names == listed:
        return text
    return rewritten(text, parse_yaml(text, DRAFT) | {"not_pii": names})


def _roles_in_clear(state: PolicyState, place: ColumnRef) -> Iterator[str]:
    """Yields each role with a grant that shows the column in clear, whatever its tags."""
    table = state.catalog.table(place.table)
    assert table is not None
    for role in map(state.resolver.definitions.role, state.policy.roles):
        grants = (role.entry.grants[at - 1] for _, at in role.grants.find(table.name))
        treatments = (grant_treatments(grant, table, set())[place.column] for grant in grants)
        if Treatment.CLEAR in treatments:
            yield role.name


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
