"""Saying that a change in a table's data is meant."""

from fastapi import APIRouter, Response

from steward.bot.console.gates import Steward
from steward.bot.console.knowledge.seen import Seen
from steward.bot.console.rendering import link
from steward.bot.service.drift import accept
from steward.core.errors import ConfigError

router = APIRouter(prefix="/knowledge")


@router.post("/drift")
def accept_drift(visit: Steward) -> Response:
    seen = Seen(visit)
    table = seen.entry("table", visit.field("table"))
    back = link("/knowledge/table", name=table.name)
    try:
        accept(visit.project, visit.entry(), table.name, seen.access)
    except ConfigError as error:
        return visit.redirect(back, str(error))
    return visit.redirect(back, f"The change in {table.name} is taken as meant.")
