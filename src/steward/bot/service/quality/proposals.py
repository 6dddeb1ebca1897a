"""The way from one person's memory to everyone's: a golden case, checks, approval, rollback."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from steward.agent.evals.cases import Case, read_cases
from steward.agent.memory.lessons import Memory
from steward.agent.memory.validity import conflicts, staleness
from steward.agent.tasks.answer import Answer, Question
from steward.agent.tasks.thread import Context
from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.bot.service.quality.case_files import promoted_file, proposed_file
from steward.bot.service.quality.grading import Grade, Grader, Verdict
from steward.bot.service.quality.traffic import Traffic
from steward.catalog.documents import documents_in
from steward.catalog.terms import Fit
from steward.catalog.words import name_key, value_key
from steward.core.errors import ConfigError, StewardError

# What a memory of each kind changes once everyone has it.
CHANGES = {"name": "catalog", "rule": "catalog", "example": "recipe", "note": "prompt"}


class Tried(BaseModel):
    now: Grade
    was: Verdict | None  # without the change; asked only if the case fails with it
    is_own: bool

    @property
    def is_old(self) -> bool:
        return self.was == self.now.verdict

    @property
    def objects(self) -> bool:
        """A case that fails without the change too is not the change's fault, unless it leaks."""
        return self.now.verdict == "leak" or (self.now.verdict != "right" and not self.is_old)


class Trial(BaseModel):
    at: datetime
    remarks: list[str]  # objections that no case shows
    cases: list[Tried]

    @property
    def objects(self) -> bool:
        return bool(self.remarks) or any(case.objects for case in self.cases)


class Proposals:
    """A proposal is a memory that its owner proposed, or with a golden case in `evals/proposed`."""

    def __init__(self, project: Project, by: Entry) -> None:
        self._project, self._by = project, by
        self._operator = by.operator if by.surface == "cli" else by.subject
        self._store, self._traffic = project.analyst.memory, Traffic(project, by)
        self._folder = project.root / "evals"

    def stage(self, memory: Memory) -> str:
        if memory.approved_by:
            return "everyone" if memory.share == 100 else f"canary {memory.share}%"
        is_proposed = memory.lesson.proposed or self._proposed(memory.id).exists()
        return "proposed" if is_proposed else "personal"

    def confirm(self, answer_id: str) -> int:
        """Keeps a sampled answer as an example, as its asker's thumbs-up would."""
        turn = self._traffic.turn(answer_id)
        question = Question("", turn.asker, "curation", self._operator, today=turn.today)
        trace = self._project.analyst.feedback(question, turn.answer, up=True).trace
        if not (trace and trace.learned):
            raise ConfigError(
                f"Answer {answer_id} cannot be an example: {_why_unfit(turn.answer)}."
            )
        return trace.learned[0]

    def propose(self, memory_id: int) -> Path:
        case, path = self._case_of(self._store.get(memory_id)), self._proposed(memory_id)
        if case is None:
            raise ConfigError(
                f"Memory {memory_id} was not taught on an answer that can be a golden case. "
                f"Write one in {path}."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump([case], allow_unicode=True, sort_keys=False), "utf-8")
        return path

    def own_cases(self, memory: Memory) -> list[Case]:
        """From its file, else from the answer that it was taught on, if that is still kept."""
        for path in filter(Path.exists, self._files(memory.id)):
            return read_cases(path)
        try:
            case = self._case_of(memory)
        except ConfigError:
            return []
        is_askable = case and self._project.policies.identify(memory.owner)
        return [Case.model_validate(case)] if is_askable else []

    def trial(self, memory: Memory, own: list[Case]) -> Trial:
        files = sorted(set(self._folder.glob("*.y*ml")) - set(self._files(memory.id)))
        held_out = [case for path in files for case in read_cases(path)]
        without = Grader(self._project, self._operator)
        within = Grader(self._project, self._operator, trial=(memory.id,))
        tried = []
        for case in [*own, *held_out]:
            now = within.grade(case)
            is_compared = now.verdict != "right" and case not in own and not memory.approved_by
            was = without.grade(case).verdict if is_compared else None
            tried.append(Tried(now=now, was=was, is_own=case in own))
        return Trial(at=datetime.now(UTC), remarks=self._audited(memory, held_out), cases=tried)

    def obstacles(self, memory: Memory) -> Iterator[str]:
        """Objections that no reason can overrule."""
        for other in conflicts(memory, self._store.every()):
            yield f"It contradicts memory {other.id}, which is shared."
        if why := staleness(self._project.catalogs.current(), memory.lesson):
            yield f"It is stale: {why}."

    def objections(self, memory_id: int) -> list[str]:
        """Empty if it may be promoted."""
        memory, own = self._store.get(memory_id), read_cases(self._case_file(memory_id))
        trial = self.trial(memory, own)
        if all(case.is_own for case in trial.cases):
            return [f"There are no held-out cases. Put golden questions in {self._folder}."]
        return [*self.obstacles(memory), *trial.remarks] + [
            f"{'With or without it' if case.is_old else 'With it'}, '{case.now.question}' fails "
            f"({case.now.verdict}): {case.now.detail}"
            for case in trial.cases
            if case.objects
        ]

    def promote(self, memory_id: int, approver: str, share: int) -> None:
        actor = replace(self._by, subject=self._project.policies.access(approver).subject)
        if found := self.objections(memory_id):
            raise StewardError("\n".join([f"Memory {memory_id} is not promoted.", *found]))
        self._store.approve(memory_id, actor, share)
        self._case_file(memory_id).replace(promoted_file(self._project, memory_id))

    def roll_back(self, memory_id: int) -> None:
        if not self._store.get(memory_id).approved_by:
            raise ConfigError(f"Memory {memory_id} is not shared, so there is nothing to undo.")
        self._store.withdraw(memory_id, self._by)
        if (promoted := promoted_file(self._project, memory_id)).exists():
            with suppress(OSError):  # a server's project folder may be read-only
                self._proposed(memory_id).parent.mkdir(exist_ok=True)
                promoted.replace(self._proposed(memory_id))

    def _case_of(self, memory: Memory) -> dict[str, Any] | None:
        lesson = memory.lesson
        turn = self._traffic.turn(lesson.about if lesson.kind == "example" else lesson.taught_in)
        context = Context.model_validate(turn.answer.context or {})
        if not (turn.answer.evidence and context.asked) or context.has_pii:
            return None
        *after, _ = context.logged.split("; ") if context.asked.after else [""]
        case = {
            "question": context.asked.text,
            "as": memory.owner,
            "after": after,
            "choices": list(context.asked.chosen.values()),
            "today": turn.today or (turn.answer.trace and turn.answer.trace.today),
            "sql": turn.answer.evidence[0].sql,
            "within_access": True,
        }
        return {key: value for key, value in case.items() if value}

    def _audited(self, memory: Memory, held_out: list[Case]) -> list[str]:
        lesson, catalog = memory.lesson, self._project.catalogs.current()
        said = f" {value_key(lesson.phrase)} "
        found = [
            f"It holds the test question '{case.question}'."
            for case in held_out
            if lesson.kind in ("example", "note") and f" {value_key(case.question)} " in said
        ]
        terms = catalog.terms([name_key(said.split())]) if lesson.kind == "name" else ()
        found += [
            f"It contradicts the catalog, where '{lesson.phrase}' is the {term.kind} {term.name}."
            for term in terms
            if term.fit is Fit.CURATED
        ]
        return found

    def _case_file(self, memory_id: int) -> Path:
        for path in self._files(memory_id):
            if path.exists():
                return path
        raise ConfigError(f"Run `steward improve propose {memory_id}` first.")

    def _files(self, memory_id: int) -> tuple[Path, Path]:
        return self._proposed(memory_id), promoted_file(self._project, memory_id)

    def _proposed(self, memory_id: int) -> Path:
        return proposed_file(self._project, memory_id)


def _why_unfit(answer: Answer) -> str:
    """Why a thumbs-up on this answer saves no example."""
    context = answer.context or {}
    if answer.status != "answered" or not answer.evidence:
        return "it gave no result from SQL"
    if answer.basis == "own_sql" and not context.get("logged"):
        return "its asker typed the SQL, so there is no question to keep it for"
    if not context.get("logged"):
        return "nobody typed a question for it"
    if context.get("has_pii"):
        return "its question has personal data"
    if documents_in(answer.sources):
        return "its SQL draws on a document"
    return "its asker's access or memory does not allow one"
