"""Real answers, for someone who looks into them. Each look is audited."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from steward.agent.evals.inspector import Fault, Hindsight, inspect
from steward.agent.memory.lessons import Lesson, Memory
from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.bot.service.quality.grading import Grade
from steward.bot.service.quality.online import has_signal
from steward.bot.service.quality.runs import RunStore
from steward.bot.service.tables import answers, outcomes
from steward.bot.service.turns import Turn, TurnStore
from steward.core.errors import ConfigError

MAX_ANSWERS_READ = 5_000
MAX_ANSWERS_TO_CORRECTION = 200  # of its asker's, between an answer and what corrects it
_OUTCOME = outcomes.c


class Reception(NamedTuple):
    """What people made of an answer."""

    ratings: list[tuple[str, str]]  # each person, and `right` or `wrong`
    corrections: list[Turn]
    memories: list[Memory]  # that were learned from it
    fault: Fault | None  # if it was marked wrong, or was no answer


class Traffic:
    def __init__(self, project: Project, reader: Entry) -> None:
        self._project, self._reader = project, reader
        self._turns = TurnStore(project.state, project.sealer)

    def turn(self, answer_id: str) -> Turn:
        turn = self._turns.get(answer_id)
        if turn is None:
            raise ConfigError(f"No answer has the id '{answer_id}', or it is past chat.keep_days.")
        self._record("answer", answer_id)
        return turn

    def reception(self, turn: Turn) -> Reception:
        answer, marks = turn.answer, {"up": "right", "down": "wrong", "correction": "wrong"}
        signals = self._turns.signals(answer.id)
        ratings = sorted({(person, marks[signal]) for person, signal in signals if signal in marks})
        corrections = self._turns.corrections(turn, MAX_ANSWERS_TO_CORRECTION)
        kept = self._project.analyst.memory.every(turn.asker)
        kept = [m for m in kept if m.lesson.about == answer.id and m.lesson.kind != "example"]
        is_wrong = corrections or any(rating == "wrong" for _, rating in ratings)
        fault = inspect(answer, Hindsight(lessons=[memory.lesson for memory in kept]))
        is_bad = is_wrong or answer.status != "answered"
        return Reception(ratings, corrections, kept, fault if is_bad else None)

    def grade(self, answer_id: str, run: int) -> Grade:
        for grade in RunStore(self._project).get(run).grades:
            if grade.answer_id == answer_id:
                self._record("answer", answer_id)
                return grade
        raise ConfigError(f"Run {run} has no answer with the id '{answer_id}'.")

    def bad_cases(self, since: datetime) -> list[tuple[Turn, Fault]]:
        """Those that failed, were marked wrong, or were corrected."""
        lessons: dict[str, list[Lesson]] = defaultdict(list)
        for memory in self._project.analyst.memory.every():
            lessons[memory.lesson.about].append(memory.lesson)
        is_bad = (_OUTCOME.status == "failed") | has_signal("down", "correction")
        return [
            (turn, inspect(turn.answer, Hindsight(lessons=lessons[turn.answer.id])))
            for turn in self._read("bad_cases", _OUTCOME.created_at >= since, is_bad)
        ]

    def sample(self, since: datetime, size: int) -> list[Turn]:
        """Of answers that nobody has rated."""
        conditions = (_OUTCOME.status == "answered", ~has_signal("up", "down", "correction"))
        turns = self._read("sample", _OUTCOME.created_at >= since, *conditions)
        fit = [turn for turn in turns if turn.answer.evidence and turn.answer.route != "sql"]
        return random.sample(fit, min(size, len(fit)))

    def uses(self, since: datetime) -> dict[int, list[bool]]:
        """For each memory, whether each answer that applied it was marked wrong."""
        # Not from the outcomes, which leave out digests and the answer redone after a correction.
        marked = has_signal("down", "correction", answer_id=answers.c.id)
        recent = sa.select(answers.c.id, marked).where(answers.c.created_at >= since)
        newest = recent.order_by(answers.c.created_at.desc()).limit(MAX_ANSWERS_READ)
        self._record("uses")
        with self._project.state.connect() as connection:
            wrong = {
                answer_id: bool(is_wrong) for answer_id, is_wrong in connection.execute(newest)
            }
        found: dict[int, list[bool]] = defaultdict(list)
        for turn in filter(None, map(self._turns.get, wrong)):
            for memory_id in turn.answer.trace.memories if turn.answer.trace else ():
                found[memory_id].append(wrong[turn.answer.id])
        return found

    def _read(self, why: str, *conditions: sa.ColumnElement[bool]) -> Iterator[Turn]:
        self._record(why)
        return filter(None, map(self._turns.get, self._ids(*conditions)))

    def _ids(self, *conditions: sa.ColumnElement[bool]) -> list[str]:
        query = sa.select(_OUTCOME.answer_id).where(*conditions).limit(MAX_ANSWERS_READ)
        with self._project.state.connect() as connection:
            return list(connection.scalars(query.order_by(_OUTCOME.created_at.desc())))

    def _record(self, why: str, answer_id: str = "") -> None:
        entry = replace(self._reader, kind="trace_read", answer_id=answer_id, details={"read": why})
        self._project.audit.append(entry)
