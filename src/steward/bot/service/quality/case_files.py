"""Where each memory's golden case is kept."""

from contextlib import suppress
from pathlib import Path

from steward.audit.search import Filter
from steward.bot.service.project import Project


def proposed_file(project: Project, memory_id: int) -> Path:
    return project.root / "evals" / "proposed" / f"memory-{memory_id}.yaml"


def promoted_file(project: Project, memory_id: int) -> Path:
    return project.root / "evals" / f"memory-{memory_id}.yaml"


def drop_forgotten_cases(project: Project) -> list[Path]:
    """Of memories that were forgotten or replaced. A file alone may be from another deployment."""
    files = list(project.root.glob("evals/**/memory-*.yaml"))
    gone = set()
    for change in project.audit.stream(Filter(kind="memory_change")) if files else ():
        gone.update(change.details.get("replaced", ()))
        gone.update([change.details["memory"]] if change.details.get("action") == "forget" else ())
    theirs = {place(project, id_) for id_ in gone for place in (proposed_file, promoted_file)}
    dropped = []
    for path in theirs.intersection(files):
        with suppress(OSError):  # a server's project folder may be read-only
            path.unlink()
            dropped.append(path)
    return dropped
