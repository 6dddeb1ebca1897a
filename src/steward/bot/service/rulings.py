"""Saves what a steward's reply in a conversation has settled."""

from typing import TYPE_CHECKING

from steward.audit.entry import Entry
from steward.catalog.findings import Entries
from steward.policy.file import Duty

if TYPE_CHECKING:
    from steward.bot.service.project import Project


class CatalogSettler:
    def __init__(self, project: "Project") -> None:
        self._project = project

    def may_settle(self, subject: str) -> bool:
        is_saved_here = self._project.settings.console.managed != "git"
        return is_saved_here and bool(self._duties(subject) & {Duty.STEWARD, Duty.ADMIN})

    def save(self, who: Entry, entries: Entries) -> int:
        from steward.bot.service.curation import Curator  # it imports the project

        duties = self._duties(who.subject)
        if Duty.ADMIN in duties:
            duties |= {Duty.STEWARD}
        return Curator(self._project, who, duties).save(entries)

    def _duties(self, subject: str) -> frozenset[Duty]:
        person = self._project.policies.resolve(lambda resolver: resolver.person(subject))
        return person.duties if person else frozenset()
