"""The ways in which understanding stops, and the choices that let it go on."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")
MAX_OPTIONS = 8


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
    ) -> None:
        super().__init__(text)
        self.text = text
        self.key = key
        self.choices = tuple(choices[:MAX_OPTIONS])
        self.questions = dict(questions or {})
        self.blank = blank  # the part of the question that a typed reply replaces
        self.is_open = is_open  # any reply may be added to the question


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
        self.made = dict(made or {})

    def pick(self, key: str, text: str, options: Mapping[str, T], *, confirm: bool = False) -> T:
        """The chosen option, or the only one unless it needs confirming; else ask."""
        if self.made.get(key) in options:
            return options[self.made[key]]
        if len(options) == 1 and not confirm:
            return next(iter(options.values()))
        raise AskBack(text, key=key, choices=list(options))
