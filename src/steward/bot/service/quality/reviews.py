"""A steward's review of what one person taught: try it on the golden questions, then decide."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from steward.agent.memory.lessons import Memory
from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.bot.service.quality.case_files import promoted_file, proposed_file
from steward.bot.service.quality.proposals import Proposals, Trial
from steward.bot.service.quality.tables import memory_reviews
from steward.catalog.documents import document_id
from steward.core.errors import ConfigError
from steward.core.state import exclusive

_REVIEW = memory_reviews.c


class Reviews:
    """`by` says who the steward is. The caller checks that they may see the memory."""

    def __init__(self, project: Project, by: Entry) -> None:
        self._project, self._by = project, by
        self._store = project.analyst.memory
        self.proposals = Proposals(project, by)

    def staged(self) -> list[tuple[Memory, str]]:
        """Each with its stage, but for thumbs-ups that cannot be reused."""
        declined = self._declined()
        return [
            (memory, stage)
            for memory in self._store.every()
            for stage in [self._stage(memory, declined)]
            if memory.lesson.kind != "example" or memory.lesson.is_reusable or stage != "personal"
        ]

    def stage(self, memory: Memory) -> str:
        """As a proposal's, or `declined` if a steward declined or withdrew it."""
        return self._stage(memory, self._declined())

    def last_trial(self, memory_id: int) -> Trial | None:
        with self._project.state.connect() as connection:
            sealed = connection.scalar(sa.select(_REVIEW.sealed).filter_by(memory_id=memory_id))
        return self._project.sealer.open(Trial, sealed) if sealed else None

    def try_out(self, memory: Memory) -> Trial:
        trial = self.proposals.trial(memory, self.proposals.own_cases(memory))
        self._save(memory.id, sealed=self._project.sealer.seal(trial))
        return trial

    def approve(self, memory: Memory, share: int, reason: str = "") -> bool:
        """False if a case got worse and no reason is given: a correction can outdate a case."""
        for obstacle in self.proposals.obstacles(memory):
            raise ConfigError(obstacle)
        trial = self.try_out(memory)
        if any(case.now.verdict == "leak" for case in trial.cases):
            raise ConfigError("A golden question reads a column that it must not. Fix that first.")
        if trial.objects and not reason:
            return False
        if trial.objects:
            self._record("overrule", memory, reason)
        self._store.approve(memory.id, self._by, share)
        self._save(memory.id, declined=False)
        with suppress(OSError):  # there may be no file
            proposed_file(self._project, memory.id).replace(promoted_file(self._project, memory.id))
        return True

    def decline(self, memory: Memory) -> None:
        """It still applies for its owner. A document's rule has none, so it is forgotten."""
        if document_id(memory.owner) is not None:
            self._store.forget(memory.id, self._by)
            return
        if memory.approved_by:
            self.proposals.roll_back(memory.id)
        self._save(memory.id, declined=True)
        self._record("decline", memory)

    def _stage(self, memory: Memory, declined: set[int]) -> str:
        is_declined = memory.id in declined and not memory.approved_by
        return "declined" if is_declined else self.proposals.stage(memory)

    def _declined(self) -> set[int]:
        with self._project.state.connect() as connection:
            return set(connection.scalars(sa.select(_REVIEW.memory_id).where(_REVIEW.declined)))

    def _record(self, action: str, memory: Memory, note: str = "") -> None:
        details = {"action": action, "memory": memory.id}
        entry = replace(self._by, kind="memory_change", details=details, note=note)
        self._project.audit.append(entry)

    def _save(self, memory_id: int, **values: Any) -> None:
        with exclusive(self._project.state, "memory_reviews") as connection:
            change = memory_reviews.update().filter_by(memory_id=memory_id).values(values)
            if not connection.execute(change).rowcount:
                row = {"memory_id": memory_id, "declined": False} | values
                connection.execute(memory_reviews.insert(), row)
