"""What the command line, the console, ingest and doctor share of an admin's decisions."""

from collections.abc import Iterable

from steward.audit.entry import Entry
from steward.bot.service.catalog import annotate
from steward.bot.service.project import Project
from steward.policy.admin.state import PolicyState
from steward.policy.stand_ins.model import StandIn


def active_state(project: Project) -> PolicyState:
    """The active policy, or an empty one before the first, over the project as it is now."""
    return project.policies.state_of(project.policies.active_policy())


def tag_like_origins(project: Project, who: Entry, stand_ins: Iterable[StandIn]) -> None:
    """Gives each column its origins' PII tag, so that roles written later mask it too."""
    for stand_in in stand_ins:
        tags = {tag for origin in stand_in.origins if origin.column for tag in origin.column.pii}
        if stand_in.column and not tags <= set(stand_in.column.pii):
            tag = tags.pop() if len(tags) == 1 else "other"
            annotate(project, who, "column", stand_in.name, {"pii": tag})
