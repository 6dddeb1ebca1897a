"""What an investigation has shown."""

from dataclasses import dataclass, field

from steward.agent.analyses.attribution.factors import Factor
from steward.agent.tasks.answer import Evidence


@dataclass
class Outcome:
    summary: list[str] = field(default_factory=list)  # any warning, then the change itself
    findings: list[str] = field(default_factory=list)
    ruled_out: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    evidence: list[tuple[str, Evidence]] = field(default_factory=list)  # with its title
    factors: tuple[Factor, ...] = ()
