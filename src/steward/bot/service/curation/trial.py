"""A project whose catalog has an edit that is not saved."""

import copy
from dataclasses import replace
from typing import Self

from steward.agent.tasks.answer import Answer, Question
from steward.agent.tasks.task import Task
from steward.bot.service.project import Project
from steward.catalog.snapshot import Snapshot
from steward.catalog.store import CatalogStore
from steward.catalog.unsaved import Unsaved
from steward.core.errors import StewardError


class Trial:
    """Use it in a `with`. Its queries go through a gateway, and are audited as the operator's.

    An answer is its asker's. Show it to anyone else only if `quality.clearance` allows that.
    """

    def __init__(self, project: Project, catalog: Unsaved, operator: str) -> None:
        self.catalog, self._operator = catalog, operator
        self.project = copy.copy(project)  # for a `Grader`, or the gateway
        for part in ("policies", "gateway", "analyst"):
            vars(self.project).pop(part, None)
        self.project.catalogs = _Tried(project.catalogs, catalog)
        uncached = project.settings.scale.model_copy(update={"cache_seconds": 0})
        self.project.settings = project.settings.model_copy(update={"scale": uncached})

    def ask(self, question: Question, task: Task | None = None) -> Answer:
        """Answers the question's text, or else the task. Nothing is learned, kept or scheduled."""
        asked = replace(question, surface="curation", operator=self._operator, rerun=True)
        analyst = self.project.analyst
        return analyst.run(asked, task) if task else analyst.answer(asked)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "gateway" in vars(self.project):
            self.project.gateway.close()


class _Tried(CatalogStore):
    def __init__(self, store: CatalogStore, catalog: Snapshot) -> None:
        super().__init__(store.state, store.dialect)
        self._store, self._catalog = store, catalog

    def current(self) -> Snapshot:
        # A later version may have PII tags that this one lacks.
        if self._store.current().version != self._catalog.version:
            raise StewardError("The catalog changed while this was being tried out. Try again.")
        return self._catalog
