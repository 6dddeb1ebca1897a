"""What a kill would leave of a project folder, at each step of some work."""

import os
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def copies_at_each_step(root, folder):
    """Yields a list that gains a copy of `root` before each file there is moved or linked.

    It also yields a `Progress` that makes a copy at each step. Another process does the copying,
    since closing a file in this one would release SQLite's locks on it.
    """
    copies = []
    folder.mkdir()

    def copy(*_):
        if root.exists():
            copies.append(folder / str(len(copies)))
            subprocess.run(["cp", "-a", root, copies[-1]], check=True)

    def watched(change):
        def changed(source, target, **options):
            if str(target).startswith(str(root)):
                copy()
            return change(source, target, **options)

        return changed

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "rename", "link"):
            patch.setattr(os, name, watched(getattr(os, name)))
        yield copies, copy
