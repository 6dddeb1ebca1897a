"""Activates a policy, and keeps an embedded project's policy.yaml in step with it."""

import shutil
from collections.abc import Callable
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from steward.bot.service.project import Project
from steward.core.errors import StewardError


def activate(
    project: Project,
    text: str,
    source: str,
    author: str,
    reason: str,
    first: Callable[[sa.Connection], None] = lambda _: None,
) -> tuple[int, str]:
    """The active version, and a warning or nothing. For `first`, see `PolicyStore.import_text`."""
    store, path = project.policies, project.policy_file
    if not project.settings.embedded:
        return store.import_text(text, source, author, reason, first), ""
    # Else an older text could reach the file last, and be imported as if it were an edit.
    with FileLock(project.private_folder / "policy.lock"):
        version = store.import_text(text, source, author, reason, first)
        warning = _rewrite(path, text, saved=store.is_known(path))
        store.sync(path)
    return version, warning


def _rewrite(path: Path, text: str, *, saved: bool) -> str:
    """In one step, so that no other process imports half of it."""
    target, warning = path.resolve(), ""
    draft = target.with_name(f".{target.name}.new")
    try:
        if target.exists() and target.read_bytes() == text.encode():
            return ""
        draft.write_text(text, encoding="utf-8")
        if target.exists():
            shutil.copymode(target, draft)
            if not saved:
                backup = shutil.copy(target, f"{target}.bak")
                warning = f"{path} had edits that were never imported. They are now in {backup}."
        draft.replace(target)
    except OSError as error:
        raise StewardError(
            f"The new version is active, but {path} could not be rewritten: {error.strerror}. "
            "Make it writable and run the command again."
        ) from error
    return warning
