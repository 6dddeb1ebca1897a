"""The way from one person's memory to everyone's: a golden case, checks, approval, rollback."""

from pathlib import Path

import yaml

from steward.agent.answer import Question
from steward.agent.context import Context
from steward.agent.evals.cases import Case, read_cases
from steward.agent.memory.conflicts import conflicts
from steward.agent.memory.lessons import Memory
from steward.agent.memory.staleness import staleness
from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.bot.service.quality.grading import Grader
from steward.bot.service.quality.traffic import Traffic
from steward.catalog.terms import Fit
from steward.catalog.words import name_key, value_key
from steward.core.errors import ConfigError, StewardError

# What a memory of each kind changes once everyone has it.
CHANGES = {"name": "catalog", "rule": "catalog", "example": "recipe", "note": "prompt"}


class Proposals:
    """A proposal is a memory with a golden case in `evals/proposed`."""

    def __init__(self, project: Project, operator: str) -> None:
        self._project, self._operator = project, operator
        self._store, self._traffic = project.analyst.memory, Traffic(project, operator)
        self._folder = project.root / "evals"

    def stage(self, memory: Memory) -> str:
        if memory.approved_by:
            return "everyone" if memory.share == 100 else f"canary {memory.share}%"
        return "proposed" if self._proposed(memory.id).exists() else "personal"

    def confirm(self, answer_id: str) -> int:
        """Keeps a sampled answer as an example, as its asker's thumbs-up would."""
        turn = self._traffic.turn(answer_id)
        question = Question("", turn.asker, operator=self._operator, today=turn.today)
        trace = self._project.analyst.feedback(question, turn.answer, up=True).trace
        if not (trace and trace.learned):
            raise ConfigError(f"Answer {answer_id} has no SQL, or its question has personal data.")
        return trace.learned[0]

    def propose(self, memory_id: int) -> Path:
        memory = self._store.get(memory_id)
        lesson = memory.lesson
        turn = self._traffic.turn(lesson.about if lesson.kind == "example" else lesson.taught_in)
        context = Context.model_validate(turn.answer.context or {})
        path = self._proposed(memory_id)
        if not (turn.answer.evidence and context.asked) or context.has_pii:
            raise ConfigError(
                f"Memory {memory_id} was not taught on an answer that can be a golden case. "
                f"Write one in {path}."
            )
        *after, _ = context.logged.split("; ") if context.asked.after else [""]
        today = turn.today or (turn.answer.trace and turn.answer.trace.today)
        case = {
            "question": context.asked.text,
            "as": memory.owner,
            "after": after,
            "choices": list(context.asked.chosen.values()),
            "today": today,
            "sql": turn.answer.evidence[0].sql,
            "within_access": True,
        }
        written = [{key: value for key, value in case.items() if value}]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump(written, allow_unicode=True, sort_keys=False), "utf-8")
        return path

    def objections(self, memory_id: int) -> list[str]:
        """Empty if it may be promoted."""
        memory, own_file = self._store.get(memory_id), self._case_file(memory_id)
        own = read_cases(own_file)
        files = [path for path in sorted(self._folder.glob("*.y*ml")) if path != own_file]
        held_out = [case for path in files for case in read_cases(path)]
        if not held_out:
            return [f"There are no held-out cases. Put golden questions in {self._folder}."]
        found = self._audited(memory, held_out)
        without = Grader(self._project, self._operator)
        within = Grader(self._project, self._operator, trial=(memory_id,))
        for case in [*own, *held_out]:
            grade = within.grade(case)
            if grade.verdict == "right":
                continue
            # A case that fails without the change too is not the change's fault, unless it leaks.
            is_compared = case not in own and not memory.approved_by
            is_old = is_compared and without.grade(case).verdict == grade.verdict
            if not is_old or grade.verdict == "leak":
                when = "With or without it" if is_old else "With it"
                found.append(f"{when}, '{grade.question}' fails ({grade.verdict}): {grade.detail}")
        return found

    def promote(self, memory_id: int, approver: str, share: int) -> None:
        actor = self._actor(self._project.policies.access(approver).subject)
        if found := self.objections(memory_id):
            raise StewardError("\n".join([f"Memory {memory_id} is not promoted.", *found]))
        self._store.approve(memory_id, actor, share)
        self._case_file(memory_id).replace(self._promoted(memory_id))

    def roll_back(self, memory_id: int) -> None:
        if not self._store.get(memory_id).approved_by:
            raise ConfigError(f"Memory {memory_id} is not shared, so there is nothing to undo.")
        self._store.withdraw(memory_id, self._actor(self._operator))
        if (promoted := self._promoted(memory_id)).exists():
            self._proposed(memory_id).parent.mkdir(exist_ok=True)
            promoted.replace(self._proposed(memory_id))

    def _audited(self, memory: Memory, held_out: list[Case]) -> list[str]:
        lesson, catalog = memory.lesson, self._project.catalogs.current()
        said = f" {value_key(lesson.phrase)} "
        found = [
            f"It holds the test question '{case.question}'."
            for case in held_out
            if lesson.kind in ("example", "note") and f" {value_key(case.question)} " in said
        ]
        found += [
            f"It contradicts memory {other.id}: {other.text}."
            for other in conflicts(memory, self._store.every())
        ]
        terms = catalog.terms([name_key(said.split())]) if lesson.kind == "name" else ()
        found += [
            f"It contradicts the catalog, where '{lesson.phrase}' is the {term.kind} {term.name}."
            for term in terms
            if term.fit is Fit.CURATED
        ]
        return found + [f"It is stale: {why}." for why in [staleness(catalog, lesson)] if why]

    def _case_file(self, memory_id: int) -> Path:
        for path in (self._proposed(memory_id), self._promoted(memory_id)):
            if path.exists():
                return path
        raise ConfigError(f"Run `steward improve propose {memory_id}` first.")

    def _proposed(self, memory_id: int) -> Path:
        return self._folder / "proposed" / f"memory-{memory_id}.yaml"

    def _promoted(self, memory_id: int) -> Path:
        return self._folder / f"memory-{memory_id}.yaml"

    def _actor(self, person: str) -> Entry:
        return Entry("memory_change", person, surface="cli", operator=self._operator)
