"""Sorts an edit to policy.yaml into what goes live by itself and what waits for an import."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from steward.core.documents import parse_yaml
from steward.core.errors import ConfigError
from steward.policy.admin.loosening import HOLDER_SECTIONS, Loosening, loosenings
from steward.policy.admin.rewriting import rewritten
from steward.policy.admin.state import PolicyState
from steward.policy.file import PolicyFile, parse_policy
from steward.policy.follows import lineage
from steward.policy.validation import checked_policy

MAX_LISTED = 5
_SOURCE = "the policy"


@dataclass(frozen=True)
class FileEdit:
    live: str  # the text to make active: the file's own, if nothing waits
    waiting: tuple[str, ...] = ()

    def warning(self, source: str) -> str:
        listed = [f"  {what}" for what in self.waiting[:MAX_LISTED]]
        if len(self.waiting) > MAX_LISTED:
            listed.append(f"  and {len(self.waiting) - MAX_LISTED:,} more")
        return "\n".join(
            [
                f"Part of an edit to {source} is not active. It may open data, or be cut short:",
                *listed,
                f"If you meant it, run `steward policy import {source}`.",
            ]
        )


def sort_edit(
    text: str, earlier: Sequence[str], state_of: Callable[[PolicyFile], PolicyState]
) -> FileEdit:
    """Puts each entry that the valid text loosens back as it is in the active version.

    `earlier` holds the active text, then those before it back to the last import. A file that is
    written slowly can lose a whole grant in one version, and get half of it back in the next.
    """
    if not earlier:
        return FileEdit(text)
    active = earlier[0]
    if _is_cut_in_mid_line(text, active):
        return FileEdit(active, ("it stops in the middle of a line",))
    if text.startswith(active) and text in earlier:  # the file was cut, and is whole again
        return FileEdit(text)
    states = [state_of(parse_policy(each, _SOURCE)) for each in earlier]

    def loosenings_in(policy: PolicyFile) -> list[Loosening]:
        state = state_of(policy)
        # What the active version has loosened since an earlier one was let through on its merits.
        found = [each for before in states for each in loosenings(before, state)]
        return [each for each in found if _entry(policy, each) != _entry(states[0].policy, each)]

    edited = parse_policy(text, _SOURCE)
    # It would sign everyone out and revoke their tokens, which saving the rest cannot undo.
    if active.startswith(text) and _holders(states[0].policy) > 1 and not _holders(edited):
        return FileEdit(active, ("it stops before the first person",))
    found = loosenings_in(edited)
    if not found:
        return FileEdit(text)
    waiting = tuple(dict.fromkeys(map(str, found)))
    with suppress(ConfigError):
        rest = rewritten(text, _with_entries_restored(text, active, found))
        policy = checked_policy(rest, _SOURCE, states[0].catalog, lambda: states[0].policy)
        if policy != states[0].policy and not loosenings_in(policy):
            return FileEdit(rest, waiting)
    return FileEdit(active, waiting)


def _is_cut_in_mid_line(text: str, active: str) -> bool:
    """Then its last name or value may be the start of another, as `team: 1` is of `team: 12`."""
    written = text.rstrip()
    lost = active.removeprefix(written).partition("\n")[0].strip()
    return active.startswith(written) and bool(lost) and "#" not in lost[:1] + _last_line(written)


def _holders(policy: PolicyFile) -> int:
    return len(policy.users) + len(policy.groups)


def _last_line(text: str) -> str:
    return text.rpartition("\n")[2]


def _entry(policy: PolicyFile, loosening: Loosening) -> object:
    section = getattr(policy, loosening.section)
    return section.get(loosening.name) if isinstance(section, dict) else section


def _with_entries_restored(text: str, active: str, found: list[Loosening]) -> dict[Any, Any]:
    new, old = parse_yaml(text, _SOURCE), parse_yaml(active, _SOURCE)
    policy = parse_policy(active, _SOURCE)
    entries = {(each.section, each.name) for each in found}
    # A restored entry may name a role that the edit removes.
    for section, name in list(entries):
        roles = [name] if section == "roles" else []
        if section in HOLDER_SECTIONS and name in getattr(policy, section):
            roles = [held.role for held in getattr(policy, section)[name].roles]
        needed = {each for role in roles for each in lineage(role, policy.roles.get)}
        entries |= {("roles", role) for role in needed - _names(new, "roles").keys()}
    for section, name in entries:
        if section == "not_pii":
            new[section] = [each for each in _listed(new[section]) if each != name]
        elif section == "directory":
            new[section] = old.get(section, {})
        elif (key := _names(old, section).get(name)) is not None:
            new[section] = {**(new.get(section) or {}), key: old[section][key]}
        elif (key := _names(new, section).get(name)) is not None:
            del new[section][key]
    return dict(new)


def _names(document: Any, section: str) -> dict[str, Any]:
    """A section's keys by their text, since YAML may read an id as a number."""
    return {str(key): key for key in document.get(section) or {}}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
