"""Whether someone may see what was said to, or by, another person. A duty gives no data access."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from steward.agent.memory.lessons import Memory
from steward.agent.saved.recipe.store import SavedRecipe
from steward.bot.service.history import History, behind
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
        self._history = History(project)
        self._own = self._access_of(viewer)
        self._everything = project.policies.system_access(SystemSubject("catalog"), None)

    def sees_turn(self, turn: Turn) -> bool:
        """Its question, answer and steps, but not its prompts."""
        # The sources of an answer with figures account for the words of its question.
        is_accounted = turn.asker == self.viewer or bool(turn.answer.evidence)
        is_seen = self._own is not None and self._history.may_see(self._own, turn, with_trace=True)
        return is_seen and (is_accounted or self.may_read(turn.question))

    def sees_message(self, turn: Turn) -> bool:
        """Its words, where the answer's sources need not account for them, as in a correction."""
        return self.sees_turn(turn) and (turn.asker == self.viewer or self.may_read(turn.question))

    def sees_prompts(self, turn: Turn) -> bool:
        """They hold the asker's own memories and thread, whatever those name."""
        return turn.asker == self.viewer and self.sees_turn(turn)

    def sees_grade(self, grade: Grade) -> bool:
        sources = behind(grade.trace, self._everything, grade.sources or {})
        # An older run did not keep what its expected rows were read from.
        if grade.sources is None:
            tables = self._everything.catalog.table_names()
            return self.sees(self._whole(tables)) and self.sees(sources)
        return self.sees(sources) and self.may_read(grade.question)

    def sees_memory(self, memory: Memory) -> bool:
        return self.sees(memory.lesson.sources) and self.may_read(memory.text)

    def sees_recipe(self, recipe: SavedRecipe) -> bool:
        spec = recipe.spec
        words = [spec.name, spec.description, *spec.parameters]
        words += (text for step in spec.steps for text in (*step.ask, *step.choices.values()))
        return self.sees(recipe.sources) and self.may_read(*words)

    def sees(self, sources: Sources) -> bool:
        """Whether they see every row and value of these sources."""
        own = self._own
        if own is None or not reads_all(own, sources):
            return False
        tables = {name: columns for name, columns in sources.items() if document_id(name) is None}
        return may_post(self._everything, own, tables)

    def may_read(self, *texts: str) -> bool:
        """People's words can name a table, column or value beyond their sources."""
        if self._own is None:
            return False
        disclosure = Disclosure(self._own.catalog, CatalogView(self._own.catalog, self._own))
        return all(disclosure.whole([text]) for text in texts if text)

    def _whole(self, names: Iterable[str]) -> Sources:
        tables = {name: self._everything.catalog.table(name) for name in names}
        return {name: [c.name for c in t.columns] if t else [] for name, t in tables.items()}

    def _access_of(self, person: str) -> Access | None:
        with suppress(Refused):
            return self._policies.access(person)
        return None
