"""What the service itself says, in each language. The words are in phrases.yaml."""

from functools import cache
from pathlib import Path

from steward.agent.tasks.answer import Language
from steward.core.documents import parse_yaml, read_text

PHRASES_FILE = Path(__file__).with_suffix(".yaml")


def phrase(name: str, language: Language = "en", /, **values: object) -> str:
    return _phrases()[name][language].format(**values)


def spellings(name: str) -> set[str]:
    """The phrase in every language."""
    return set(_phrases()[name].values())


@cache
def _phrases() -> dict[str, dict[str, str]]:
    phrases: dict[str, dict[str, str]] = parse_yaml(read_text(PHRASES_FILE), PHRASES_FILE.name)
    return phrases
