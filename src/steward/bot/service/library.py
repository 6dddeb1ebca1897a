"""Adds and removes documents, sets who reads them, and has their rules proposed."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from steward.agent.memory.lessons import Memory
from steward.agent.memory.store import MemoryStore
from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.catalog.documents import Passage, source_name
from steward.catalog.documents.source import PassageSource
from steward.catalog.documents.store import DocumentStore, Stored
from steward.policy.documents.lists import AccessLists


class Rule(NamedTuple):
    memory: Memory
    citation: str

    def __str__(self) -> str:
        return f"{self.memory.text}. From {self.citation}: “{self.memory.lesson.quote}”"


class Library:
    """For operators: it checks nobody's access."""

    def __init__(self, project: Project, actor: Entry) -> None:
        self.project, self._actor = project, actor
        self.store = DocumentStore(project.state)
        self.lists = AccessLists(project.policies)
        self._memory = MemoryStore(project.state, project.audit)

    def put(self, origin: str, title: str, digest: str, passages: Sequence[Passage]) -> int:
        with self.project.state.begin() as connection:
            document = self.store.put(connection, origin, title, digest, passages)
            self._record(connection, document, action="read", passages=len(passages), note=origin)
        return document

    def share(self, documents: Collection[int], readers: Collection[str]) -> None:
        """`readers` have been through `lists.checked`."""
        self.lists.replace(documents, readers, self._actor)

    def remove(self, document: Stored) -> None:
        self.share([document.id], ())
        for memory in self._memory.every(source_name(document.id)):
            self._memory.forget(memory.id, self._actor)
        with self.project.state.begin() as connection:
            self.store.remove(connection, document.id)
            self._record(connection, document.id, action="remove", note=document.origin)

    def index(self, progress: Callable[[int, int], None] = lambda done, total: None) -> str:
        """Returns a warning, or nothing."""
        return self.project.search.prepare(PassageSource(self.store), progress).warning

    def read_rules(self, documents: Collection[Stored]) -> tuple[list[Rule], list[Memory]]:
        """Those that are newly proposed, and those withdrawn because their sentence is gone."""
        version = self.project.catalogs.current().version
        due = [document for document in documents if document.rules_catalog != version]
        if not (due and version):
            return [], []
        from steward.agent.memory.document_rules import propose

        queries, new, gone = self.project.analyst.own_queries("ingest"), [], []
        for document in due:
            for memory in self._memory.every(source_name(document.id)):
                if not self.store.holding(document.id, memory.lesson.quote):
                    self._memory.forget(memory.id, self._actor)
                    gone.append(memory)
            new += self._cited(document, propose(queries, self._memory, document))
        return new, gone

    def rules(self, document: Stored) -> list[Rule]:
        return self._cited(document, self._memory.every(source_name(document.id)))

    def _cited(self, document: Stored, memories: Sequence[Memory]) -> list[Rule]:
        from steward.agent.documents.citing import citation

        found = ((m, self.store.holding(document.id, m.lesson.quote)) for m in memories)
        return [Rule(memory, citation(excerpt, "en")) for memory, excerpt in found if excerpt]

    def _record(self, connection: sa.Connection, document: int, note: str, **more: object) -> None:
        reads = {source_name(document): ()}
        entry = replace(self._actor, kind="document_change", reads=reads, details=more, note=note)
        self.project.audit.append(entry, connection)
