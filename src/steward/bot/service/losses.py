"""The deliberate, audited way on after losing a key or the state, with no backup."""

from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING

from steward.audit.entry import Entry
from steward.audit.witness import Witness
from steward.core.errors import ConfigError
from steward.core.keys import KEY_NAMES, KeyName

if TYPE_CHECKING:
    from steward.bot.service.project import Project


class Loss(StrEnum):
    AUDIT_KEY = "audit-key"
    MASK_KEY = "mask-key"
    STATE = "state"


def lost_keys(losses: Collection[Loss]) -> list[KeyName]:
    return [name for name in KEY_NAMES if f"{name}-key" in losses]


def accept_losses(project: "Project", losses: Collection[Loss], by: Entry) -> list[Loss]:
    """Go on without these, and record that. Returns the ones that were indeed lost."""
    if not by.note.strip():
        raise ConfigError("Say what happened with --reason. It goes in the audit log.")
    if Loss.STATE in losses and project.open_state_even_if_lost():
        _start_anew(project, by)
        return [Loss.STATE]
    replaced = project.key_check(project.state).run(lost_keys(losses), by).replaced
    if not replaced:
        raise ConfigError(f"Nothing was changed, because {' or '.join(losses)} is not lost.")
    return [Loss(f"{name}-key") for name in replaced]


def _start_anew(project: "Project", by: Entry) -> None:
    """Begin the new log with a record of where the old one ended, if that is known."""
    from steward.bot.service.protections import Protections  # slow to import

    # First, since a state with keys counts as usable, and must never be so without these.
    if kept := Protections.in_folder(project.private_folder):
        kept.add_to(project.state, project.dialect)
    # A blank state takes any key. This makes sure of both before the first is stored.
    project.key_check(project.state).run(KEY_NAMES, by)
    witness = Witness(project.state)
    last = witness.read()
    details = {"last_receipt": str(last)} if last else {}
    witness.forget()
    project.audit.append(replace(by, kind="state_lost", details=details))
