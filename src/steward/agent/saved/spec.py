"""What dashboards, digests and alerts share: the tasks that may be saved, and rules for saving."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic import BaseModel, ConfigDict

from steward.agent.analyses.registry import CATALOG_TASK_TYPES
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Language
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Figures, Filter, Intent
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Last, Task, parts_of
from steward.agent.wording.wording import Wording
from steward.audit.entry import Entry

MADE_FROM = "made_from"  # in an audit record's details
LARGE_SCAN = "large_scan"  # the choice by which a person accepts one


class Stored(BaseModel):
    """A change to one of these needs a migration."""

    model_config = ConfigDict(frozen=True)


class SavedQuestion(Stored):
    """A question as releases before typed tasks kept it. `saved.sentences` makes a task of it."""

    messages: tuple[str, ...] = ()  # each may edit the one before
    chosen: dict[str, str] = {}  # the labels that its author picked when asked back
    language: Language = "en"  # of those labels
    intent: Intent | None = None  # instead of messages
    is_analysis: bool | None = None  # None if that was not recorded


def last_subject(wording: Wording, last: Last) -> Task:
    """Returns the task that "this" means, if it may be saved."""
    if last.has_pii:
        raise AskBack(wording.say("saved_personal"))
    if isinstance(last.subject, Sql):
        raise AskBack(wording.say("saved_sql"))
    if not isinstance(last.subject, CATALOG_TASK_TYPES):
        raise AskBack(wording.say("saved_nothing_before"))
    return last.subject


def refuse_personal(queries: Queries, saved: BaseModel) -> None:
    """Asks back if the message, or what is about to be saved, holds a personal value."""
    queries.protect_values(parts_of(saved, Filter))
    if queries.request.placeholders:
        raise AskBack(queries.wording.say("saved_personal"))


def saving_entry(queries: Queries, last: Last, tasks: Iterable[Task], *, from_last: bool) -> Entry:
    """Returns who saves, for the audit log, with the answer that "this" meant, for an erasure."""
    # A model says "this" by writing the last task out again.
    is_copied = bool(queries.tracer.model_calls) and any(
        last.subject == task.model_copy(update={"choices": last.subject.choices})
        for task in tasks
        if last.subject
    )
    is_linked = last.answer_id and (from_last or is_copied)
    return replace(queries.entry(), details={MADE_FROM: last.answer_id} if is_linked else {})


def accept_large_scans(wording: Wording) -> None:
    """Repeats the click by which the asker accepted a large scan when they saved this."""
    wording.choices.made[LARGE_SCAN] = wording.say("run_anyway")


def is_dated(wording: Wording, figures: Figures) -> bool:
    """Whether it has measures, all of which a period can limit."""
    parts = [part for each in figures.measures for part in wording.definitions.aggregates(each)]
    return bool(parts) and (
        bool(figures.dated_by) or all(own_time(Compilation(wording), part) for part in parts)
    )


def unread_name(wording: Wording, name: str, question: SavedQuestion) -> str:
    """Returns the name with the words that were saved, but not in a channel: they cite nothing."""
    if wording.scope.question.channel or not question.messages:
        return name
    words = wording.say("quoted", text=wording.say("pause").join(question.messages))
    return wording.say("aside", main=name, aside=words)
