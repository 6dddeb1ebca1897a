"""What a change to the policy does, worked out within the time of a page."""

import difflib
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from steward.bot.console.policy.roster import policy_at
from steward.bot.service.project import Project
from steward.policy.admin.check import policy_warnings
from steward.policy.admin.preview import Change, preview
from steward.policy.admin.slips import NO_ADMIN, has_admin
from steward.policy.admin.state import PolicyState
from steward.policy.file import PolicyFile

MAX_PREVIEW_SECONDS = 5
MAX_CHANGES = 50_000


class Line(NamedTuple):
    effect: str
    what: str
    detail: str


@dataclass(frozen=True)
class Effects:
    diff: list[str]
    changes: list[Change]
    unlisted: list[str]  # those whose access changes, or may, beyond what is listed
    warnings: list[str]

    def by_people(self) -> list[tuple[list[str], tuple[Line, ...]]]:
        """Those with the same changes together. A new condition can both add rows and drop them."""
        own: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
        for change in self.changes:
            effects, what = own[change.subject], (change.what, change.detail)
            effects[what] = "changes" if what in effects else change.effect
        alike: dict[tuple[Line, ...], list[str]] = defaultdict(list)
        for subject, effects in own.items():
            lines = (Line(effect, *what) for what, effect in effects.items())
            alike[tuple(sorted(lines, key=lambda line: line.effect))].append(subject)
        # Gains come first, since a page shows only so many.
        ranked = sorted(alike, key=lambda lines: lines[0].effect == "loses")
        return [(alike[lines], lines) for lines in ranked]


def effects_of(
    project: Project, base: int, text: str, policy: PolicyFile, *, warn: bool = True
) -> Effects:
    before, after = (
        project.policies.state_of(policy_at(project, base)),
        project.policies.state_of(policy),
    )
    diff = diff_of(project.policies.text(base) if base else "", text)
    return effects_between(before, after, diff, warnings_of(after) if warn else [])


def warnings_of(state: PolicyState) -> list[str]:
    """Those of `policy check`, and first of all that the console would be left with no admin."""
    warnings = policy_warnings(state)
    return warnings if has_admin(state) else [NO_ADMIN, *warnings]


def effects_between(
    before: PolicyState,
    after: PolicyState,
    diff: list[str],
    warnings: list[str],
    retagged: Iterable[str] = (),
) -> Effects:
    found: list[Change] = []
    until = time.monotonic() + MAX_PREVIEW_SECONDS

    def has_time() -> bool:
        return len(found) < MAX_CHANGES and time.monotonic() < until

    found.extend(preview(before, after, has_time, retagged))
    return Effects(
        diff,
        [change for change in found if change.effect != "unlisted"],
        [change.subject for change in found if change.effect == "unlisted"],
        warnings,
    )


def diff_of(old: str, new: str) -> list[str]:
    return list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[2:]
