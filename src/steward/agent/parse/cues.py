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
        return _phrases_in(self._folder)[name]


@cache
def _phrases_in(folder: Path) -> dict[str, frozenset[Phrase]]:
    cues: dict[str, frozenset[Phrase]] = {}
    for language in LANGUAGES:
        path = folder / f"{language}.cues.yaml"
        for name, listed in parse_yaml(read_text(path), str(path)).items():
            phrases = {tuple(ATOM.findall(fold(phrase))) for phrase in listed.split(", ")}
            cues[name] = cues.get(name, frozenset()) | phrases
    return cues
