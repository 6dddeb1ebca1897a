"""Spares a test the work that every new SQLite state database would repeat."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.util import LRUCache

from steward.core.state import open_state


def migrated_url(folder):
    """The URL of the folder's `state.db`. If it is absent, it is made as the migrations leave it.

    A test of the migrations, or of a project's first start, should not use this.
    """
    path = folder / "state.db"
    if not path.exists():
        path.write_bytes(_migrated())
    return f"sqlite:///{path}"


@cache
def _migrated():
    with TemporaryDirectory() as folder:
        open_state(f"sqlite:///{folder}/state.db").dispose()  # which empties the WAL into the file
        return Path(folder, "state.db").read_bytes()


class CompiledStatements(LRUCache):
    """A `compiled_cache` for many SQLite engines.

    SQLAlchemy starts each key with the engine's own dialect object, which is left out here.
    """

    def get(self, key, default=None):
        return super().get(key[1:], default)

    def __setitem__(self, key, value):
        super().__setitem__(key[1:], value)
