"""Lists of people, groups, channels and roles, and the form for each."""

import re
from collections import Counter
from typing import Any, Literal

from fastapi import APIRouter, Response

from steward.bot.console.gates import Admin, AdminOrReviewer
from steward.bot.console.policy.editing import preview_edit
from steward.bot.console.policy.forms import FORMS, edited, rows_in, values_of
from steward.bot.console.policy.roster import matches, roles_of, roster_of
from steward.bot.console.policy.saving import DRAFT, may_edit
from steward.bot.console.rendering import paged
from steward.bot.console.visit import Visit
from steward.core.documents import parse_yaml
from steward.core.errors import ConfigError
from steward.policy.access import Treatment
from steward.policy.admin.slips import channel_id_problem, is_channel_id
from steward.policy.file import Duty
from steward.policy.subjects import Seat, Subject

router = APIRouter(prefix="/policy")

Kind = Literal["users", "groups", "channels"]
ROLES_OFFERED = 500


@router.get("/people")
def people(visit: AdminOrReviewer, kind: Kind = "users", q: str = "", page: int = 1) -> Response:
    roster = roster_of(visit.project)
    listed = [subject for subject in roster.subjects if f"{subject.kind}s" == kind]
    if kind == "groups":
        listed = [
            Subject("group", name, (Seat(None, g.roles, g.attributes),), duties=frozenset(g.duties))
            for name, g in sorted(roster.policy.groups.items())
        ]
    found = [it for it in listed if not q or matches(q, it.id, *roles_of(it), *it.duties)]
    context = {"kind": kind, "q": q, "found": paged(found, page), "may_edit": may_edit(visit)}
    return visit.page("policy/people.html", is_channel_id=is_channel_id, **context)


@router.get("/roles")
def roles(visit: AdminOrReviewer, q: str = "", page: int = 1) -> Response:
    roster = roster_of(visit.project)
    found = [
        (name, role, tables)
        for name, role in sorted(roster.policy.roles.items())
        for tables in [list(dict.fromkeys(t for grant in role.grants for t in grant.tables))]
        if matches(q, name, role.description, *tables)
    ]
    return visit.page(
        "policy/roles.html",
        q=q,
        found=paged(found, page),
        holders=Counter(name for subject in roster.subjects for name in roles_of(subject)),
        may_edit=may_edit(visit),
    )


@router.get("/people/edit")
def holder_form(visit: AdminOrReviewer, kind: Kind = "users", name: str = "") -> Response:
    return _show(visit, kind, name)


@router.post("/people/edit")
def preview_holder(visit: Admin, kind: Kind = "users") -> Response:
    return _preview(visit, kind)


@router.get("/roles/edit")
def role_form(visit: AdminOrReviewer, name: str = "") -> Response:
    return _show(visit, "roles", name)


@router.post("/roles/edit")
def preview_role(visit: Admin) -> Response:
    return _preview(visit, "roles")


def _show(visit: Visit, kind: str, name: str) -> Response:
    base = visit.project.policies.head().version
    entries = parse_yaml(visit.project.policies.text(base), DRAFT).get(kind) or {}
    key = _key(entries, name)
    own = {"name": name, "base": str(base), "exists": "on" if key in entries else ""}
    return _form(visit, kind, values_of(FORMS[kind], entries.get(key) or {}) | own)


def _preview(visit: Visit, kind: str) -> Response:
    sent = {name: value.strip() for name, value in visit.form.items()}
    sent["duties"] = ", ".join(sorted(visit.form.getlist("duties")))

    def edit(data: dict[Any, Any]) -> None:
        entries = data[kind] = dict(data.get(kind) or {})
        key = _key(entries, visit.field("name"))
        if key in entries and not sent.get("exists"):
            raise ConfigError(f"'{key}' is in the policy already. Open it from the list.")
        if sent.get("delete"):
            entries.pop(key, None)
            return
        if kind == "channels" and key not in entries and not is_channel_id(key):
            raise ConfigError(channel_id_problem(key))
        old = entries.get(key) or {}
        if (new := edited(FORMS[kind], old, sent)) != old or key not in entries:
            entries[key] = new

    try:
        return preview_edit(visit, edit)
    except ConfigError as error:
        return _form(visit, kind, sent, _in_the_forms_words(str(error)))


def _in_the_forms_words(problem: str) -> str:
    """An error counts list items from 0, and the form from 1."""
    problem = problem.replace(f"{DRAFT}: ", "")
    return re.sub(r"\.(grant|deny)s?\.(\d+)\b\.?", lambda m: f", {m[1]} {int(m[2]) + 1} ", problem)


def _key(entries: dict[Any, Any], name: str) -> Any:
    """YAML reads an id such as 1042 as a number."""
    return next((key for key in entries if str(key) == name), name)


def _form(visit: Visit, kind: str, values: dict[str, str], error: str = "") -> Response:
    return visit.page(
        "policy/role.html" if kind == "roles" else "policy/holder.html",
        400 if error else 200,
        error=error,
        kind=kind,
        value=lambda name: values.get(name, ""),
        rows=lambda name, first: list(rows_in(values, name, first)),
        role_names=sorted(roster_of(visit.project).policy.roles)[:ROLES_OFFERED],
        treatments=list(Treatment),
        duties=list(Duty),
        may_edit=may_edit(visit),
    )
