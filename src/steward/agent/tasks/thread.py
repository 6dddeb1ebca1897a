"""What one person's next message in a thread may build on."""

from typing import Any

from pydantic import BaseModel

from steward.agent.tasks.answer import Evidence, Language
from steward.agent.tasks.asking import AskBack

TaskJson = dict[str, Any]
MAX_RESULTS = 5
LONGEST_KEPT_SQL = 10_000


class Asked(BaseModel):
    """A question, with all that is needed to answer it again."""

    text: str
    after: TaskJson | None = None  # the task that it may edit
    chosen: dict[str, str] = {}
    is_correction: bool = False
    task: TaskJson | None = None  # given with it or read by a model, so it is not read again
    queued: tuple[TaskJson, ...] = ()  # further tasks of the message, which wait for `task`
    by_model: bool = False
    candidates: dict[str, str] = {}  # a model's statements that disagree, by their labels

    def unread(self) -> "Asked":
        """Returns the question without what a model made of it."""
        return Asked(
            text=self.text, after=self.after, chosen=self.chosen, is_correction=self.is_correction
        )


class Earlier(BaseModel):
    """A result that later SQL in the thread can read by its name."""

    number: int
    question: str = ""  # with PII replaced
    sql: str = ""
    columns: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"result_{self.number}"


class Pending(BaseModel):
    asked: Asked
    key: str = ""
    choices: tuple[str, ...] = ()
    questions: dict[str, str] = {}
    blank: tuple[int, int] | None = None
    is_open: bool = False

    @classmethod
    def of(cls, asked: Asked, back: AskBack) -> "Pending":
        return cls(
            asked=asked,
            key=back.key,
            choices=back.choices,
            questions=back.questions,
            blank=back.blank,
            is_open=back.is_open,
        )

    @property
    def options(self) -> tuple[str, ...]:
        return (*self.choices, *self.questions)

    def choosing(self, option: str) -> Asked:
        """Returns the question to go on with, once this option is picked."""
        if option in self.questions:
            return self._reworded(self.questions[option])
        return self.asked.model_copy(update={"chosen": self.asked.chosen | {self.key: option}})

    def filled(self, reply: str) -> Asked | None:
        """Returns the question with the reply in place of what it lacked."""
        if self.is_open:
            return self._reworded(f"{self.asked.text} ({reply})")
        if self.blank is None:
            return None
        text, (start, end) = self.asked.text, self.blank
        gap = ", " if start == end else " "
        return self._reworded(f"{text[:start]} {reply}{gap}{text[end:]}".strip())

    def _reworded(self, text: str) -> Asked:
        return self.asked.unread().model_copy(update={"text": text})


class Replaced(BaseModel):
    """A memory that a newer one has taken the place of."""

    by: int
    text: str
    lesson: dict[str, Any]


class Learned(BaseModel):
    """What a correction has just stored, so that "just this once" can take it back."""

    memories: list[int] = []
    replaced: list[Replaced] = []
    task: TaskJson | None = None  # the corrected task, as it is without those memories


class Context(BaseModel):
    language: Language = "en"
    asked: Asked | None = None  # the last question that was answered
    task: TaskJson | None = None  # of the last answer, before any memory applied
    subject: TaskJson | None = None  # the last task that was no command
    logged: str = ""  # that question with its PII replaced
    answer_id: str = ""
    is_opening: bool = False  # no question came before it
    has_pii: bool = False  # its SQL does
    sources: dict[str, tuple[str, ...]] = {}  # of its answer
    # Those that a model has read in this thread. Anything kept here may hold their words.
    documents: tuple[int, ...] = ()
    results: tuple[Earlier, ...] = ()
    pending: Pending | None = None
    awaits_correction: bool = False
    learned: Learned | None = None

    def keep(self, evidence: Evidence) -> None:
        """SQL with personal data is not kept: a later query's record could not hide it."""
        if self.has_pii or len(evidence.sql) > LONGEST_KEPT_SQL:
            return
        number = self.results[-1].number + 1 if self.results else 1
        new = Earlier(
            number=number, question=self.logged, sql=evidence.sql, columns=evidence.columns
        )
        self.results = (*self.results, new)[-MAX_RESULTS:]
