"""Sorts the files of a source by kind."""

import pkgutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from steward.bot.service import sources
from steward.bot.service.sources import Kind, data, dbt
from steward.core.errors import ConfigError, did_you_mean
from steward.core.settings import SETTINGS_FILE

MAX_DEPTH = 20
_DEEP_DATA = "To load them, run `steward ingest` on that folder."
_TOOLS_OWN = ("node_modules", "__pycache__", "site-packages", "dbt_packages")
_PROJECTS_OWN = (SETTINGS_FILE, "policy.yaml", "catalog", "evals")


def all_kinds() -> list[Kind]:
    names = (module.name for module in pkgutil.iter_modules(sources.__path__))
    modules = (import_module(f"{sources.__name__}.{name}") for name in names)
    return sorted((m.KIND for m in modules if hasattr(m, "KIND")), key=lambda kind: kind.order)


def sort_files(root: Path, wanted: str | None, warnings: list[str]) -> dict[Kind, list[Path]]:
    kinds = all_kinds()
    if wanted:
        names = [kind.name for kind in kinds]
        if wanted not in names:
            hint = did_you_mean(wanted, names)
            raise ConfigError(f"'{wanted}' is not a kind of source.{hint} Use {', '.join(names)}.")
        kinds = [kinds[names.index(wanted)]]
    found: dict[Kind, list[Path]] = defaultdict(list)
    try:
        root.stat()
        for kind, path in _claimed(root, kinds, 0, warnings):
            found[kind].append(path)
    except OSError as error:
        raise ConfigError(f"Cannot read {root}: {error.strerror}. Check the path.") from None
    if found:
        if data.KIND in found:  # its reader tells of them
            warnings[:] = [warning for warning in warnings if not warning.endswith(_DEEP_DATA)]
        seeds = {_skipped(path.parent / "seeds") for path in found.get(dbt.KIND, ())}
        warnings[:] = [warning for warning in dict.fromkeys(warnings) if warning not in seeds]
        return found
    warnings.clear()
    if wanted and root.is_dir():
        raise ConfigError(f"{root} holds nothing of the kind '{wanted}'. Check the path.")
    # Its reader says what is wrong with it.
    return {kinds[0] if wanted else data.KIND: [root]}


def _skipped(folder: Path) -> str:
    return f"Skipped the data files in {folder}. {_DEEP_DATA}"


def _claimed(
    path: Path, kinds: Sequence[Kind], depth: int, warnings: list[str]
) -> Iterator[tuple[Kind, Path]]:
    if kind := next((kind for kind in kinds if kind.claims(path)), None):
        if kind is not data.KIND or depth <= 1:  # tables in subfolders could share a name
            yield kind, path
        else:
            warnings.append(_skipped(path.parent))
    elif path.is_dir() and depth < MAX_DEPTH and not (depth and path.is_symlink()):
        skipped = _TOOLS_OWN + (_PROJECTS_OWN if (path / SETTINGS_FILE).exists() else ())
        for entry in sorted(path.iterdir()):
            # ~$ starts the lock file of an open workbook.
            if not entry.name.startswith((".", "~$")) and entry.name not in skipped:
                try:
                    yield from _claimed(entry, kinds, depth + 1, warnings)
                except OSError as error:
                    warnings.append(f"Skipped {entry}: {error.strerror}.")
