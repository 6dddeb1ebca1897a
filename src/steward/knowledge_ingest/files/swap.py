"""Replaces the project's DuckDB file, and keeps the one before it for `steward ingest --undo`.

The catalog and the file cannot change in one step. So a load first keeps the live file in the
folder `loading`, and that folder stays until both have changed. An ingest that finds it there
knows that the catalog may not describe the live file, and scouts that file again.
"""

import filecmp
import os
import shutil
from pathlib import Path

from pydantic import BaseModel

from steward.core.errors import ConfigError
from steward.knowledge_ingest.declared import Declared

LOADING_FOLDER = "loading"
UNDO_FOLDER = "undo"  # the file before the last load
REDO_FOLDER = "redo"  # the file that an undo took away
_RECORD = "record.json"


class _Record(BaseModel):
    declared: Declared  # of the kept file, which holds no keys or views itself
    is_undo: bool


class Swap:
    """Use it only while holding the ingest lock. `workshop` is emptied by every ingest."""

    def __init__(self, live: Path, workshop: Path) -> None:
        self.live = live
        self._workshop = workshop
        self._loading = live.parent / LOADING_FOLDER
        self._undo = live.parent / UNDO_FOLDER
        self._redo = live.parent / REDO_FOLDER

    @property
    def is_unfinished(self) -> bool:
        return self._loading.exists()

    @property
    def stopped_before_swap(self) -> bool:
        """Whether a load has begun, and may have changed the catalog, but not the live file."""
        return (self._loading / self.live.name).exists() and not self._has_swapped()

    @property
    def load_was_stopped(self) -> bool:
        """As `stopped_before_swap`, but not for an undo that was stopped."""
        return self.stopped_before_swap and not _read_record(self._loading).is_undo

    def declared_before(self) -> Declared:
        """What was known of the live file, if a load that did not replace it may have lost that."""
        return _read_record(self._loading).declared if self.stopped_before_swap else Declared()

    def begin(self, declared: Declared, *, is_undo: bool = False) -> None:
        """Call it before the catalog changes. `declared` is what is known of the live file."""
        draft = self._workshop / LOADING_FOLDER
        draft.mkdir()
        if self.live.exists():
            _link_or_copy(self.live, draft / self.live.name)
        record = _Record(declared=declared, is_undo=is_undo).model_dump_json()
        (draft / _RECORD).write_text(record, encoding="utf-8")
        if self.is_unfinished:
            # The record goes first, since it is read only where the file is.
            for path in sorted(draft.iterdir(), key=lambda path: path.name != _RECORD):
                path.replace(self._loading / path.name)
        else:
            draft.rename(self._loading)

    def settle(self) -> None:
        """Makes the file that a load has replaced the one to go back to.

        The load stays unfinished until `end`, and a second call changes nothing.
        """
        if not self._has_swapped():
            return
        self._discard(self._undo)
        self._discard(self._redo)
        draft = self._workshop / "replaced"
        shutil.copytree(self._loading, draft, copy_function=_link_or_copy)
        draft.rename(self._redo if _read_record(self._loading).is_undo else self._undo)
        (self._loading / self.live.name).unlink()

    def forget_live_file(self) -> None:
        """Makes this load leave the file that an undo goes back to as it is."""
        (self._loading / self.live.name).unlink(missing_ok=True)

    def end(self) -> None:
        """Call it once the catalog describes the live file."""
        self._discard(self._loading)

    def before_last_load(self) -> tuple[Path, Declared]:
        """A copy of the file as it was then, and what was known of it."""
        if not self._undo.exists():
            raise ConfigError(
                "There is no load to undo. Only the last load of data files can be undone, "
                "and not the one that made the project."
            )
        return self._copy_of(self._undo)

    def before_last_undo(self) -> tuple[Path, Declared]:
        if not self._redo.exists():
            raise ConfigError("There is nothing to redo: no load was undone since the last one.")
        return self._copy_of(self._redo)

    def _copy_of(self, folder: Path) -> tuple[Path, Declared]:
        copy = self._workshop / "kept" / self.live.name
        copy.parent.mkdir()
        _link_or_copy(folder / self.live.name, copy)
        return copy, _read_record(folder).declared

    def _has_swapped(self) -> bool:
        kept = self._loading / self.live.name
        return kept.exists() and self.live.exists() and not filecmp.cmp(kept, self.live)

    def _discard(self, folder: Path) -> None:
        """Moves it away first, so that a kill never leaves half of it in place."""
        if folder.exists():
            shutil.rmtree(folder.rename(self._workshop / "discarded"))


def _read_record(folder: Path) -> _Record:
    return _Record.model_validate_json((folder / _RECORD).read_bytes())


def _link_or_copy(source: Path | str, target: Path | str) -> None:
    """A link takes no time or space, and is safe because Steward never writes to a live file."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
