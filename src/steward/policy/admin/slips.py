"""Ids and values that are valid in a policy, but cannot be what their author meant."""

import re
from collections.abc import Iterator

from steward.policy.admin.state import PolicyState
from steward.policy.file import Duty
from steward.policy.validation import holders

NO_ADMIN = "Nobody has the admin duty. Only the command line can change that."

_CHANNEL_ID = re.compile(r"slack:[A-Z]\S*|teams:\S+")


def is_channel_id(name: str) -> bool:
    """Returns whether a Slack or Teams channel could have this id."""
    return _CHANNEL_ID.fullmatch(name) is not None


def channel_id_problem(name: str) -> str:
    """Says that no channel has the id, and how to write it."""
    bare = re.sub(r"(?i)^(slack|teams):\s*", "", name)
    if re.fullmatch(r"[CG][A-Z0-9]+", bare):
        fix = f"Did you mean 'slack:{bare}'?"
    elif bare.startswith("19:"):
        fix = f"Did you mean 'teams:{bare}'?"
    else:
        fix = "Write `slack:` or `teams:` and the channel's id, not its name, as in slack:C0123."
    return f"'{name}' is not a channel's id, so it clears no channel. {fix}"


def has_admin(state: PolicyState) -> bool:
    return any(Duty.ADMIN in subject.duties for subject in state.subjects())


def slips(state: PolicyState) -> Iterator[str]:
    """Yields a warning for each wrong channel id, and each list that lacks its brackets."""
    for name in state.policy.channels:
        if not is_channel_id(name):
            yield f"channels: {channel_id_problem(name)}"
    for place, holder in holders(state.policy):
        for name, value in holder.attributes.items():
            if isinstance(value, str) and "," in value:
                yield (
                    f"{place}.attributes.{name} is the one value '{value}'. Write [{value}] for "
                    f"several values, or ['{value}'] if the comma is part of it."
                )
