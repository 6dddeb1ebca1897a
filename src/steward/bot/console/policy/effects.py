"""What a change to the policy does, worked out within the time of a page."""

import difflib
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from steward.bot.console.policy.roster import policy_at
from steward.bot.service.policy_states import state_of
from steward.bot.service.project import Project
from steward.policy.admin.check import policy_warnings
from steward.policy.admin.preview import Change, preview
from steward.policy.file import Duty, PolicyFile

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
    before, after = state_of(project, policy_at(project, base)), state_of(project, policy)
    warnings = policy_warnings(after) if warn else []
    if warn and not any(Duty.ADMIN in subject.duties for subject in after.subjects()):
        warnings.insert(0, "Nobody has the admin duty. Only the command line can change that.")
    found: list[Change] = []
    until = time.monotonic() + MAX_PREVIEW_SECONDS

    def has_time() -> bool:
        return len(found) < MAX_CHANGES and time.monotonic() < until

    found.extend(preview(before, after, has_time))
    return Effects(
        diff_of(project.policies.text(base) if base else "", text),
        [change for change in found if change.effect != "unlisted"],
        [change.subject for change in found if change.effect == "unlisted"],
        warnings,
    )


def diff_of(old: str, new: str) -> list[str]:
    return list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[2:]
