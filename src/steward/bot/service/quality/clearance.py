"""Whether someone may see what was said to, or by, another person. A duty gives no data access."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from steward.agent.analyses.recipe.store import SavedRecipe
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
        # The sources of an answer with figures account for the words of its question.
        is_accounted = turn.asker == self.viewer or bool(turn.answer.evidence)
        is_seen = self.sees(sources, self._asker_as_then(turn))
        return is_seen and (is_accounted or self.may_read(turn.question))

    def sees_prompts(self, turn: Turn) -> bool:
        """They hold the asker's own memories and thread, whatever those name."""
        is_own = turn.asker == self.viewer and self._asker_as_then(turn) is not None
        return is_own and self.sees_turn(turn)

    def sees_grade(self, grade: Grade) -> bool:
        # An older run did not keep what its expected rows were read from.
        if grade.sources is None:
            tables = self._everything.catalog.table_names()
            return self.sees(self._whole(tables)) and self.sees(self._behind(grade.trace, {}))
        return self.sees(self._behind(grade.trace, grade.sources)) and self.may_read(grade.question)

    def sees_memory(self, memory: Memory) -> bool:
        return self.sees(memory.lesson.sources) and self.may_read(memory.text)

    def sees_recipe(self, recipe: SavedRecipe) -> bool:
        spec = recipe.spec
        words = [spec.name, spec.description, *spec.parameters]
        words += (text for step in spec.steps for text in (*step.ask, *step.choices.values()))
        return self.sees(recipe.sources) and self.may_read(*words)

    def sees(self, sources: Sources, asker: Access | None = None) -> bool:
        """They must see all that the asker saw. With no asker, every row and value."""
        own = self._own
        if own is None or not reads_all(own, sources):
            return False
        tables = {name: columns for name, columns in sources.items() if document_id(name) is None}
        return any(may_post(access, own, tables) for access in (asker, self._everything) if access)

    def may_read(self, *texts: str) -> bool:
        """People's words can name a table, column or value beyond their sources."""
        if self._own is None:
            return False
        disclosure = Disclosure(self._own.catalog, CatalogView(self._own.catalog, self._own))
        return all(disclosure.whole([text]) for text in texts if text)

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
