"""Changes to a project's catalog that a named person makes. The caller checks their right to."""

from collections.abc import Mapping
from typing import Any

from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.catalog import changes as catalog_changes


def annotate(
    project: Project,
    who: Entry,
    kind: catalog_changes.Subject,
    name: str,
    changes: Mapping[str, Any],
) -> int:
    """Returns the version that is in use afterwards."""
    project.refresh()
    store, audit = project.catalogs, project.audit
    return catalog_changes.annotate(store, audit, who, kind, name, changes)
