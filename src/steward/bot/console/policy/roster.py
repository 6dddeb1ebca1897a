"""The active policy with everyone in it, read once for each change."""

from dataclasses import dataclass
from functools import lru_cache

from steward.bot.service.project import Project
from steward.policy.file import PolicyFile, parse_policy
from steward.policy.subjects import Subject


@dataclass(frozen=True)
class Roster:
    policy: PolicyFile
    subjects: list[Subject]


def roster_of(project: Project) -> Roster:
    return _roster(project, project.policies.head().revision)


@lru_cache(maxsize=4)
def policy_at(project: Project, version: int) -> PolicyFile:
    text = project.policies.text(version) if version else "{}"
    return parse_policy(text, f"Version {version}")


def roles_of(subject: Subject) -> list[str]:
    return list(dict.fromkeys(held.role for seat in subject.seats for held in seat.memberships))


def matches(search: str, *texts: str) -> bool:
    words, text = search.casefold().split(), " ".join(texts).casefold()
    return all(word in text for word in words)


@lru_cache(maxsize=1)
def _roster(project: Project, _revision: int) -> Roster:
    policy = policy_at(project, project.policies.head().version)
    subjects = project.policies.state_of(policy).subjects()
    return Roster(policy, sorted(subjects, key=lambda it: (it.kind != "user", it.id.casefold())))
