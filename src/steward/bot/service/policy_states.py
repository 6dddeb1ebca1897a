"""A policy, active or not, over a project's directory and catalog."""

from collections.abc import Mapping

from steward.bot.service.project import Project
from steward.catalog.snapshot import Snapshot
from steward.policy.admin.state import PolicyState
from steward.policy.definitions import Key
from steward.policy.file import PolicyFile


def state_of(
    project: Project,
    policy: PolicyFile,
    people: Mapping[Key, str] | None = None,
    catalog: Snapshot | None = None,
) -> PolicyState:
    return project.policies.state_of(policy, people, catalog)
