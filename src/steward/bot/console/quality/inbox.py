"""What Steward could not answer, by cause, and the fix for each group."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Response

from steward.bot.console.gates import Steward
from steward.bot.console.rendering import paged
from steward.bot.console.visit import Visit
from steward.bot.service.unanswered.fixing import Fixer
from steward.bot.service.unanswered.inbox import CAUSES, Fix, FixKind, Group, Inbox, NotForThem
from steward.bot.service.unanswered.wording import OUTCOMES, fix_text, meaning_text
from steward.core.errors import ConfigError

PATH = "/quality/inbox"
_TYPED: dict[str, FixKind] = {"synonym": "synonym", "value": "value", "metric": "metric"}

GroupId = Annotated[str, Path(pattern=r"^[0-9a-f]{16}(\.[0-9]{1,4})?$")]

router = APIRouter(prefix=PATH)


@router.get("")
def listing(visit: Steward, cause: str = "", page: int = 1) -> Response:
    groups = _inbox(visit).groups()
    lists = {key: [g for g in groups if key in ("", g.cause)] for key in ("", *CAUSES)}
    return visit.page(
        "quality/inbox.html",
        cause=cause,
        causes=CAUSES,
        counts={key: len(each) for key, each in lists.items()},
        groups=paged(lists.get(cause, []), page, 25),
        fix_text=fix_text,
    )


@router.get("/{group_id}")
def show_group(visit: Steward, group_id: GroupId) -> Response:
    inbox = _inbox(visit)
    group = _group(inbox, group_id)
    return _page(visit, inbox, group, group.fix)


@router.post("/{group_id}")
def fix_group(visit: Steward, group_id: GroupId) -> Response:
    inbox = _inbox(visit)
    group = _group(inbox, group_id)
    fixer, action = Fixer(inbox, group, visit.duties), visit.field("action")
    fix = Fix(_TYPED.get(visit.field("kind"), "none"), *map(visit.field, Fix._fields[1:]))
    try:
        if action == "dismiss":
            inbox.dismiss(group)
            return visit.redirect(PATH, "Those questions have left the inbox.")
        if action == "access":
            numbers = ", ".join(map(str, fixer.request_access())) or "none, as nobody waits"
            return visit.redirect(PATH, f"Requests that wait for a policy admin: {numbers}.")
        if action not in ("try", "save") or fix.kind == "none":
            raise ConfigError("Choose a fix, and what to do with it.")
        fix = fixer.completed(fix)
        if action == "try":
            tried, no_patch = fixer.try_out(fix), fixer.why_no_patch(fix)
            return _page(visit, inbox, group, fix, tried=tried, no_patch=no_patch)
        saved = fixer.save(fix)
    except ConfigError as error:
        return _page(visit, inbox, group, fix, 400, error=str(error))
    if saved.version is None:
        return _page(visit, inbox, group, fix, tried=saved.tried, saved=saved)
    told = "Those who wait get their answers where they asked."
    return visit.redirect(PATH, f"Saved as catalog version {saved.version}. {told}")


def _inbox(visit: Visit) -> Inbox:
    try:
        return Inbox(visit.conversations, visit.entry(), is_operator=False)
    except NotForThem as error:
        raise HTTPException(403, str(error)) from None


def _group(inbox: Inbox, group_id: str) -> Group:
    try:
        return inbox.group(group_id)
    except ConfigError:
        raise HTTPException(404, "These questions are not in the inbox, or no longer.") from None


def _page(
    visit: Visit, inbox: Inbox, group: Group, fix: Fix, status: int = 200, **more: Any
) -> Response:
    view = inbox.names.view
    return visit.page(
        "quality/inbox_group.html",
        status,
        group=group,
        fix=fix,
        causes=CAUSES,
        outcomes=OUTCOMES,
        fix_text=fix_text,
        meaning_text=meaning_text,
        cases=paged(group.cases, 1, 50),
        metrics=[metric.name for metric in view.metrics() if not metric.hidden],
        dimensions=[dimension.name for dimension in view.dimensions()],
        **{"tried": None, "saved": None, "no_patch": "", **more},
    )
