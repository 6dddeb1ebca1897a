"""A question, and the answer that every surface renders."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from threading import Event
from typing import Any, Literal
from uuid import uuid4

from pydantic import BaseModel, ConfigDict

from steward.agent.tasks.task import Task
from steward.agent.tasks.trace import Trace

Status = Literal["answered", "clarify", "refused", "failed"]
Language = Literal["en", "zh"]
# certified: metrics that a person defined. catalog: compiled from scouted tables and columns.
Basis = Literal["certified", "catalog", "model_intent", "model_sql", "verified", "own_sql", "none"]
_PUBLIC = {
    *("id", "status", "text", "route", "model_calls", "delivery", "options", "notices"),
    *("evidence", "analysis", "chart", "files", "receipt", "catalog_version", "task", "reading"),
    *("headline", "warnings"),
}


def new_answer_id() -> str:
    return uuid4().hex[:16]


@dataclass(frozen=True)
class Question:
    text: str
    asker: str  # an id or alias in the policy
    surface: str = "cli"
    operator: str = ""
    channel: str = ""  # as the policy names it, such as slack:C0123; empty in private
    today: date | None = None
    # The `context` of this person's last answer in the thread. Never another person's.
    context: Mapping[str, Any] | None = None
    answer_id: str = field(default_factory=new_answer_id)
    cancel: Event | None = None
    rerun: bool = False  # it repeats what someone else wrote, so nothing is learned from it
    unattended: bool = False  # it is asked again while its asker is away, so no command runs
    # For an eval: nobody's own memories apply, only the approved ones and these.
    trial: tuple[int, ...] | None = None
    origin: str = ""  # opaque; how the surface finds this person and place again, for a digest
    # Told of each step of long work. A whole channel may read it, so it names no data.
    progress: Callable[[str], None] | None = None
    client: str = ""  # the outside program that asks in the person's name, over MCP or the API
    allowed_tasks: tuple[type[Task], ...] | None = None  # if set, no other kind may run


class Evidence(BaseModel):
    model_config = ConfigDict(frozen=True)

    sql: str
    executed_sql: str  # shows the policy: for the CLI and compliance, never for chat
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]  # JSON values
    truncated: bool
    audit_id: int
    formats: tuple[str, ...] = ()  # for `agent.wording.cells.format_rows`, one for each column
    labels: tuple[str, ...] = ()  # the columns in words, for `agent.wording.cells.headings`

    def worked_into(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> "Evidence":
        """Returns a table computed from this one. `columns` gives each label's format."""
        layout = {"columns": (*columns,), "labels": (*columns,), "formats": (*columns.values(),)}
        return self.model_copy(update={"rows": tuple(map(tuple, rows)), **layout})


class File(BaseModel):
    """A report or a dashboard that goes with an answer, to the same audience."""

    model_config = ConfigDict(frozen=True)

    name: str
    text: str


class Gap(BaseModel):
    """Why a question got no answer, and what it takes to ask it again."""

    model_config = ConfigDict(frozen=True)

    asked: dict[str, Any]  # an `Asked`, which may hold personal data
    question: str  # with any reply filled in, and PII replaced
    today: date | None = None  # the day that its dates count from
    rule: str = ""  # that refused it
    words: tuple[str, ...] = ()  # those that were not known, with PII replaced
    stands_for: Literal["measure", "field", "value"] = "measure"  # the first of them, most likely


class Answer(BaseModel):
    """All text is plain: a surface escapes it and adds its own markup."""

    model_config = ConfigDict(frozen=True)

    id: str
    status: Status
    text: str
    route: Literal["workflow", "agent", "sql"] = "workflow"
    model_calls: int = 0
    delivery: Literal["thread", "private"] = "thread"
    options: tuple[str, ...] = ()  # sending one back as the next message chooses it
    notices: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    analysis: dict[str, Any] | None = None
    chart: dict[str, Any] | None = None
    files: tuple[File, ...] = ()
    receipt: str | None = None
    catalog_version: int | None = None
    task: dict[str, Any] | None = None  # what gives this answer again, as `steward run` takes it
    reading: str = ""  # that task in one line
    headline: str = ""  # the figure alone, shown first; `text` says what it is a figure of
    warnings: tuple[str, ...] = ()  # those of the notices that bear on trusting the figure

    # From here on they are internal, and not in the JSON.
    language: Language = "en"
    basis: Basis = "none"
    steps: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()  # next questions, sent back as they are
    # Every table and column behind anything above, for the audience rule.
    sources: dict[str, tuple[str, ...]] = {}
    personal: bool = False  # it quotes the asker's own memory or access, so it is theirs alone
    is_refused_to_all: bool = False  # so asking for more access would not help
    interrupted: bool = False  # it failed for an outage of the state database, so try it again
    context: dict[str, Any] | None = None  # opaque; the service keeps it for the next question
    trace: Trace | None = None
    gap: Gap | None = None
    computed: Evidence | None = None  # figures worked out from the evidence, such as a forecast

    @property
    def table(self) -> Evidence | None:
        """The rows that a surface shows and offers as a file."""
        return (self.computed or self.evidence[0]) if self.evidence else None

    def public_json(self) -> dict[str, Any]:
        """The documented form, without the fields that only surfaces need."""
        shown = self.model_dump(mode="json", include=_PUBLIC)
        for evidence in shown["evidence"]:
            del evidence["formats"], evidence["labels"]
        return shown
