"""The way of every edit: a draft of the whole text, its preview, and then saving it."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Response

from steward.bot.console.gates import Admin, AdminOrReviewer
from steward.bot.console.policy import saving
from steward.bot.console.policy.effects import effects_of
from steward.bot.console.policy.saving import DRAFT, may_edit, require_editable
from steward.bot.console.visit import Visit
from steward.core.documents import parse_yaml
from steward.core.errors import ConfigError
from steward.policy.admin.merging import merged_text
from steward.policy.admin.rewriting import rewritten
from steward.policy.file import parse_policy

router = APIRouter(prefix="/policy")


@router.get("/yaml")
def editor(visit: AdminOrReviewer) -> Response:
    version = visit.project.policies.head().version
    return _editor(visit, visit.project.policies.text(version), version)


@router.post("/yaml")
def preview_text(visit: Admin) -> Response:
    text, base = visit.form.get("text", ""), visit.number("base")
    try:
        return preview(visit, text, base, visit.field("reason"))
    except ConfigError as error:
        return _editor(visit, text, base, str(error))


@router.post("/save")
def save(visit: Admin) -> Response:
    require_editable(visit)
    text, base, reason = visit.form.get("text", ""), visit.number("base"), visit.field("reason")
    try:
        replaced = (
            saving.find(visit.project, visit.number("replaces"))
            if visit.field("replaces")
            else None
        )
        saved = saving.save(visit, text, base, reason, "console", replaced)
    except saving.Outdated:
        return preview_text(visit)
    except ConfigError as error:
        return _editor(visit, text, base, str(error))
    if saved.proposal:
        return visit.redirect("/policy/requests", "The change now waits for another admin.")
    return announce(visit, saved)


def announce(visit: Visit, saved: saving.Saved) -> Response:
    told = f"Version {saved.version} is active. {saved.warning}".strip()
    return visit.redirect("/policy/history", told)


def preview_edit(
    visit: Visit, edit: Callable[[dict[Any, Any]], None], reason: str = ""
) -> Response:
    """`edit` changes the parsed YAML of the version that the form was made from."""
    base = visit.number("base")
    text = visit.project.policies.text(base)
    data = parse_yaml(text, DRAFT)
    edit(data)
    return preview(visit, rewritten(text, data), base, reason)


def preview(
    visit: Visit, text: str, base: int, reason: str = "", replaces: int | None = None
) -> Response:
    """If others have saved since `base`, the draft is first put on top of their changes.

    `replaces` is the waiting change that the draft was made from.
    """
    require_editable(visit)
    store = visit.project.policies
    active = store.head().version
    clashes: list[str] = []
    if base != active:
        parse_policy(text, DRAFT)
        text, clashes = merged_text(store.text(base), text, store.text(active))
    policy = visit.project.policies.checked(text, DRAFT)
    return visit.page(
        "policy/preview.html",
        409 if clashes else 200,
        text=text,
        base=active,
        reason=reason,
        effects=effects_of(visit.project, active, text, policy),
        others=sorted({v.author for v in store.history()[base:active]}) if base != active else [],
        clashes=clashes,
        replaces=replaces or visit.field("replaces"),
    )


def _editor(visit: Visit, text: str, base: int, error: str = "") -> Response:
    context = {"text": text, "base": base, "error": error, "may_edit": may_edit(visit)}
    return visit.page("policy/yaml.html", 400 if error else 200, **context)
