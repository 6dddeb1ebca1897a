"""Erasure is for policy admins. They see counts, never the words, and cannot erase their own."""

from dataclasses import replace

from fastapi import APIRouter, Response

from steward.bot.console.audit.asking import by_viewer
from steward.bot.console.gates import Admin
from steward.bot.console.visit import Visit
from steward.bot.service.erasure import (
    People,
    Person,
    Plan,
    Target,
    carry_out,
    is_unfinished,
    plan_erasure,
)
from steward.bot.service.quality.clearance import Clearance
from steward.catalog.documents import source_name
from steward.catalog.documents.store import DocumentStore
from steward.core.errors import ConfigError
from steward.policy.file import Duty
from steward.policy.request import SystemSubject

LONGEST_FIELD = 500
CHOICES = ("user", "answer", "record", "text")

router = APIRouter(prefix="/audit/erase")


@router.get("")
def form(visit: Admin) -> Response:
    return visit.page("audit/erase.html", is_unfinished=is_unfinished(visit.project))


@router.post("")
def erase(visit: Admin) -> Response:
    project, people = visit.project, People(visit.project.state)
    try:
        target = _target(visit, people)
        project.audit.append(by_viewer(visit, of="erasure"))
        plan = plan_erasure(project, target)
        _refuse_own(people.called(visit.person), plan)
        if not visit.field("confirmed"):
            if not (plan.counts or is_unfinished(project)):
                raise ConfigError(" ".join(["Nothing matches. Check the spelling.", *plan.notes]))
            return visit.page("audit/erase.html", plan=plan)
    except ConfigError as error:
        return visit.page("audit/erase.html", 400, error=str(error))
    if problems := carry_out(project, plan, replace(by_viewer(visit), note=visit.field("reason"))):
        told = " ".join(["The erasure is not complete.", *problems])
        return visit.page("audit/erase.html", plan=plan_erasure(project, target), error=told)
    return visit.redirect("/audit/erase", f"Erased {'; '.join(plan.lines()) or 'nothing more'}.")


def _target(visit: Visit, people: People) -> Target:
    given = {name: visit.field(name) for name in CHOICES if visit.field(name)}
    if len(given) != 1:
        raise ConfigError("Give one of a person, an answer's id, a record's number or a text.")
    if not 0 < len(visit.field("reason")) <= LONGEST_FIELD:
        raise ConfigError(f"Give a reason, in at most {LONGEST_FIELD} characters.")
    [(name, value)] = given.items()
    if len(value) > LONGEST_FIELD:
        raise ConfigError(f"Say what to erase in at most {LONGEST_FIELD} characters.")
    if name == "user":
        return Target(person=people.called(value))
    if name == "answer":
        return Target(answer=value)
    if name == "text":
        if not _may_read_everything(visit):
            raise ConfigError(
                "The counts for a text would tell you what other people asked and were shown. "
                "That takes the reviewer duty, and every table and document in full. Ask an "
                "operator to run `steward audit erase --containing`."
            )
        return Target(text=value)
    if not (value.isascii() and value.isdigit() and len(value) < 19 and int(value)):
        raise ConfigError(f"{value[:40]!r} is not a record's number.")
    return Target(record=int(value))


def _may_read_everything(visit: Visit) -> bool:
    """Whether a search of the log, the stored answers and the documents tells them nothing new."""
    if Duty.REVIEWER not in visit.duties:
        return False
    project = visit.project
    catalog = project.policies.system_access(SystemSubject("catalog"), None).catalog
    sources = {source_name(each.id): [""] for each in DocumentStore(project.state).every()}
    for table in filter(None, map(catalog.table, catalog.table_names())):
        sources[table.name] = [column.name for column in table.columns]
    return Clearance(project, visit.person).sees(sources)


def _refuse_own(me: Person, plan: Plan) -> None:
    authors = [*plan.authors, *(plan.target.person.ids if plan.target.person else ())]
    if any(author in me for author in authors):
        raise ConfigError("You cannot erase your own records. Ask another admin.")
