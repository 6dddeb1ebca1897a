"""Asks about a finding, and lets a steward's reply settle it for everyone."""

from collections.abc import Callable, Mapping
from typing import Protocol

from steward.agent.tasks.answer import Answer
from steward.agent.wording.wording import Wording
from steward.audit.entry import Entry
from steward.catalog.findings import Entries
from steward.core.errors import ConfigError


class Settler(Protocol):
    """Saves rulings in the catalog."""

    def may_settle(self, subject: str) -> bool: ...

    def save(self, who: Entry, entries: Entries) -> int:
        """Returns the catalog's new version. Raises a `ConfigError` that `who` may be shown."""


class Rulings:
    def __init__(self, wording: Wording, settler: Settler | None, who: Callable[[], Entry]) -> None:
        self._wording, self._settler, self._who = wording, settler, who
        # The key of the question that this very message replies to. A choice that only comes back
        # from a thread or a task is never a ruling.
        self.replied_to = ""
        self._outcome = ""

    def ask(
        self, key: str, text: str, readings: Mapping[str, str], entries: Callable[[str], Entries]
    ) -> str:
        """Returns the chosen reading, or asks. `readings` has each one's words by its name."""
        wording = self._wording
        lasting = {
            wording.say("guess_always", reading=words): name for name, words in readings.items()
        }
        options = self._once(readings) | (lasting if self._may_settle() else {})
        chosen = wording.choices.pick(key, text, options, confirm=True)
        if key == self.replied_to and wording.choices.made.get(key) in lasting:
            self.replied_to = ""
            self._save(entries(chosen))
        return chosen

    def earlier(self, key: str, readings: Mapping[str, str]) -> str | None:
        """Returns the reading that the thread or the task has chosen, and asks nothing."""
        say = self._wording.say
        lasting = {say("guess_always", reading=words): name for name, words in readings.items()}
        return self._wording.choices.earlier(key, self._once(readings) | lasting)

    def choose(self, key: str, name: str, readings: Mapping[str, str]) -> None:
        """Takes a reading that the question itself gives."""
        self._wording.choices.made[key] = self._wording.say("guess_once", reading=readings[name])

    def told(self, answer: Answer) -> Answer:
        """Returns the answer with what came of a ruling, even if it is another question back."""
        if not self._outcome:
            return answer
        parts = (self._outcome, answer.text)
        text = self._wording.say("gap").join(parts if answer.options else reversed(parts))
        return answer.model_copy(update={"text": text})

    def _once(self, readings: Mapping[str, str]) -> dict[str, str]:
        say = self._wording.say
        return {say("guess_once", reading=words): name for name, words in readings.items()}

    def _may_settle(self) -> bool:
        question = self._wording.scope.question
        if self._settler is None or question.rerun or question.trial is not None:
            return False
        if question.client:  # a program's reply is not the steward's own word
            return False
        return self._settler.may_settle(self._wording.access.subject)

    def _save(self, entries: Entries) -> None:
        assert self._settler
        try:
            version = self._settler.save(self._who(), entries)
        except ConfigError as error:
            self._outcome = self._wording.say("guess_not_settled", why=error)
        else:
            self._outcome = self._wording.say("guess_settled", version=version - 1)
