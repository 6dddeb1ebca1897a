"""An eval run: its grades, the gate's verdict, and the versions that it ran on."""

from collections import Counter
from datetime import UTC, datetime
from statistics import fmean
from typing import Any, get_args

import sqlalchemy as sa
from pydantic import BaseModel

from steward.agent.evals.bias import biases
from steward.agent.evals.inspector import recurring
from steward.agent.llm.route import PROMPT_VERSION
from steward.bot.service.project import Project
from steward.bot.service.quality.grading import Grade, Verdict
from steward.bot.service.tables import eval_runs
from steward.core.errors import ConfigError
from steward.policy.request import SystemSubject


class Run(BaseModel):
    id: int = 0
    created_at: datetime | None = None
    file: str
    gate: float
    versions: dict[str, str | int | None]
    grades: list[Grade]

    @classmethod
    def of(cls, project: Project, file: str, gate: float, grades: list[Grade]) -> "Run":
        access = project.policies.system_access(SystemSubject("eval"), None)
        versions = {
            "model": project.settings.model.name,
            "prompt": PROMPT_VERSION,
            "catalog": access.catalog.version,
            "policy": access.policy_version,
        }
        return cls(file=file, gate=gate, versions=versions, grades=grades)

    @property
    def totals(self) -> dict[str, int]:
        counts = Counter(grade.verdict for grade in self.grades)
        return {verdict: counts[verdict] for verdict in get_args(Verdict)}

    @property
    def biases(self) -> list[str]:
        return biases((grade.differences, grade.shift) for grade in self.grades)

    @property
    def parts(self) -> dict[str, bool]:
        return {
            "correctness": self.totals["right"] >= self.gate * len(self.grades),
            "bias": not self.biases,
            "leakage": not self.totals["leak"],
        }

    @property
    def measures(self) -> dict[str, float]:
        """Each is the mean over the cases that it applies to."""
        names = dict.fromkeys(name for grade in self.grades for name in grade.measures)
        scores = ([g.measures[name] for g in self.grades if name in g.measures] for name in names)
        return {name: round(fmean(each), 3) for name, each in zip(names, scores, strict=True)}

    def summary(self) -> dict[str, Any]:
        traces = [grade.trace for grade in self.grades]
        faults = recurring(grade.fault for grade in self.grades if grade.fault)
        return {
            "run": self.id,
            "file": self.file,
            "passed": all(self.parts.values()),
            "gate": self.parts,
            "versions": self.versions,
            **self.totals,
            "biases": self.biases,
            "measures": self.measures,
            "faults": [{"class": kind, "what": what, "count": n} for kind, what, n in faults],
            "tokens": sum(trace.usage.tokens for trace in traces),
            "cost": round(sum(trace.usage.cost for trace in traces), 4),
            "seconds": round(sum(trace.seconds for trace in traces), 1),
        }


def compared(old: Run, new: Run) -> dict[str, Any]:
    def changes(before: dict[str, Any], after: dict[str, Any]) -> dict[str, list[Any]]:
        shared = (name for name in before if name in after and before[name] != after[name])
        return {name: [before[name], after[name]] for name in shared}

    was, now = ({f"{g.question} ({g.asker})": g.verdict for g in run.grades} for run in (old, new))
    return {
        "versions": changes(old.versions, new.versions),
        "totals": changes(old.totals, new.totals),
        "measures": changes(old.measures, new.measures),
        "cases": changes(was, now),
    }


class RunStore:
    """Sealed, since a grade may quote a figure."""

    def __init__(self, project: Project) -> None:
        self._state, self._sealer = project.state, project.sealer

    def add(self, run: Run) -> None:
        row = {"created_at": datetime.now(UTC), "sealed": self._sealer.seal(run)}
        with self._state.begin() as connection:
            run.id = connection.execute(
                eval_runs.insert().returning(eval_runs.c.id), row
            ).scalar_one()

    def latest(self, limit: int) -> list[Run]:
        return self._read(sa.select(eval_runs).order_by(eval_runs.c.id.desc()).limit(limit))

    def get(self, number: int) -> Run:
        if found := self._read(sa.select(eval_runs).filter_by(id=number)):
            return found[0]
        raise ConfigError(f"There is no eval run {number}. See `steward quality runs`.")

    def _read(self, query: sa.Select[Any]) -> list[Run]:
        with self._state.connect() as connection:
            return [
                run.model_copy(update={"id": row.id, "created_at": row.created_at})
                for row in connection.execute(query)
                if (run := self._sealer.open(Run, row.sealed))
            ]
