"""The ways in which understanding stops, and the choices that let it go on."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from pydantic import BaseModel

T = TypeVar("T")
MAX_OPTIONS = 8
# The choices that are made while a task runs, and say what it means.
_LASTING = (
    "route:",
    "time:",
    "instead:",
    "waive:",
    "share",
    "steps:",
    "currency:",
    "rows:",
    "guess:",
)


class AskBack(Exception):
    """One short question. An option settles the choice `key`, or stands for another question."""

    def __init__(
        self,
        text: str,
        *,
        key: str = "",
        choices: Sequence[str] = (),
        questions: Mapping[str, str] | None = None,
        blank: tuple[int, int] | None = None,
        is_open: bool = False,
        model_first: bool = False,
    ) -> None:
        super().__init__(text)
        self.text = text
        self.key = key
        self.choices = tuple(choices[:MAX_OPTIONS])
        self.questions = dict(questions or {})
        self.blank = blank  # the part of the question that a typed reply replaces
        self.is_open = is_open  # any reply may be added to the question
        self.model_first = model_first  # the sentence may settle it, so a model reads it if set


class NotUnderstood(AskBack):
    """The vocabulary cannot account for the question. A model may."""


class Declined(Exception):
    """Understood, and not allowed."""

    def __init__(self, rule: str, text: str) -> None:
        super().__init__(text)
        self.rule = rule


class Choices:
    """What the person has chosen so far."""

    def __init__(self, made: Mapping[str, str] | None = None) -> None:
        self.made = dict(made or {})  # by key, the label that they picked
        self._restored: dict[str, str] = {}
        self._lasting: dict[str, str] = {}

    def pick(
        self,
        key: str,
        text: str,
        options: Mapping[str, T],
        *,
        confirm: bool = False,
        model_first: bool = False,
    ) -> T:
        """Returns the chosen option, or the only one unless it needs confirming. Else it asks."""
        made = self.made.get(key, "")
        restored = [each for each in options.values() if choice_id(each) == self._restored.get(key)]
        if made not in options and not restored:
            if len(options) == 1 and not confirm:
                return next(iter(options.values()))
            raise AskBack(text, key=key, choices=list(options), model_first=model_first)
        chosen = options[made] if made in options else restored[0]
        if key.startswith(_LASTING):
            self._lasting[key] = choice_id(chosen)
        return chosen

    def earlier(self, key: str, options: Mapping[str, T]) -> T | None:
        """Returns the option that is chosen already, and asks nothing."""
        try:
            return self.pick(key, "", options, confirm=True)
        except AskBack:
            return None

    def lasting(self) -> dict[str, str]:
        """Returns the choices that a task needs to run again, in a form that has no language."""
        return dict(self._lasting)

    def restore(self, lasting: Mapping[str, str]) -> None:
        """Takes a task's choices. It cannot answer for the person whether to run a large scan."""
        self._restored |= {key: each for key, each in lasting.items() if key.startswith(_LASTING)}


def choice_id(option: object) -> str:
    """Returns the form in which a task holds a chosen option."""
    if isinstance(option, BaseModel):
        return option.model_dump_json(exclude_defaults=True)
    return " ".join(map(str, option)) if isinstance(option, tuple) else str(option)
