"""Whether someone may see what was said to, or by, another person. A duty gives no data access."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from steward.agent.memory.lessons import Memory
from steward.agent.trace import Trace
from steward.bot.service.project import Project
from steward.bot.service.quality.grading import Grade
from steward.bot.service.turns import Turn
from steward.catalog.disclosure import Disclosure
from steward.catalog.documents import document_id
from steward.catalog.view import CatalogView
from steward.policy.access import Access
from steward.policy.audience import may_post
from steward.policy.documents.readers import reads_all
from steward.policy.request import Refused, SystemSubject

Sources = Mapping[str, Iterable[str]]


class Clearance:
    def __init__(self, project: Project, viewer: str) -> None:
        project.policies.pause.check()
        self._policies, self.viewer = project.policies, viewer
        self._own = self._access_of(viewer)
        self._everything = project.policies.system_access(SystemSubject("catalog"), None)

    def sees_turn(self, turn: Turn) -> bool:
        """Its question, answer and steps, but not its prompts."""
        sources = self._behind(turn.answer.trace or Trace(), turn.answer.sources)
        return self.sees(sources, self._asker_as_then(turn), turn.question)

    def sees_prompts(self, turn: Turn) -> bool:
        """They hold the asker's own memories and thread, whatever those name."""
        is_own = turn.asker == self.viewer and self._asker_as_then(turn) is not None
        return is_own and self.sees_turn(turn)

    def sees_grade(self, grade: Grade) -> bool:
        # An older run did not keep what its expected rows were read from.
        if grade.sources is None:
            tables = self._everything.catalog.table_names()
            return self.sees(self._whole(tables)) and self.sees(self._behind(grade.trace, {}))
        return self.sees(self._behind(grade.trace, grade.sources), text=grade.question)

    def sees_memory(self, memory: Memory) -> bool:
        return self.sees(memory.lesson.sources, text=memory.text)

    def sees(self, sources: Sources, asker: Access | None = None, text: str = "") -> bool:
        """They must see all that the asker saw. With no asker, every row and value."""
        own = self._own
        if own is None or not reads_all(own, sources):
            return False
        tables = {name: columns for name, columns in sources.items() if document_id(name) is None}
        if tables or not text or (asker and asker.subject == self.viewer):
            return any(may_post(a, own, tables) for a in (asker, self._everything) if a)
        # Nothing says what it is about, so it must name nothing that is hidden from them.
        return bool(Disclosure(own.catalog, CatalogView(own.catalog, own)).whole([text]))

    def _behind(self, trace: Trace, cited: Sources) -> Sources:
        """A model may repeat anything that it was told of a table, so all its columns count."""
        found = {name: set(columns) for name, columns in cited.items()}
        for step in trace.steps:
            told = step.detail if step.kind == "context" else {}
            for part in (
                step.detail.get("reads", {}),
                self._whole(told.get("tables", ())),
                dict.fromkeys(told.get("documents", ()), ()),
            ):
                for name, columns in part.items():
                    found.setdefault(name, set()).update(columns)
        return found

    def _whole(self, names: Iterable[str]) -> Sources:
        tables = {name: self._everything.catalog.table(name) for name in names}
        return {name: [c.name for c in t.columns] if t else [] for name, t in tables.items()}

    def _asker_as_then(self, turn: Turn) -> Access | None:
        access = self._access_of(turn.asker)
        return access if access and access.fingerprint == turn.fingerprint else None

    def _access_of(self, person: str) -> Access | None:
        with suppress(Refused):
            return self._policies.access(person)
        return None
