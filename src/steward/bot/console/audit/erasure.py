"""Erasure is for policy admins, who cannot read the log: nobody both reviews and removes."""

from dataclasses import replace

from fastapi import APIRouter, Response

from steward.audit.erasure import erase
from steward.audit.finder import searching
from steward.audit.search import Filter
from steward.bot.console.audit.asking import by_viewer
from steward.bot.console.gates import Admin
from steward.bot.console.visit import Visit
from steward.bot.service.compliance.reading import filter_of
from steward.core.errors import ConfigError

LONGEST_REASON = 500

router = APIRouter(prefix="/audit/erase")


@router.get("")
def form(visit: Admin) -> Response:
    return visit.page("audit/erase.html")


@router.post("")
def erase_text(visit: Admin) -> Response:
    log = visit.project.audit
    try:
        wanted = _wanted(visit)
        if not visit.field("confirmed"):
            with searching(log, by_viewer(visit, of="erasure"), wanted) as finder:
                if count := len(finder.matches(wanted)):
                    return visit.page("audit/erase.html", count=count)
            raise ConfigError("No record matches. Check the spelling.")
    except ConfigError as error:
        return visit.page("audit/erase.html", 400, error=str(error))
    count = erase(log, wanted, replace(by_viewer(visit), note=visit.field("reason")))
    told = f"Erased the personal text of {count:,} record{'' if count == 1 else 's'}."
    return visit.redirect("/audit/erase", told)


def _wanted(visit: Visit) -> Filter:
    user, number = visit.field("user"), visit.field("record")
    if bool(user) == bool(number):
        raise ConfigError("Give either a person or a record's number.")
    if not 0 < len(visit.field("reason")) <= LONGEST_REASON:
        raise ConfigError(f"Give a reason, in at most {LONGEST_REASON} characters.")
    if user:
        wanted = filter_of(visit.project, user, None, None)
        owners = [user, wanted.alias or user]
    elif number.isascii() and number.isdigit() and len(number) < 19:
        wanted = Filter(first_id=int(number), last_id=int(number))
        owners = [record.subject for record in visit.project.audit.stream(wanted)]
    else:
        raise ConfigError(f"{number[:40]!r} is not a record's number.")
    known = (visit.project.policies.identify(owner) or owner for owner in owners)
    if visit.person.lower() in map(str.lower, (*owners, *known)):
        raise ConfigError("You cannot erase your own records. Ask another admin.")
    return wanted
