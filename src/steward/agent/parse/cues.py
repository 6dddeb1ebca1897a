"""The phrases by which a reader knows its own requests. They are data, beside the reader."""

from functools import cache
from pathlib import Path

from steward.agent.language import ATOM, LANGUAGES
from steward.catalog.words import fold
from steward.core.documents import parse_yaml, read_text

Phrase = tuple[str, ...]  # its folded atoms


class Cues:
    """The `en.cues.yaml` and `zh.cues.yaml` in a module's folder: `name: phrase, phrase`."""

    def __init__(self, module_file: str) -> None:
        self._folder = Path(module_file).parent

    def __getitem__(self, name: str) -> frozenset[Phrase]:
        return _phrases(self._folder, name)


@cache
def _phrases(folder: Path, name: str) -> frozenset[Phrase]:
    lists = [file[name] for file in _files_in(folder) if name in file]
    if not lists:
        raise KeyError(name)
    phrases = (phrase for listed in lists for phrase in listed.split(", "))
    return frozenset(tuple(ATOM.findall(fold(phrase))) for phrase in phrases)


@cache
def _files_in(folder: Path) -> list[dict[str, str]]:
    paths = (folder / f"{language}.cues.yaml" for language in LANGUAGES)
    return [parse_yaml(read_text(path), str(path)) for path in paths]
